#include "simd/pair_kernels.h"

#define STEADY_KERNELS "simd/pair_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

void compute_pair_sums(PairSum kind, const PairBlock& block) {
  STEADY_DISPATCH(compute_pair_sums)(kind, block);
}

ValueRange compute_value_range(const double* values, std::size_t count) {
  return STEADY_DISPATCH(compute_value_range)(values, count);
}

}  // namespace steady::simd
