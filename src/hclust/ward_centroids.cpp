#include "hclust/ward_centroids.h"

#include <algorithm>
#include <cmath>

#include "distance/kd_order.h"
#include "simd/sketch_filter.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

using simd::kMaxBlock;

// Values within a factor of two of each other can be shifted to zero without rounding,
// so the centroids of values with a large offset keep all their digits.
double find_exact_origin(const Panels& points, std::size_t feature) {
  const double first = points(0, feature);
  for (std::size_t point = 1; point < points.size(); ++point) {
    const double ratio = points(point, feature) / first;
    if (!(ratio > 0.5 && ratio < 2)) return 0;
  }
  return first;
}

// The k-d tree rarely splits along more features than these, so the others prune little.
Indices choose_box_features(const std::vector<double>& spreads) {
  constexpr std::size_t kMaxBoxFeatures = 8;
  Indices features = make_index_sequence(spreads.size());
  std::stable_sort(features.begin(), features.end(),
                   [&](std::size_t a, std::size_t b) { return spreads[a] > spreads[b]; });
  features.resize(std::min(features.size(), kMaxBoxFeatures));
  std::sort(features.begin(), features.end());
  return features;
}

}  // namespace

WardCentroids::WardCentroids(const Panels& points)
    : feature_count_(points.get_feature_count()),
      sketch_origin_(feature_count_),
      values_(0, feature_count_) {
  Matrix centroids(points.size(), feature_count_);
  std::vector<double> spreads(feature_count_);
  double max_offset = 1e-100;
  for (std::size_t f = 0; f < feature_count_; ++f) {
    check_interrupt();
    const double origin = find_exact_origin(points, f);
    sketch_origin_[f] = estimate_median(points, f) - origin;
    for (std::size_t point = 0; point < points.size(); ++point) {
      centroids(point, f) = points(point, f) - origin;
      const double offset = std::abs(centroids(point, f) - sketch_origin_[f]);
      max_offset = std::max(max_offset, offset);
      spreads[f] += offset;
    }
  }
  sketch_scale_ = 1 / max_offset;
  box_features_ = choose_box_features(spreads);
  build_blocks(centroids.get_view(), std::vector<double>(points.size(), 1));
}

void WardCentroids::build_blocks(MatrixView centroids, const std::vector<double>& sizes) {
  const BlockLayout layout = build_kd_order(centroids, kMaxBlock).layout;
  slots_ = layout.get_order();
  values_ = Panels(centroids, slots_);
  min_size_ = *std::min_element(sizes.begin(), sizes.end());
  positions_.resize(layout.size());
  sizes_.resize(layout.size());
  sketches_.resize(slots_.size() * (feature_count_ + 2));
  occupied_.resize(layout.get_block_count());
  const std::size_t box_size = box_features_.size();
  boxes_.resize(2 * get_block_count() * box_size);
  const std::size_t grain = round_up(get_points_per_task(feature_count_), kMaxBlock);
  parallel_ranges(layout.size(), grain, [&](Range range, std::size_t) {
    for (std::size_t position = range.begin; position < range.end; ++position) {
      if (position % kMaxBlock == 0) {
        const std::size_t block = position / kMaxBlock;
        occupied_[block] = layout.get_row_mask(block);
        std::fill_n(&boxes_[2 * block * box_size], box_size, kInfinity);
        std::fill_n(&boxes_[(2 * block + 1) * box_size], box_size, -kInfinity);
      }
      positions_[slots_[position]] = position;
      sizes_[position] = sizes[slots_[position]];
      index_centroid(position);
    }
  });
}

void WardCentroids::rebuild_blocks() {
  Matrix centroids(size(), feature_count_);
  std::vector<double> sizes(size());
  const std::size_t grain = get_points_per_task(feature_count_);
  parallel_ranges(size(), grain, [&](Range slots, std::size_t) {
    for (std::size_t slot = slots.begin; slot < slots.end; ++slot) {
      sizes[slot] = sizes_[positions_[slot]];
      for (std::size_t f = 0; f < feature_count_; ++f) {
        centroids(slot, f) = values_(positions_[slot], f);
      }
    }
  });
  values_ = Panels(0, feature_count_);
  build_blocks(centroids.get_view(), sizes);
}

void WardCentroids::index_centroid(std::size_t position) {
  float* const sketch = &sketches_[get_sketch_offset(position)];
  double squared_norm = 0;
  for (std::size_t f = 0; f < feature_count_; ++f) {
    const double value = (values_(position, f) - sketch_origin_[f]) * sketch_scale_;
    sketch[f * kMaxBlock] = static_cast<float>(value);
    squared_norm += value * value;
  }
  const double half_norm =
      squared_norm * (1 - simd::get_sketch_tolerance(feature_count_ + 1)) / 2 -
      simd::kSketchUnderflow;
  sketch[feature_count_ * kMaxBlock] = static_cast<float>(1 / sizes_[position]);
  sketch[(feature_count_ + 1) * kMaxBlock] = static_cast<float>(-half_norm);

  const std::size_t box_size = box_features_.size();
  double* const box = &boxes_[2 * (position / kMaxBlock) * box_size];
  for (std::size_t i = 0; i < box_size; ++i) {
    box[i] = std::min(box[i], values_(position, box_features_[i]));
    box[box_size + i] = std::max(box[box_size + i], values_(position, box_features_[i]));
  }
}

double WardCentroids::compute_rounding_bound() const {
  double max_squared_norm = 0;
  for (const std::size_t position : positions_) {
    double squared_norm = 0;
    for (std::size_t f = 0; f < feature_count_; ++f) {
      squared_norm += values_(position, f) * values_(position, f);
    }
    max_squared_norm = std::max(max_squared_norm, squared_norm);
  }
  return 32 * kEpsilon * std::sqrt(max_squared_norm * static_cast<double>(size()));
}

void WardCentroids::merge(std::size_t kept, std::size_t removed) {
  const std::size_t target = positions_[kept];
  const std::size_t source = positions_[removed];
  sizes_[target] += sizes_[source];
  const double weight = sizes_[source] / sizes_[target];
  for (std::size_t f = 0; f < feature_count_; ++f) {
    values_(target, f) += (values_(source, f) - values_(target, f)) * weight;
  }
  index_centroid(target);
  occupied_[source / kMaxBlock] &= ~make_bit_mask(source % kMaxBlock);
  positions_[removed] = positions_.back();
  slots_[positions_[removed]] = removed;
  positions_.pop_back();
  if (5 * divide_up(size(), kMaxBlock) <= 4 * get_block_count()) rebuild_blocks();
}

}  // namespace steady
