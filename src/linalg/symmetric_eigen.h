#pragma once

#include <cstddef>
#include <vector>

#include "linalg/tridiagonal_eigen.h"
#include "linalg/tridiagonal_form.h"
#include "support/matrix.h"

namespace steady {

// The eigendecomposition of a dense symmetric matrix. Eigenvectors are computed on
// demand.
class SymmetricEigen {
 public:
  // `lower` is a make_padded_matrix(size) that holds the lower triangle of the matrix,
  // scaled so that its largest entries are near 1.
  SymmetricEigen(Matrix lower, std::size_t size);

  // In descending order.
  std::vector<double> get_values() const;

  // Column j is the unit eigenvector of get_values()[ranks[j]].
  Matrix compute_vectors(const Indices& ranks) const;

 private:
  TridiagonalForm form_;
  TridiagonalEigen eigen_;
  Indices order_;  // the indices of eigen_'s values, in descending order of value
};

// The sign of the first entry of largest magnitude, for fixing an eigenvector's sign.
// Magnitudes within 1e-8 of each other count as tied, so rounding does not decide it.
double get_dominant_sign(const double* vector, std::size_t length);

}  // namespace steady
