// Radius queries between two blocks of points. Squared distances add their features in
// order, as the pair kernels do, so all levels are bit-identical.
#pragma once

#include <array>
#include <cstddef>

#include "support/bits.h"

namespace steady::simd {

// A block holds kMaxBlock points, or half as many.
constexpr std::size_t kMaxBlock = 64;

// The pairs found between a block of rows and a block of columns.
struct Matches {
  BitMask rows = 0;                     // those with a match
  std::array<BitMask, kMaxBlock> cols;  // of each of those rows
  alignas(64) std::array<double, kMaxBlock * kMaxBlock> keys;

  // Defined only for a pair that matched.
  double key(std::size_t row, std::size_t col) const {
    return keys[row * kMaxBlock + col];
  }
};

// Some points of a block, stored in panels, with a squared radius for each.
struct Balls {
  const double* panels;
  std::size_t features;
  const double* radii;
  BitMask rows;
};

// The balls that intersect the box from `low` to `high`. Rounding is monotone, so none
// that holds a point of the box is missed.
BitMask find_balls_intersecting_box(const Balls& balls, const double* low,
                                    const double* high);

// Compares the balls with `cols` of a block of kMaxBlock / 2 points.
void match_directly(const Balls& balls, const double* col_panels, BitMask cols,
                    Matches& matches);

// Single-precision copies of two blocks. A pair can match only if
//   dot(row, col) + col_offsets[col] >= row_offsets[row] - radius * radius_factor.
struct Sketches {
  const float* rows;  // point by point
  const double* row_offsets;
  const float* cols;  // feature by feature, then the offsets
  double radius_factor;
};

// Compares the balls with `cols` of a block of kMaxBlock points, and computes exact
// distances only for the pairs that pass the sketch filter.
void match_filtered(const Balls& balls, const Sketches& sketches,
                    const double* col_panels, BitMask cols, Matches& matches);

}  // namespace steady::simd
