// The M step of every model (Celeux and Govaert 1995), from the moments alone. Limits,
// starting points and stopping rules are mclust's, since they decide its answers.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "mixture/data.h"
#include "mixture/expectation.h"
#include "mixture/model.h"
#include "mixture/prior.h"
#include "mixture/tied_covariances.h"

namespace steady::mixture {

// One for each run of EM: the iterative models resume from the step before.
class Maximisation {
 public:
  // `prior` may be null.
  Maximisation(const Data& data, Model model, std::size_t component_count,
               const PriorSettings* prior, StepContext step);

  // Changes `moments` if there is a prior. After a failure the parameters are unusable.
  Status run_step(Moments& moments);

  const Parameters& get_parameters() const { return parameters_; }

 private:
  static constexpr double kRootEpsilon = 0x1p-26;
  static constexpr int kMaxInnerSteps = 1000000;

  // Each of these returns false if mclust would reject the covariances. Its thresholds
  // differ by model, and apply in addition to has_singular_covariance().
  bool fit_covariances(const Moments& moments);
  bool fit_spheres(const Values& squares);
  bool fit_varying_axes(const Moments& moments);
  bool fit_unstructured(const Moments& moments);
  // In null_axes.cpp.
  bool resolve_null_axes(const Moments& moments);

  // `spectra` holds each component's sums of squares along its axes.
  bool fit_volumes_and_shapes(const Values& spectra);
  bool alternate_volumes_and_shape(const Values& spectra);
  void set_common_volume(double total);
  bool exceed_threshold(double limit) const;

  // In common_axes.cpp.
  bool fit_proportional(const Moments& moments);
  bool fit_common_axes(const Moments& moments);
  void rotate_axes(const Moments& moments);

  void compute_spectra(const Moments& moments, std::vector<SquareMatrix>& axes);
  static bool continue_inner_loop(int step);

  const Data* data_;
  Model model_;
  std::size_t component_count_;
  std::size_t col_count_;
  std::optional<Prior> prior_;
  std::optional<TiedCovarianceSolver> tied_solver_;
  // The least of the frame's units, and its ratio to their geometric mean.
  double unit_ = 1;
  double shape_unit_ = 1;

  Parameters parameters_;
  Values divisors_;  // each component's rows, with the prior's
  double pooled_divisor_ = 0;
  Values spectra_;
  Values factors_;
  Values other_factors_;
  Decomposer decomposer_;
  SquareMatrix work_;
  SquareMatrix other_work_;
  std::vector<SquareMatrix> scatter_axes_;
  std::size_t rotation_count_ = 0;              // of those that count against the budget
  Values largest_eigenvalues_;                  // eigenvalue of each scatter
  std::vector<SquareMatrix> rotated_scatters_;  // the common axes times each scatter
};

}  // namespace steady::mixture
