// How far each cluster reaches, to tell whether new rows resemble any cluster.
#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady {

// Estimated from evenly spaced rows of each cluster. Distances are Euclidean, and one
// that skips missing values is scaled up to all the columns.
struct ClusterExtent {
  Matrix centres;             // one row per non-empty cluster
  std::vector<double> radii;  // root mean square distances; at least the pooled one
  // The leave-one-out distances of the sampled rows over their radii, in increasing
  // order.
  std::vector<double> ratios;
};

// `labels` run from 1; a row with a smaller label is in no cluster.
ClusterExtent estimate_cluster_extent(MatrixView x, const int* labels);

// For each of `rows`, its smallest distance to a centre in units of that centre's radius.
// NaN for a row without observed values.
std::vector<double> compute_extent_ratios(MatrixView x, const Indices& rows,
                                          MatrixView centres, const double* radii);

}  // namespace steady
