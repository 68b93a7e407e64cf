#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady::selection {

struct Components {
  Matrix scores;
  Matrix loadings;
  std::vector<double> singular_values;
};

// The first `rank` principal components of the centred `x`. `rank` is capped at the
// smaller dimension of `x`.
Components compute_components(MatrixView x, std::size_t rank);

// Scales each column of `components.scores` to length 1. A column of rounding error
// becomes 0.
Matrix whiten_scores(Components components);

}  // namespace steady::selection
