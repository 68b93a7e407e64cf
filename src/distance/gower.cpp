#include "distance/gower.h"

#include <limits>
#include <utility>

#include "distance/pair_block.h"

namespace steady {

simd::GowerFeature make_gower_feature(GowerKind kind, double weight) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return {weight, kind == GowerKind::kInterval ? kLargest : 1,
          kind == GowerKind::kPresence ? 0 : -kLargest};
}

GowerDistances::GowerDistances(MatrixView x, std::vector<simd::GowerFeature> features,
                               Indices rows)
    : x_(x), features_(std::move(features)), rows_(std::move(rows)), points_(x, rows_) {}

void GowerDistances::fill(Tile& tile) const {
  simd::compute_gower_distances(make_pair_block(points_, points_, tile),
                                features_.data());
}

std::unique_ptr<Distances> GowerDistances::make_subset(const Indices& points) const {
  return std::make_unique<GowerDistances>(x_, features_, compose_indices(rows_, points));
}

}  // namespace steady
