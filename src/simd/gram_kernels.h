#pragma once

#include <cstddef>

namespace steady::simd {

// Subtracts `row` from `source_sums` and adds it to `target_sums`. `stride` is a multiple
// of get_float_lane_count() / 2.
void transfer_row(const double* row, std::size_t stride, double* source_sums,
                  double* target_sums);

}  // namespace steady::simd
