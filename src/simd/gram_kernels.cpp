#include "simd/gram_kernels.h"

#define STEADY_KERNELS "simd/gram_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

void transfer_row(const double* row, std::size_t stride, double* source_sums,
                  double* target_sums) {
  STEADY_DISPATCH(transfer_row)(row, stride, source_sums, target_sums);
}

}  // namespace steady::simd
