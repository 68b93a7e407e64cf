// The two stages of a matrix product: packing operands into panels, and multiplying them.
#pragma once

#include <cstddef>

namespace steady::simd {

// A panel interleaves a few vectors: element s of vector i is at s * width + i. The width
// depends on the instruction set, and divides this.
constexpr std::size_t kProductWidths = 24;

// A block of a column-major matrix. Column j is read as (value - centres[j]) *
// factors[j].
struct PackSource {
  const double* values;
  std::size_t stride;
  std::size_t rows;
  std::size_t cols;
  const double* centres;
  const double* factors;
};

// The block's rows, or its columns, become the vectors. Zeros fill the last panel.
void pack_rows(const PackSource& source, double* panels);
void pack_columns(const PackSource& source, double* panels);

struct PanelProduct {
  const double* left;
  const double* right;
  std::size_t left_count;
  std::size_t right_count;
  std::size_t steps;
  // Whether to skip the tiles that lie wholly above the diagonal.
  bool lower_only;
  // Whether to add to `sums` rather than overwrite them.
  bool accumulate;
  // The dot product of left vector i and right vector j is at j * stride + i. Both counts
  // are rounded up to whole panels.
  double* sums;
  std::size_t stride;
  // If true, multiply-adds are not fused, and all levels are bit-identical.
  bool is_reproducible = false;
};

void multiply_panels(const PanelProduct& product);

}  // namespace steady::simd
