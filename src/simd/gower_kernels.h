// Gower's (1971) distance between points in panels. Each lane holds one pair and adds its
// features in order, so every level is bit-identical to cluster::daisy().
#pragma once

#include "simd/pair_kernels.h"

namespace steady::simd {

struct GowerFeature {
  double weight;
  // The cap on a difference: 1 makes integer codes categorical.
  double max_difference;
  // A pair is used only if its values sum to more: 0 excludes a shared absence.
  double min_sum;
};

// Fills block.sums, with NaN where no feature counts. It ignores `counts` and `power`.
void compute_gower_distances(const PairBlock& block, const GowerFeature* features);

}  // namespace steady::simd
