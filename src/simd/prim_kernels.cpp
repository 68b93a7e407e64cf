#include "simd/prim_kernels.h"

#define STEADY_KERNELS "simd/prim_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

double relax_keys(const double* distances, const double* floors, std::size_t count,
                  double* keys) {
  return STEADY_DISPATCH(relax_keys)(distances, floors, count, keys);
}

}  // namespace steady::simd
