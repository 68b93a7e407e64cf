#include "simd/resample_kernels.h"

#define STEADY_KERNELS "simd/resample_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

void count_matches(const CodeLayers& layers, std::size_t point, std::size_t first,
                   std::size_t count, std::uint32_t* matches) {
  STEADY_DISPATCH(count_matches)(layers, point, first, count, matches);
}

void compute_ratios(const std::uint32_t* numerators, const std::uint32_t* denominators,
                    bool as_distance, double* result) {
  STEADY_DISPATCH(compute_ratios)(numerators, denominators, as_distance, result);
}

void add_where_labels_match(const double* values, MatrixView labels, std::size_t point,
                            Range others, double* sums) {
  STEADY_DISPATCH(add_where_labels_match)(values, labels, point, others, sums);
}

}  // namespace steady::simd
