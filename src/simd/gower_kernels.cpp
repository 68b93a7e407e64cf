#include "simd/gower_kernels.h"

#define STEADY_KERNELS "simd/gower_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

void compute_gower_distances(const PairBlock& block, const GowerFeature* features) {
  STEADY_DISPATCH(compute_gower_distances)(block, features);
}

}  // namespace steady::simd
