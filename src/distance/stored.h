#pragma once

#include <cstddef>
#include <memory>

#include "distance/distances.h"

namespace steady {

// The borrowed values of a `dist`.
class StoredDistances final : public Distances {
 public:
  StoredDistances(const double* condensed, std::size_t size)
      : condensed_(condensed), stored_size_(size), points_(make_index_sequence(size)) {}

  std::size_t size() const override { return points_.size(); }
  void fill(Tile& tile) const override;
  std::unique_ptr<Distances> make_subset(const Indices& points) const override;

  double operator()(std::size_t i, std::size_t j) const {
    const auto [low, high] = std::minmax(points_[i], points_[j]);
    return low == high ? 0 : condensed_[get_condensed_index(stored_size_, low, high)];
  }

  // The underlying array, or null for a subset.
  const double* get_condensed() const { return is_subset_ ? nullptr : condensed_; }

 private:
  const double* condensed_;
  std::size_t stored_size_;
  Indices points_;
  bool is_subset_ = false;
};

}  // namespace steady
