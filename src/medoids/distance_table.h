#pragma once

#include <cstddef>
#include <memory>

#include "distance/distances.h"
#include "distance/tile_blocks.h"
#include "support/buffer.h"

namespace steady {

// Both halves of the distance matrix, in strips of kBlockSide columns, so that a strip of
// candidate medoids is evaluated in one sweep through memory. It takes 8 n^2 bytes.
class DistanceTable final : public Distances {
 public:
  // `source` is borrowed. Throws if a distance is undefined.
  explicit DistanceTable(const Distances& source);

  std::size_t size() const override { return size_; }
  void fill(Tile& tile) const override;
  std::unique_ptr<Distances> make_subset(const Indices& points) const override {
    return source_.make_subset(points);
  }

  std::size_t get_strip_count() const { return divide_up(size_, kBlockSide); }
  Range get_strip_points(std::size_t strip) const {
    return {strip * kBlockSide, std::min(size_, (strip + 1) * kBlockSide)};
  }
  // kBlockSide values for each point.
  const double* get_strip(std::size_t index) const {
    return &values_[index * strip_size_];
  }

  // Fastest with j in the inner loop.
  double operator()(std::size_t i, std::size_t j) const {
    return get_strip(j / kBlockSide)[i * kBlockSide + j % kBlockSide];
  }

  double get_max_distance() const { return max_distance_; }

 private:
  const Distances& source_;
  std::size_t size_;
  std::size_t strip_size_;
  Buffer<double> values_;
  double max_distance_ = 0;
};

}  // namespace steady
