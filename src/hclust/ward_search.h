#pragma once

#include <cstddef>
#include <vector>

#include "hclust/ward_centroids.h"
#include "support/constants.h"
#include "support/matrix.h"

namespace steady {

// The cluster whose merge with a given one has the lowest Ward cost.
struct WardPartner {
  std::size_t slot = ~std::size_t{0};  // the lowest, if costs tie
  double cost = kInfinity;
  // The second-lowest cost if its root is within the slack of the lowest's; otherwise an
  // upper bound on it.
  double second_cost = kInfinity;
};

// The partner of each of at most simd::kMaxBlock `slots`. Boxes and sketches reject
// nearly all pairs and the others are evaluated exactly, so the result depends on
// neither.
std::vector<WardPartner> find_ward_partners(const WardCentroids& centroids,
                                            const Indices& slots, double slack);

}  // namespace steady
