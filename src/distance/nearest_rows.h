#pragma once

#include <cstddef>
#include <vector>

#include "support/constants.h"
#include "support/matrix.h"

namespace steady {

struct Neighbour {
  static constexpr std::size_t kNone = ~std::size_t{0};

  std::size_t row = kNone;
  double distance = kInfinity;
};

// For each row of `queries`, the nearest row of `x` within `radius`. Ties go to the
// lowest index.
std::vector<Neighbour> find_nearest_rows(MatrixView x, MatrixView queries, double radius);

}  // namespace steady
