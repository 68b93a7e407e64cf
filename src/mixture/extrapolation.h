// SQUAREM (Varadhan and Roland 2008) applied to the sufficient statistics. The M step
// maps any valid statistics to parameters that satisfy the model's constraints, so one
// extrapolation serves every model and column type.
#pragma once

#include <cstddef>

#include "mixture/expectation.h"

namespace steady::mixture {

class Extrapolation {
 public:
  // `variances` scales the continuous columns, and must outlive this object.
  explicit Extrapolation(const Values& variances) : variances_(variances) {}

  // Stores the input of an EM iteration.
  void record_iterate(const Moments& moments) { iterates_[recorded_count_++] = moments; }
  // True after two calls of record_iterate().
  bool is_ready() const { return recorded_count_ == 2; }

  // Extrapolates from the recorded iterates through `latest`, and begins a new cycle. The
  // result is valid until the next record_iterate().
  Moments& propose_moments(const Moments& latest);
  // Call after a proposal has been rejected.
  void reduce_step_limit();

 private:
  double compute_step_length(const Moments& latest) const;

  const Values& variances_;
  Moments iterates_[2];
  std::size_t recorded_count_ = 0;
  double step_length_ = 1;
  double step_limit_ = 1;
};

}  // namespace steady::mixture
