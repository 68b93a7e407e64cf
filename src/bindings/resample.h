// One batch of a resampling job, as run_resamples() describes it in R.
#pragma once

#include <cstddef>

#include "bindings/support.h"
#include "resample/experiment.h"

namespace steady::r {

class ResampleBatch {
 public:
  // `job` has the `method`, its `k` and the `scheme`. With `draws_only`, nothing is
  // fitted and there are no replicates to store.
  ResampleBatch(const Rcpp::List& job, int reps, bool draws_only);

  std::size_t get_row_count() const { return population_.size; }
  std::size_t get_k_count() const { return k_values_.size(); }
  std::size_t get_replicate_count() const { return draws_only_ ? 0 : reps_; }

  // A matrix of NA with `rows` rows and one column per replicate.
  Rcpp::NumericMatrix allocate_scores(std::size_t rows) const;

  // Enters the core. `analyse` runs on any thread, and must not call R. Returns the
  // `incidents` that run_resamples() expects in a batch's result.
  Rcpp::List run(const char* label, const resample::Analysis& analyse,
                 std::size_t samples = 1) const;

 private:
  Rcpp::List job_;
  Rcpp::List method_;
  resample::Population population_;
  Indices k_values_;
  std::size_t reps_;
  bool draws_only_;
};

}  // namespace steady::r
