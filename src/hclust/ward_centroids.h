#pragma once

#include <cstddef>
#include <vector>

#include "distance/panels.h"
#include "simd/neighbour_kernels.h"
#include "support/bits.h"
#include "support/matrix.h"

namespace steady {

// The centroids of the current clusters, numbered by their slots from 0 to size() - 1.
// They are stored by position, in spatially compact blocks of simd::kMaxBlock, each with
// a bounding box and a single-precision sketch. A merge leaves a position unoccupied, and
// the blocks are rebuilt periodically.
class WardCentroids {
 public:
  explicit WardCentroids(const Panels& points);

  std::size_t size() const { return positions_.size(); }

  // A bound on the rounding error of the square root of a cost, here or in the recurrence
  // of stats::hclust(): a few ulps of the largest norm, times the root of a cluster size.
  double compute_rounding_bound() const;

  // `removed` must be greater than `kept`. The last centroid moves to slot `removed`.
  void merge(std::size_t kept, std::size_t removed);

  std::size_t get_position(std::size_t slot) const { return positions_[slot]; }
  std::size_t get_slot(std::size_t position) const { return slots_[position]; }
  const Panels& get_values() const { return values_; }
  double get_cluster_size(std::size_t position) const { return sizes_[position]; }
  // A lower bound on all cluster sizes.
  double get_min_cluster_size() const { return min_size_; }

  std::size_t get_block_count() const { return occupied_.size(); }
  BitMask get_occupied(std::size_t block) const { return occupied_[block]; }

  // The features of largest variance, in ascending order.
  const Indices& get_box_features() const { return box_features_; }
  // The block's minimum of each box feature, followed by its maximum of each.
  const double* get_box(std::size_t block) const {
    return &boxes_[2 * block * box_features_.size()];
  }

  // A sketch has the scaled features, then 1 / cluster size, then -|x|^2 / 2, at
  // intervals of simd::kMaxBlock.
  const float* get_sketch(std::size_t position) const {
    return &sketches_[get_sketch_offset(position)];
  }
  double get_sketch_scale() const { return sketch_scale_; }

 private:
  std::size_t get_sketch_offset(std::size_t position) const {
    const std::size_t lane = position % simd::kMaxBlock;
    return (position - lane) * (feature_count_ + 2) + lane;
  }

  // `centroids` and `sizes` are indexed by slot.
  void build_blocks(MatrixView centroids, const std::vector<double>& sizes);
  void rebuild_blocks();
  // Updates the sketch and the box for the centroid at `position`.
  void index_centroid(std::size_t position);

  std::size_t feature_count_;
  Indices box_features_;
  std::vector<double> sketch_origin_;
  double sketch_scale_ = 1;
  double min_size_ = 1;
  Indices positions_;  // by slot
  // By position.
  Indices slots_;
  Panels values_;
  std::vector<double> sizes_;
  std::vector<float> sketches_;
  // By block.
  std::vector<BitMask> occupied_;
  std::vector<double> boxes_;
};

}  // namespace steady
