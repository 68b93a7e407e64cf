#include "simd/dot_kernels.h"

#define STEADY_KERNELS "simd/dot_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

void compute_dot_distances(const PairBlock& block, const CentredBlock& centred) {
  STEADY_DISPATCH(compute_dot_distances)(block, centred);
}

}  // namespace steady::simd
