#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady {

// A sparse contingency table of two labellings. Only nonzero cells are stored, so its
// size is bounded by the point count.
struct Contingency {
  struct Cell {
    std::size_t row;  // the first label, 0-based
    std::size_t col;  // the second label, 0-based
    std::size_t count;
  };

  std::vector<Cell> cells;  // by row
  Indices row_totals;
  Indices col_totals;
  std::size_t total = 0;
};

// Labels are 1-based. A point with a label below 1 (noise or R's NA) in `first` or
// `second` is excluded.
Contingency cross_tabulate(const int* first, const int* second, std::size_t points);

}  // namespace steady
