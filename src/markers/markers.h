// How each feature distinguishes each cluster from all other rows.
#pragma once

#include <cstddef>
#include <vector>

#include "sparse/sparse_features.h"
#include "support/matrix.h"

namespace steady::markers {

// Each has a row for each cluster and a column for each feature. Missing values are left
// out; a statistic of no values is NaN.
struct MarkerStatistics {
  Matrix mean_in;
  Matrix mean_out;
  // The probability that a value in the cluster exceeds one outside it, plus half that of
  // a tie: the Mann-Whitney statistic over the number of pairs.
  Matrix auc;
  // The shares of values above 0.
  Matrix share_in;
  Matrix share_out;
};

// `labels` are from 0 to cluster_count - 1, or negative for a row to leave out.
MarkerStatistics compute_marker_statistics(MatrixView x, const std::vector<int>& labels,
                                           std::size_t cluster_count);
MarkerStatistics compute_marker_statistics(const sparse::SparseFeatures& x,
                                           const std::vector<int>& labels,
                                           std::size_t cluster_count);

}  // namespace steady::markers
