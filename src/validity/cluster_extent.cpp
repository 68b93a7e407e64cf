#include "validity/cluster_extent.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "distance/cross_tiles.h"
#include "support/parallel.h"

namespace steady {

namespace {

constexpr std::size_t kSampleSize = 192;
constexpr std::size_t kMinClusterSample = 16;
constexpr std::size_t kExtentValuesPerTask = std::size_t{1} << 17;
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

std::vector<Indices> sample_cluster_rows(std::size_t row_count, const int* labels) {
  std::vector<Indices> members;
  for (std::size_t row = 0; row < row_count; ++row) {
    if (labels[row] < 1) continue;
    const auto label = static_cast<std::size_t>(labels[row]);
    if (label > members.size()) members.resize(label);
    members[label - 1].push_back(row);
  }
  std::vector<Indices> samples;
  for (const Indices& rows : members) {
    const std::size_t size =
        std::min(rows.size(), std::max(kMinClusterSample, kSampleSize / members.size()));
    if (size > 0) samples.emplace_back(size);
    for (std::size_t i = 0; i < size; ++i)
      samples.back()[i] = rows[i * rows.size() / size];
  }
  return samples;
}

double compute_observed_mean(const double* values, const Indices& rows) {
  double sum = 0;
  std::size_t count = 0;
  for (const std::size_t row : rows) {
    if (std::isnan(values[row])) continue;
    sum += values[row];
    ++count;
  }
  return count > 0 ? sum / static_cast<double>(count) : kMissing;
}

// The squared distances from `rows` to row `cluster` of `centres`.
std::vector<double> compute_squares(MatrixView x, const Indices& rows, MatrixView centres,
                                    std::size_t cluster) {
  std::vector<double> sums(rows.size());
  std::vector<double> counts(rows.size());
  for (std::size_t col = 0; col < x.col_count; ++col) {
    const double centre = centres(cluster, col);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double offset = x(rows[i], col) - centre;
      if (std::isnan(offset)) continue;
      sums[i] += offset * offset;
      counts[i] += 1;
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    sums[i] =
        counts[i] > 0 ? sums[i] * static_cast<double>(x.col_count) / counts[i] : kMissing;
  }
  return sums;
}

double compute_root_mean(const std::vector<double>& squares) {
  return std::sqrt(
      compute_observed_mean(squares.data(), make_index_sequence(squares.size())));
}

}  // namespace

ClusterExtent estimate_cluster_extent(MatrixView x, const int* labels) {
  const std::vector<Indices> samples = sample_cluster_rows(x.row_count, labels);
  ClusterExtent extent{Matrix(samples.size(), x.col_count), {}, {}};
  std::vector<std::vector<double>> squares(samples.size());
  const std::size_t grain =
      kExtentValuesPerTask / (kMinClusterSample * x.col_count + 1) / 8 + 1;
  parallel_ranges(samples.size(), grain, [&](Range clusters, std::size_t) {
    for (std::size_t cluster = clusters.begin; cluster < clusters.end; ++cluster) {
      const Indices& rows = samples[cluster];
      for (std::size_t col = 0; col < x.col_count; ++col) {
        extent.centres(cluster, col) = compute_observed_mean(x.get_column(col), rows);
      }
      if (rows.size() < 2) continue;
      squares[cluster] = compute_squares(x, rows, extent.centres.get_view(), cluster);
      // Removing a row from a mean of m rows moves that mean away by m / (m - 1).
      const auto size = static_cast<double>(rows.size());
      for (double& square : squares[cluster])
        square *= size * size / ((size - 1) * (size - 1));
    }
  });
  std::vector<double> all_squares;
  for (const auto& own : squares)
    all_squares.insert(all_squares.end(), own.begin(), own.end());
  const double pooled = compute_root_mean(all_squares);
  for (const auto& own : squares) {
    // A single row is itself a radius away from its cluster's true centre.
    const double radius =
        own.empty() ? std::sqrt(2.0) * pooled : std::fmax(compute_root_mean(own), pooled);
    extent.radii.push_back(radius);
    for (const double square : own) {
      if (radius > 0 && !std::isnan(square))
        extent.ratios.push_back(std::sqrt(square) / radius);
    }
  }
  std::sort(extent.ratios.begin(), extent.ratios.end());
  return extent;
}

std::vector<double> compute_extent_ratios(MatrixView x, const Indices& rows,
                                          MatrixView centres, const double* radii) {
  std::vector<double> ratios(rows.size(), kMissing);
  if (rows.empty()) return ratios;
  const Metric euclidean;
  for_each_cross_row(
      ComputedDistances(centres, euclidean), ComputedDistances(x, euclidean, rows),
      [&](std::size_t cluster, Range cols, const double* distances) {
        double* const smallest = ratios.data() + cols.begin;
        const double factor = 1 / radii[cluster];
        for (std::size_t j = 0; j < cols.size(); ++j) {
          const double ratio = distances[j] * factor;
          smallest[j] = std::isnan(smallest[j]) ? ratio : std::min(smallest[j], ratio);
        }
      });
  return ratios;
}

}  // namespace steady
