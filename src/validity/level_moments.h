#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady {

// Each is a matrix with a row for each level and a column for each of the data's. Missing
// values are skipped, and a mean of none is NaN.
struct LevelMoments {
  std::vector<double> counts;
  std::vector<double> shifts;   // the means minus their column's centre
  std::vector<double> squares;  // about the means
  std::vector<double> centres;  // a single row: the columns' means
};

// A row is excluded unless its label is from 1 to `levels`.
LevelMoments compute_level_moments(MatrixView x, const int* labels, std::size_t levels);

}  // namespace steady
