#pragma once

#include "support/matrix.h"

namespace steady {

// For each row, the index of the first row with equal values. As in R, 0 equals -0.
Indices find_first_equal_rows(MatrixView x);

// The indices of the first occurrences, from the result of find_first_equal_rows().
inline Indices list_distinct_rows(const Indices& first_equal) {
  Indices rows;
  rows.reserve(first_equal.size());
  for (std::size_t row = 0; row < first_equal.size(); ++row) {
    if (first_equal[row] == row) rows.push_back(row);
  }
  return rows;
}

}  // namespace steady
