// Singular values and vectors by way of the Gram matrix, at the accuracy of a direct SVD.
#pragma once

#include <cstddef>
#include <vector>

#include "linalg/product.h"
#include "support/matrix.h"

namespace steady {

struct Spectrum {
  // One per input vector, largest first.
  std::vector<double> singular_values;
  // The leading eigenvectors of the Gram matrix, in columns.
  Matrix vectors;
  // How many of the values are large enough for the first Gram matrix to resolve.
  std::size_t resolved_count = 0;
};

// Takes O(count^2 * length) time, so `input` should be the smaller of the row and column
// sets.
Spectrum compute_spectrum(const VectorSet& input, std::size_t vector_count);

}  // namespace steady
