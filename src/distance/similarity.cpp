#include "distance/similarity.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

// Ties share their mean rank.
void replace_with_ranks(std::vector<double>& row) {
  std::vector<std::pair<double, std::size_t>> sorted(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) sorted[i] = {row[i], i};
  std::sort(sorted.begin(), sorted.end());
  for (std::size_t first = 0, last = 0; first < row.size(); first = last) {
    while (last < row.size() && sorted[last].first == sorted[first].first) ++last;
    for (std::size_t i = first; i < last; ++i) {
      row[sorted[i].second] = static_cast<double>(first + last) / 2;
    }
  }
}

void subtract_mean(std::vector<double>& row) {
  // Measuring from the first value makes a large offset harmless, and a constant row
  // zero.
  const double origin = row.front();
  for (double& value : row) value -= origin;
  const double mean =
      std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(row.size());
  for (double& value : row) value -= mean;
}

}  // namespace

void normalise_row(MetricKind kind, std::vector<double>& row) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::all_of(row.begin(), row.end(), is_finite)) return;
  if (kind == MetricKind::kSpearman) replace_with_ranks(row);
  if (kind != MetricKind::kCosine) subtract_mean(row);
  double max_magnitude = 0;
  for (const double value : row) max_magnitude = std::max(max_magnitude, std::abs(value));
  // Dividing by the largest value first keeps the squares in range.
  for (double& value : row) value /= max_magnitude;
  const double length =
      std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
  for (double& value : row) value /= length;
}

void normalise_points(MetricKind kind, Panels& points) {
  const std::size_t features = points.get_feature_count();
  parallel_ranges(points.size(), get_points_per_task(features),
                  [&](Range range, std::size_t) {
                    std::vector<double> row(features);
                    for (std::size_t point = range.begin; point < range.end; ++point) {
                      for (std::size_t f = 0; f < features; ++f)
                        row[f] = points(point, f);
                      normalise_row(kind, row);
                      for (std::size_t f = 0; f < features; ++f)
                        points(point, f) = row[f];
                    }
                  });
}

double compute_pairwise_complete_distance(MetricKind kind, MatrixView a, std::size_t i,
                                          MatrixView b, std::size_t j) {
  std::vector<double> first;
  std::vector<double> second;
  first.reserve(a.col_count);
  second.reserve(a.col_count);
  for (std::size_t f = 0; f < a.col_count; ++f) {
    if (!std::isfinite(a(i, f)) || !std::isfinite(b(j, f))) continue;
    first.push_back(a(i, f));
    second.push_back(b(j, f));
  }
  if (first.empty()) return kUndefined;
  normalise_row(kind, first);
  normalise_row(kind, second);
  double squares = 0;
  for (std::size_t f = 0; f < first.size(); ++f) {
    squares += (first[f] - second[f]) * (first[f] - second[f]);
  }
  return squares / 2;
}

}  // namespace steady
