#include "simd/mixture_kernels.h"

#define STEADY_KERNELS "simd/mixture_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

const MixtureKernels& mixture_kernels() {
  static const MixtureKernels kernels = STEADY_DISPATCH(kernel_table)();
  return kernels;
}

}  // namespace steady::simd
