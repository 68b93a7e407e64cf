#include "simd/square_kernels.h"

#define STEADY_KERNELS "simd/square_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

const SquareKernels& square_kernels() {
  static const SquareKernels kernels = STEADY_DISPATCH(kernel_table)();
  return kernels;
}

}  // namespace steady::simd
