#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "distance/distances.h"
#include "distance/panels.h"
#include "simd/gower_kernels.h"

namespace steady {

enum class GowerKind {
  kInterval,  // divided by its range
  kCategory,  // whole-number codes
  kPresence   // 0 or 1, where a pair of zeros is ignored
};

simd::GowerFeature make_gower_feature(GowerKind kind, double weight);

// Gower's distances between rows of borrowed, coded data, in which NaN is missing.
class GowerDistances final : public Distances {
 public:
  GowerDistances(MatrixView x, std::vector<simd::GowerFeature> features, Indices rows);

  std::size_t size() const override { return points_.size(); }
  void fill(Tile& tile) const override;
  std::unique_ptr<Distances> make_subset(const Indices& points) const override;

 private:
  MatrixView x_;
  std::vector<simd::GowerFeature> features_;
  Indices rows_;
  Panels points_;
};

}  // namespace steady
