#include "simd/eigen_kernels.h"

#include "simd/reproducible.h"

#define STEADY_KERNELS "simd/eigen_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

void reduce_blocks(const ReductionPass& pass, std::size_t first, std::size_t step) {
  if (pass.size <= kMaxReproducibleSize)
    return baseline::reduce_blocks(pass, first, step);
  STEADY_DISPATCH(reduce_blocks)(pass, first, step);
}

void rotate_strip(const Rotation* rotations, std::size_t count, double* strip) {
  if (count <= kMaxReproducibleSize)
    return baseline::rotate_strip(rotations, count, strip);
  STEADY_DISPATCH(rotate_strip)(rotations, count, strip);
}

void reflect_strip(const double* v, const double* next, double scale, std::size_t rows,
                   double* weights, double* strip) {
  if (rows <= kMaxReproducibleSize) {
    return baseline::reflect_strip(v, next, scale, rows, weights, strip);
  }
  STEADY_DISPATCH(reflect_strip)(v, next, scale, rows, weights, strip);
}

}  // namespace steady::simd
