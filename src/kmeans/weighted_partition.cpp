#include "kmeans/weighted_partition.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kmeans/algorithms.h"
#include "support/job.h"

namespace steady::kmeans {

namespace {

using simd::kTile;

constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();
// A move must lower a row's cost by more than rounding can, or tied rows would cycle.
constexpr double kMinRelativeCostDecrease = 1e-12;

}  // namespace

WeightedPartition::WeightedPartition(const KmeansData& data,
                                     const std::vector<double>& weights,
                                     MatrixView initial, Algorithm algorithm)
    : data_(data),
      weights_(weights),
      algorithm_(algorithm),
      labels_(assign_to_nearest(data, Centres(data, initial))),
      sizes_(initial.row_count),
      total_weights_(get_cluster_count()),
      origin_(data.get_feature_count()),
      sums_(get_cluster_count() * data.get_exact_stride()),
      means_(sums_.size()),
      rounded_(get_cluster_count() * data.get_rounded_stride()),
      leave_factors_(round_up(get_cluster_count(), kTile), 1),
      join_factors_(leave_factors_) {
  for (std::size_t col = 0; col < origin_.size(); ++col) {
    origin_[col] = data.get_matrix()(0, col);
  }
  std::fill(means_.begin(), means_.end(), 0.0);
  std::fill(rounded_.begin(), rounded_.end(), 0.0F);
  recompute_means();
}

void WeightedPartition::recompute_means() {
  has_cancelled_ = false;
  std::fill(sizes_.begin(), sizes_.end(), 0);
  std::fill(total_weights_.begin(), total_weights_.end(), 0.0);
  std::fill(sums_.begin(), sums_.end(), 0.0);
  for (std::size_t row = 0; row < data_.size(); ++row) {
    add_row(data_.get_exact_row(row, scratch_), weights_[row], labels_[row]);
  }
  for (std::size_t cluster = 0; cluster < get_cluster_count(); ++cluster) {
    update_centre(cluster);
  }
}

// A negative `weight` removes the row.
void WeightedPartition::add_row(const double* values, double weight, Label cluster) {
  double* const sum = sums_.data() + cluster * data_.get_exact_stride();
  for (std::size_t col = 0; col < origin_.size(); ++col) {
    sum[col] += weight * (values[col] - origin_[col]);
  }
  total_weights_[cluster] += weight;
  sizes_[cluster] = weight > 0 ? sizes_[cluster] + 1 : sizes_[cluster] - 1;
}

void WeightedPartition::update_centre(std::size_t cluster) {
  const std::size_t offset = cluster * data_.get_exact_stride();
  const std::size_t feature_count = data_.get_feature_count();
  float* const rounded = rounded_.data() + cluster * data_.get_rounded_stride();
  if (sizes_[cluster] == 0) {
    std::fill_n(means_.data() + offset, feature_count, std::nan(""));
    std::fill_n(rounded, feature_count, kFloatInfinity);
    return;
  }
  for (std::size_t col = 0; col < feature_count; ++col) {
    means_[offset + col] = origin_[col] + sums_[offset + col] / total_weights_[cluster];
  }
  simd::round_row(data_.get_rounding(), means_.data() + offset, rounded);
}

bool WeightedPartition::run_sweep() {
  bool has_moved = false;
  for (std::size_t first = 0; first < data_.size(); first += kTile) {
    if (first % data_.get_rows_per_block() == 0) check_interrupt();
    has_moved |= run_tile({first, std::min(data_.size(), first + kTile)});
  }
  if (has_cancelled_) recompute_means();
  if (algorithm_ == Algorithm::kLloyd) {
    for (std::size_t cluster = 0; cluster < get_cluster_count(); ++cluster) {
      update_centre(cluster);
    }
  }
  return has_moved;
}

bool WeightedPartition::run_tile(Range rows) {
  simd::TileRanking ranking;
  rank_tile(rows, ranking);
  bool has_moved = false;
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    if (ranking.stay_margin[row - rows.begin] > 0) continue;
    const double* const values = data_.get_exact_row(row, scratch_);
    const Label source = labels_[row];
    const Label target = find_best_cluster(row, values);
    if (target == source) continue;
    has_moved = true;
    labels_[row] = target;
    add_row(values, -weights_[row], source);
    add_row(values, weights_[row], target);
    // Subtracting most of a total leaves mainly its rounding error.
    has_cancelled_ |= total_weights_[source] < 1e-3 * weights_[row];
    if (algorithm_ == Algorithm::kLloyd) continue;
    if (has_cancelled_) recompute_means();
    update_centre(source);
    update_centre(target);
    rank_tile(rows, ranking);
  }
  return has_moved;
}

// The factors are those of the tile's largest weight, which favours a move the most.
void WeightedPartition::rank_tile(Range rows, simd::TileRanking& ranking) {
  if (algorithm_ == Algorithm::kHartiganWong) {
    const double weight =
        *std::max_element(weights_.data() + rows.begin, weights_.data() + rows.end);
    for (std::size_t cluster = 0; cluster < get_cluster_count(); ++cluster) {
      const double total = total_weights_[cluster];
      // The kernel's error bound holds for a leave factor of at most 2.
      leave_factors_[cluster] = total >= 2 * weight
                                    ? static_cast<float>(total / (total - weight))
                                    : kFloatInfinity;
      join_factors_[cluster] =
          sizes_[cluster] > 0 ? static_cast<float>(total / (total + weight)) : 1;
    }
  }
  Label own[kTile] = {};
  std::copy_n(labels_.data() + rows.begin, rows.size(), own);
  simd::rank_tile({rounded_.data(), get_cluster_count(), data_.get_feature_count(),
                   data_.get_rounded_stride(), leave_factors_.data(),
                   join_factors_.data(), data_.get_tolerance()},
                  data_.get_tile(rows.begin), own, data_.get_row_error(rows.begin),
                  ranking);
}

// Hartigan's criterion: a row of weight w at squared distance d adds w d W / (W + w) to a
// cluster of weight W that it joins, and removes w d W / (W - w) from one that it leaves.
Label WeightedPartition::find_best_cluster(std::size_t row, const double* values) const {
  const Label own = labels_[row];
  const bool is_hartigan = algorithm_ == Algorithm::kHartiganWong;
  if (is_hartigan && sizes_[own] == 1) return own;
  const auto compute_cost = [&](std::size_t cluster, double change) {
    const double square = compute_squared_distance(values, cluster);
    const double total = total_weights_[cluster];
    return is_hartigan ? square * total / (total + change) : square;
  };
  Label best = own;
  double min_cost = compute_cost(own, -weights_[row]) * (1 - kMinRelativeCostDecrease);
  for (Label cluster = 0; cluster < static_cast<Label>(get_cluster_count()); ++cluster) {
    if (cluster == own) continue;
    const double cost = compute_cost(cluster, weights_[row]);
    if (cost < min_cost) {
      min_cost = cost;
      best = cluster;
    }
  }
  return best;
}

double WeightedPartition::compute_squared_distance(const double* values,
                                                   std::size_t cluster) const {
  const double* const mean = means_.data() + cluster * data_.get_exact_stride();
  double square = 0;
  for (std::size_t col = 0; col < data_.get_feature_count(); ++col) {
    square += (values[col] - mean[col]) * (values[col] - mean[col]);
  }
  return square;
}

Matrix WeightedPartition::get_centres() const {
  Matrix centres(get_cluster_count(), data_.get_feature_count());
  for (std::size_t cluster = 0; cluster < get_cluster_count(); ++cluster) {
    for (std::size_t col = 0; col < centres.get_col_count(); ++col) {
      centres(cluster, col) = means_[cluster * data_.get_exact_stride() + col];
    }
  }
  return centres;
}

std::vector<double> WeightedPartition::compute_within_squares() const {
  std::vector<double> totals(get_cluster_count());
  std::vector<double> scratch;
  for (std::size_t row = 0; row < data_.size(); ++row) {
    const double* const values = data_.get_exact_row(row, scratch);
    totals[labels_[row]] +=
        weights_[row] * compute_squared_distance(values, labels_[row]);
  }
  return totals;
}

}  // namespace steady::kmeans
