#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "distance/distances.h"
#include "distance/panels.h"

namespace steady {

// Euclidean distances from dot products, for sums that do not depend on ties. The
// relative error of each is at most kAccuracy.
class DotDistances final : public Distances {
 public:
  static constexpr double kAccuracy = 1e-10;

  DotDistances(const Distances& exact, const Panels& points);

  std::size_t size() const override { return points_.size(); }
  void fill(Tile& tile) const override;
  std::unique_ptr<Distances> make_subset(const Indices& points) const override {
    return exact_.make_subset(points);
  }

 private:
  const Distances& exact_;
  const Panels& points_;
  Panels centred_;
  std::vector<double> half_norms_;  // of the centred points' squared norms
};

// The fastest distances that are accurate enough for sums: DotDistances for large
// Euclidean inputs, and otherwise `exact`, which is borrowed and must be of finite data.
class ApproximateDistances {
 public:
  explicit ApproximateDistances(const Distances& exact);

  bool is_exact() const { return dot_distances_ == nullptr; }
  const Distances& operator*() const { return is_exact() ? exact_ : *dot_distances_; }

 private:
  const Distances& exact_;
  std::unique_ptr<Distances> dot_distances_;
};

}  // namespace steady
