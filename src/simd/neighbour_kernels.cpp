#include "simd/neighbour_kernels.h"

#include "simd/pair_kernels.h"
#include "simd/sketch_filter.h"

#define STEADY_KERNELS "simd/neighbour_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

BitMask find_balls_intersecting_box(const Balls& balls, const double* low,
                                    const double* high) {
  static const auto kernel = STEADY_DISPATCH(find_balls_intersecting_box);
  return kernel(balls, low, high);
}

void match_directly(const Balls& balls, const double* col_panels, BitMask cols,
                    Matches& matches) {
  static const auto kernel = STEADY_DISPATCH(match_directly);
  kernel(balls, col_panels, cols, matches);
}

void match_filtered(const Balls& balls, const Sketches& sketches,
                    const double* col_panels, BitMask cols, Matches& matches) {
  static const auto kernel = STEADY_DISPATCH(match_filtered);
  kernel(balls, sketches, col_panels, cols, matches);
}

BitMask filter_sketches(const float* rows, const float* cols, std::size_t feature_count,
                        const float* thresholds, BitMask selected, BitMask* candidates) {
  return STEADY_DISPATCH(filter_sketches)(rows, cols, feature_count, thresholds, selected,
                                          candidates);
}

}  // namespace steady::simd
