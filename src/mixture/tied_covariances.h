// The M step of the models whose covariance matrices share their diagonal or their
// off-diagonal entries. It has no closed form, and is solved by Fisher scoring (Anderson
// 1973), with each scoring system solved by preconditioned conjugate gradients.
#pragma once

#include <cstddef>
#include <vector>

#include "mixture/expectation.h"
#include "mixture/model.h"

namespace steady::mixture {

class TiedCovarianceSolver {
 public:
  TiedCovarianceSolver(TiedEntries tied, std::size_t size, std::size_t component_count);

  // Improves `parameters.covariances` and their whiteners, starting from diagonal
  // matrices at the first call and from their current values afterwards. Returns false if
  // there is no positive definite start.
  bool update_covariances(const Moments& moments, Parameters& parameters);

 private:
  using Matrices = std::vector<SquareMatrix>;  // one per component

  void set_diagonal_start(const Moments& moments, Matrices& covariances) const;
  double evaluate_deviance(const Moments& moments, const Matrices& covariances,
                           Matrices& whiteners);
  double solve_scoring_system(const Moments& moments, const Matrices& covariances);
  void apply_information(const Values& counts, const Matrices& input, Matrices& output);
  void average_tied_entries(Matrices& matrices) const;

  TiedEntries tied_;
  std::size_t size_;
  bool is_started_ = false;
  SquareMatrix work_;
  Values row_sums_;
  Matrices precisions_;
  Matrices preconditioner_;
  Matrices update_;
  Matrices residual_;
  Matrices direction_;
  Matrices product_;
};

}  // namespace steady::mixture
