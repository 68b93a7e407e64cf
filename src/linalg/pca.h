#pragma once

#include <cstddef>
#include <vector>

#include "linalg/product.h"

namespace steady {

// Returns all min(rows, cols) singular values of `data`, largest first. Writes the first
// `rank` components to `loadings` (cols by rank) and `scores` (rows by rank), each with
// its largest loading positive. Equal rows get equal scores.
std::vector<double> compute_principal_components(const StandardisedView& data,
                                                 std::size_t rank, double* loadings,
                                                 double* scores);

}  // namespace steady
