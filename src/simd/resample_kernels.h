#pragma once

#include <cstddef>
#include <cstdint>

#include "support/matrix.h"

namespace steady::simd {

// How many points count_matches() compares with one.
constexpr std::size_t kMatchWidth = 256;

// Layers of a code for each point. Each layer is readable kMatchWidth past its last
// point.
struct CodeLayers {
  const std::uint8_t* codes;
  std::size_t layers;
  std::size_t stride;
};

// The code that matches nothing, and the highest one that may be used.
constexpr std::uint8_t kNoCode = 0;
constexpr std::uint8_t kLastCode = 255;

// In how many layers `point` has the code of point first + j, for each j below `count`,
// which is at most kMatchWidth. `matches` has room for kMatchWidth.
void count_matches(const CodeLayers& layers, std::size_t point, std::size_t first,
                   std::size_t count, std::uint32_t* matches);

// kMatchWidth ratios, NaN for a denominator of 0. With `as_distance`: one minus the
// ratio, and 1 for a denominator of 0.
void compute_ratios(const std::uint32_t* numerators, const std::uint32_t* denominators,
                    bool as_distance, double* result);

// For each column of `labels`, adds to `sums` at (point, column) those of `values` that
// belong to the `others` with the point's label. `sums` has the shape of `labels`.
void add_where_labels_match(const double* values, MatrixView labels, std::size_t point,
                            Range others, double* sums);

}  // namespace steady::simd
