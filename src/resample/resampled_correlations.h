// Correlation distances between rows under a bootstrap of the columns. A repeated column
// is a weight, so each resample takes a matrix product over its distinct columns alone.
#pragma once

#include "support/buffer.h"
#include "support/matrix.h"

namespace steady::resample {

class ResampledCorrelations {
 public:
  // Pearson's correlation if `is_centred`, and otherwise the cosine. Each pair uses the
  // columns in which neither row is NaN.
  ResampledCorrelations(MatrixView x, bool is_centred);

  // One minus the correlations of x[, columns], in the order of a `dist`. Throws an Error
  // if one is undefined.
  Buffer<double> compute_distances(const Indices& columns) const;

 private:
  struct WeightedColumns;

  void fill_complete(const WeightedColumns& columns, double* condensed) const;
  void fill_incomplete(const WeightedColumns& columns, double* condensed) const;

  bool is_centred_;
  Matrix values_;    // standardised by row to limit cancellation, with 0 for NaN
  Matrix observed_;  // 1 or 0 for each value; empty if none is NaN
};

}  // namespace steady::resample
