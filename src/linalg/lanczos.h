// Leading eigenpairs of a symmetric operator, by Spectra's implicitly restarted Lanczos
// iteration. Its start vector is fixed, so results are reproducible.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "support/matrix.h"

namespace steady {

// Writes the product with `input` to `output`; they do not overlap.
using SymmetricOperator = std::function<void(const double* input, double* output)>;

struct EigenPairs {
  std::vector<double> values;  // decreasing
  Matrix vectors;              // orthonormal columns
};

// The `pair_count` algebraically largest eigenpairs of an operator on vectors of length
// `dimension`; `pair_count` is from 1 to `dimension`. Each residual is below `tolerance`
// times its eigenvalue, so an infinite `tolerance` gives the Ritz pairs of one Krylov
// subspace. Throws if the iteration does not converge.
EigenPairs find_leading_eigenpairs(const SymmetricOperator& multiply,
                                   std::size_t dimension, std::size_t pair_count,
                                   double tolerance);

}  // namespace steady
