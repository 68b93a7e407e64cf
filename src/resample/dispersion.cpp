#include "resample/dispersion.h"

#include <algorithm>
#include <cmath>

#include "distance/computed.h"
#include "distance/dot_distances.h"
#include "simd/resample_kernels.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady::resample {

namespace {

std::vector<double> count_cluster_sizes(const std::vector<int>& labels) {
  std::vector<double> sizes(*std::max_element(labels.begin(), labels.end()) + 1);
  for (const int label : labels) ++sizes[label];
  return sizes;
}

// A cluster's squared distances sum to its size times its squares about the mean.
double compute_squared_dispersion(MatrixView x, const std::vector<int>& labels) {
  const std::vector<double> sizes = count_cluster_sizes(labels);
  std::vector<double> means(sizes.size());
  double squares = 0;
  for (std::size_t col = 0; col < x.col_count; ++col) {
    check_interrupt();
    const double* const values = x.get_column(col);
    std::fill(means.begin(), means.end(), 0);
    for (std::size_t i = 0; i < x.row_count; ++i)
      means[labels[i]] += values[i] - values[0];
    for (std::size_t c = 0; c < means.size(); ++c) means[c] /= std::max(sizes[c], 1.0);
    for (std::size_t i = 0; i < x.row_count; ++i) {
      const double deviation = values[i] - values[0] - means[labels[i]];
      if (labels[i] != 0) squares += deviation * deviation;
    }
  }
  return squares / 2;
}

// For each point and clustering, its distances to the later points of its cluster. All
// clusterings share one pass over the pairs.
Matrix sum_within_cluster_distances(MatrixView x, MatrixView labels, double power) {
  Matrix sums(labels.row_count, labels.col_count);
  std::fill_n(sums.get_column(0), labels.row_count * labels.col_count, 0);
  const ComputedDistances distances(x, Metric{});
  for_each_tile(*ApproximateDistances(distances), Pairs::kUpper,
                [&](const Tile& tile, std::size_t) {
                  double powers[Tile::kCols];
                  for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
                    const Range cols = tile.get_valid_cols(i);
                    const double* values = tile.get_valid_cells(i);
                    if (power != 1) {
                      std::transform(
                          values, values + cols.size(), powers,
                          [power](double distance) { return std::pow(distance, power); });
                      values = powers;
                    }
                    simd::add_where_labels_match(values, labels, i, cols,
                                                 sums.get_column(0));
                  }
                });
  return sums;
}

}  // namespace

std::vector<double> compute_dispersions(MatrixView x,
                                        const std::vector<Clustering>& clusterings,
                                        double power) {
  std::vector<double> result(clusterings.size(), kUndefined);
  Indices fitted;
  for (std::size_t k = 0; k < clusterings.size(); ++k) {
    if (!clusterings[k].has_failed()) fitted.push_back(k);
  }
  if (power == 2) {
    for (const std::size_t k : fitted) {
      result[k] = compute_squared_dispersion(x, clusterings[k].labels);
    }
    return result;
  }

  Matrix all_labels(x.row_count, fitted.size());
  for (std::size_t col = 0; col < fitted.size(); ++col) {
    std::copy_n(clusterings[fitted[col]].labels.begin(), x.row_count,
                all_labels.get_column(col));
  }
  Matrix sums = sum_within_cluster_distances(x, all_labels.get_view(), power);
  for (std::size_t col = 0; col < fitted.size(); ++col) {
    const std::vector<int>& labels = clusterings[fitted[col]].labels;
    const std::vector<double> sizes = count_cluster_sizes(labels);
    double total = 0;
    for (std::size_t i = 0; i < x.row_count; ++i) {
      if (labels[i] != 0) total += sums(i, col) / sizes[labels[i]];
    }
    result[fitted[col]] = total / 2;
  }
  return result;
}

}  // namespace steady::resample
