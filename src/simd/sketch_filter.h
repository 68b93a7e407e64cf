// The single-precision filter of match_filtered(), for callers that confirm the
// candidates themselves. It is implemented with the neighbour kernels.
#pragma once

#include <cstddef>
#include <limits>

#include "simd/neighbour_kernels.h"

namespace steady::simd {

// An absolute bound on the error from underflow, in a sketch or in an exact distance.
constexpr double kSketchUnderflow = 1e-30;

// The relative error of a sketched squared distance. Rounding the coordinates changes it
// by at most 4u (|x|^2 + |y|^2), and the dot product by 2 (p + 2) u of the same (Higham
// 2002, section 3.1), with u half of epsilon. Twice that also covers the higher-order
// terms and the rounding of the exact distance.
inline double get_sketch_tolerance(std::size_t feature_count) {
  return 2 * static_cast<double>(feature_count + 8) *
         std::numeric_limits<float>::epsilon();
}

// The filter processes rows in groups, so per-row arrays are padded to this length.
constexpr std::size_t kPaddedSketchRows = kMaxBlock + 8;

// For each r of `selected`, sets bit c of candidates[r] if dot(row r, col c) +
// col_offsets[c] >= thresholds[r], and returns the rows with such a column. `rows` and
// `cols` have the layouts of Sketches.
BitMask filter_sketches(const float* rows, const float* cols, std::size_t feature_count,
                        const float* thresholds, BitMask selected, BitMask* candidates);

}  // namespace steady::simd
