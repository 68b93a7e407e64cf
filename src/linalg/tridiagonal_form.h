// Householder reduction of a symmetric matrix (Golub and Van Loan 2013, section 8.3.1).
// Eigen's solver has one thread, SSE2 only, and gives all the eigenvectors or none: on a
// matrix of 1,000 it takes longer for the values alone than a whole PCA of rank 50 does.
#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady {

// A zero matrix, padded for the kernels, whose top left holds a `size` by `size` matrix.
Matrix make_padded_matrix(std::size_t size);

// A = Q T Q', with T tridiagonal and Q a product of reflections.
class TridiagonalForm {
 public:
  // `lower` is a make_padded_matrix(size) holding the lower triangle of A, whose largest
  // entries are near 1.
  TridiagonalForm(Matrix lower, std::size_t size);

  const std::vector<double>& get_diagonal() const { return diagonal_; }
  // Entry i joins rows i and i + 1. The last is zero.
  const std::vector<double>& get_subdiagonal() const { return subdiagonal_; }

  // Multiplies a strip of vectors (see simd::kStrip) by Q.
  void apply_reflections(double* strip) const;

 private:
  void make_reflector(std::size_t col);

  // Column k ends up as u, zero down to row k, of the reflection I - scales_[k] u u'.
  Matrix reflectors_;
  std::vector<double> scales_;
  std::vector<double> diagonal_;
  std::vector<double> subdiagonal_;
};

}  // namespace steady
