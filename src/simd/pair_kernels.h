// Distances between two sets of points. Each vector lane holds one pair and adds its
// features in order, so every level is bit-identical to stats::dist().
#pragma once

#include <cstddef>

namespace steady::simd {

// Points are stored in panels: feature f of a panel's point i is at f * kPanel + i.
constexpr std::size_t kPanel = 8;

// The address of feature 0 of `point`. Its other features follow kPanel apart.
__attribute__((always_inline)) inline const double* get_panel_point(const double* panels,
                                                                    std::size_t features,
                                                                    std::size_t point) {
  return panels + (point - point % kPanel) * features + point % kPanel;
}

// What is accumulated over the features of a pair.
enum class PairSum {
  kSquares,
  kRootOfSquares,
  kAbsolute,
  kLargest,
  kPowers,
  kCanberra,
  kBinary
};

struct PairBlock {
  const double* row_panels;
  const double* col_panels;
  std::size_t row_count;
  std::size_t col_count;
  std::size_t features;
  // Whether the rows and columns start at the same point and only row < col is computed.
  bool upper_only;
  double power;  // of kPowers
  // Pair (r, c) goes to r * stride + c. Both counts are rounded up to whole panels.
  double* sums;
  // Null, or the output for the number of usable features of each pair. Features with a
  // missing value are then skipped, and no root is taken. kCanberra and kBinary need it.
  double* counts;
  std::size_t stride;
  double (*pow_function)(double base, double power) = nullptr;  // of kPowers
};

void compute_pair_sums(PairSum kind, const PairBlock& block);

// The smallest and largest of some values, ignoring NaN, and whether there is any NaN.
struct ValueRange {
  double minimum;
  double maximum;
  bool has_missing;
};

ValueRange compute_value_range(const double* values, std::size_t count);

}  // namespace steady::simd
