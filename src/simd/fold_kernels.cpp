#include "simd/fold_kernels.h"

#define STEADY_KERNELS "simd/fold_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

void transpose_block(const double* source, std::size_t stride, double* destination) {
  STEADY_DISPATCH(transpose_block)(source, stride, destination);
}

void fold_rows(Fold fold, const FoldBlock& block) {
  STEADY_DISPATCH(fold_rows)(fold, block);
}

void compute_capped_sums(const double* strip, const CappedRow* rows, std::size_t count,
                         double* sums) {
  STEADY_DISPATCH(compute_capped_sums)(strip, rows, count, sums);
}

void add_moments(const double* block, const TreeRow* rows, std::size_t count,
                 double origin, CopheneticMoments& moments) {
  STEADY_DISPATCH(add_moments)(block, rows, count, origin, moments);
}

}  // namespace steady::simd
