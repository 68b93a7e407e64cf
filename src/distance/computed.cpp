#include "distance/computed.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "distance/great_circle.h"
#include "distance/pair_block.h"
#include "distance/similarity.h"
#include "support/constants.h"
#include "support/host_arithmetic.h"
#include "support/job.h"

namespace steady {

namespace {

simd::PairSum get_pair_sum_kind(Metric metric) {
  switch (metric.kind) {
    case MetricKind::kEuclidean:
    case MetricKind::kHaversine:
      return simd::PairSum::kRootOfSquares;
    case MetricKind::kMaximum:
      return simd::PairSum::kLargest;
    case MetricKind::kManhattan:
      return simd::PairSum::kAbsolute;
    case MetricKind::kCanberra:
      return simd::PairSum::kCanberra;
    case MetricKind::kBinary:
      return simd::PairSum::kBinary;
    case MetricKind::kMinkowski:
      if (metric.power == 1) return simd::PairSum::kAbsolute;
      // dist() rounds each power before adding it, even where it fuses Euclidean squares.
      return metric.power == 2 && !is_fused(HostLanguage::kC) ? simd::PairSum::kSquares
                                                              : simd::PairSum::kPowers;
    default:
      return simd::PairSum::kSquares;
  }
}

// A tile of very wide rows can take seconds, so it is summed a few columns at a time.
void compute_sums_in_chunks(simd::PairSum kind, const simd::PairBlock& block) {
  constexpr std::size_t kTermsPerChunk = std::size_t{1} << 28;
  constexpr std::size_t kTermsPerPower = 100;
  const std::size_t terms_per_col = Tile::kRows * block.features *
                                    (kind == simd::PairSum::kPowers ? kTermsPerPower : 1);
  const std::size_t step =
      round_up(divide_up(kTermsPerChunk, terms_per_col), simd::kPanel);
  for (std::size_t col = 0; col < block.col_count; col += step) {
    if (col > 0) check_interrupt();
    simd::PairBlock chunk = block;
    chunk.col_panels += col * block.features;
    chunk.col_count = std::min(step, block.col_count - col);
    if (block.upper_only) chunk.row_count = std::min(block.row_count, col + step);
    chunk.upper_only = block.upper_only && col == 0;
    chunk.sums += col;
    if (block.counts != nullptr) chunk.counts += col;
    simd::compute_pair_sums(kind, chunk);
  }
}

// Calls update(i, j, cell) for each pair that the tile holds.
template <typename Update>
void update_cells(Tile& tile, const Update& update) {
  for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
    const Range cols = tile.get_valid_cols(i);
    double* const row = tile.get_row(i);
    for (std::size_t j = cols.begin; j < cols.end; ++j) {
      update(i, j, row[j - tile.cols.begin]);
    }
  }
}

std::vector<bool> find_nonfinite_points(const Panels& points) {
  const simd::ValueRange range = simd::compute_value_range(
      points.get_panels_from(0),
      round_up(points.size(), simd::kPanel) * points.get_feature_count());
  if (!range.has_missing && std::isfinite(range.minimum) &&
      std::isfinite(range.maximum)) {
    return {};
  }
  std::vector<bool> is_nonfinite(points.size());
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (std::size_t f = 0; f < points.get_feature_count() && !is_nonfinite[point]; ++f) {
      is_nonfinite[point] = !std::isfinite(points(point, f));
    }
  }
  return is_nonfinite;
}

}  // namespace

ComputedDistances::ComputedDistances(MatrixView x, Metric metric, Indices rows)
    : x_(x),
      metric_(metric),
      rows_(std::move(rows)),
      points_(x, rows_),
      is_nonfinite_(find_nonfinite_points(points_)) {
  if (metric.is_similarity()) normalise_points(metric.kind, points_);
  if (metric.kind == MetricKind::kHaversine) points_ = project_to_unit_sphere(points_);
}

std::unique_ptr<Distances> ComputedDistances::make_subset(const Indices& points) const {
  return std::make_unique<ComputedDistances>(x_, metric_, compose_indices(rows_, points));
}

bool ComputedDistances::has_nonfinite_points(Range points) const {
  if (is_nonfinite_.empty()) return false;
  for (std::size_t point = points.begin; point < points.end; ++point) {
    if (is_nonfinite_[point]) return true;
  }
  return false;
}

void ComputedDistances::fill_against(const ComputedDistances& other, Tile& tile) const {
  const bool counted =
      metric_.kind == MetricKind::kCanberra || metric_.kind == MetricKind::kBinary ||
      (!metric_.is_similarity() && metric_.kind != MetricKind::kHaversine &&
       (has_nonfinite_points(tile.rows) || other.has_nonfinite_points(tile.cols)));
  simd::PairBlock block = make_pair_block(points_, other.points_, tile);
  block.power = metric_.power;
  block.pow_function = metric_.pow_function;
  if (counted) block.counts = tile.get_scratch();
  compute_sums_in_chunks(get_pair_sum_kind(metric_), block);

  if (counted) finish_counted(other, tile);
  if (metric_.is_similarity()) finish_similarities(other, tile);
  if (metric_.kind == MetricKind::kHaversine) {
    update_cells(tile, [](std::size_t, std::size_t, double& chord) {
      chord = chord_to_kilometres(chord);
    });
  }
  if (metric_.kind == MetricKind::kMinkowski && metric_.power != 1) {
    update_cells(tile, [this](std::size_t, std::size_t, double& sum) {
      sum = metric_.pow_function(sum, 1 / metric_.power);
    });
  }
}

void ComputedDistances::finish_similarities(const ComputedDistances& other,
                                            Tile& tile) const {
  update_cells(tile, [](std::size_t, std::size_t, double& sum) { sum /= 2; });
  if (!has_nonfinite_points(tile.rows) && !other.has_nonfinite_points(tile.cols)) return;
  update_cells(tile, [&](std::size_t i, std::size_t j, double& distance) {
    if (!is_nonfinite_point(i) && !other.is_nonfinite_point(j)) return;
    check_interrupt();
    distance = compute_pairwise_complete_distance(metric_.kind, x_, rows_[i], other.x_,
                                                  other.rows_[j]);
  });
}

// A sum over fewer features is scaled up to all of them.
void ComputedDistances::finish_counted(const ComputedDistances& other, Tile& tile) const {
  const double* const counts = tile.get_scratch();
  const double features = static_cast<double>(points_.get_feature_count());
  update_cells(tile, [&](std::size_t i, std::size_t j, double& sum) {
    const double count =
        counts[(i - tile.rows.begin) * Tile::kStride + (j - tile.cols.begin)];
    if (count == 0) {
      const bool both_zero =
          metric_.kind == MetricKind::kBinary && have_common_feature(i, other, j);
      sum = both_zero ? 0 : kUndefined;
    } else if (metric_.kind == MetricKind::kBinary) {
      sum /= count;
    } else if (metric_.kind != MetricKind::kMaximum) {
      if (count != features) sum /= count / features;
      if (metric_.kind == MetricKind::kEuclidean) sum = std::sqrt(sum);
    }
  });
}

bool ComputedDistances::have_common_feature(std::size_t i, const ComputedDistances& other,
                                            std::size_t j) const {
  for (std::size_t f = 0; f < points_.get_feature_count(); ++f) {
    if (std::isfinite(points_(i, f)) && std::isfinite(other.points_(j, f))) return true;
  }
  return false;
}

const Panels* get_euclidean_points(const Distances& distances) {
  const auto* const computed = dynamic_cast<const ComputedDistances*>(&distances);
  const bool is_euclidean =
      computed != nullptr && computed->get_metric().kind == MetricKind::kEuclidean;
  return is_euclidean ? &computed->get_points() : nullptr;
}

}  // namespace steady
