// The E step. One pass over the rows computes their memberships and, while each block is
// in the cache, accumulates the sufficient statistics, so no n by G matrix is stored.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "mixture/data.h"
#include "mixture/density.h"
#include "mixture/model.h"

namespace steady::mixture {

// The sufficient statistics. Vectors hold one component after another.
struct Moments {
  Values counts;
  Values means;
  Values squares;                      // sums of squared deviations
  std::vector<SquareMatrix> scatters;  // sums of their cross products, for a full model
  Values level_counts;
};

// Writes the given memberships of `rows` to a zeroed `block`, one column of
// simd::kBlockRows entries per component.
using MembershipSource = std::function<void(Range rows, double* block)>;

// `labels` must outlive the result.
MembershipSource make_label_source(const Indices& labels);
MembershipSource make_single_component_source();

// Identical components, with each continuous column's mean and variance and equally
// probable levels.
Parameters make_marginal_parameters(const ColumnSummary& summary,
                                    std::size_t component_count);

class Expectation {
 public:
  Expectation(const Data& data, std::size_t component_count, bool is_full);
  ~Expectation();

  // Returns the log-likelihood of `parameters`.
  double run_step(const Parameters& parameters, Moments& moments);

  // The moments under given memberships. Missing values follow `parameters`, or their
  // column's mean and variance if it is null.
  void compute_initial_moments(const MembershipSource& source, Moments& moments,
                               const Parameters* parameters = nullptr);

 private:
  struct Workspace;

  double accumulate_moments(const MembershipSource* source, Moments& moments);
  void sum_chunk(Range blocks, const MembershipSource* source, Workspace& workspace,
                 double* sums);
  void add_residuals(std::size_t block, const double* memberships, double* sums) const;
  void marginalise_items(Moments& moments);
  bool centre_moments(Moments& moments) const;

  const Data& data_;
  std::size_t component_count_;
  bool is_full_;
  std::size_t gaussian_width_;   // the count and the continuous columns' sums
  std::size_t component_width_;  // those, then the counts of the items' joint codes
  std::size_t blocks_per_chunk_;
  Density density_;
  Values centres_;
  Values sums_;  // for each chunk: every component's sums, then the log-likelihood
  std::vector<std::unique_ptr<Workspace>> workspaces_;
};

// Depends on the data's size alone, so that sums do not depend on the thread count.
std::size_t get_blocks_per_chunk(const Data& data);

}  // namespace steady::mixture
