// Matrix products whose speed does not depend on R's BLAS, and whose results are
// bit-identical at any thread count. Eigen's product is confined to SSE2 in a portable
// build, and takes nearly three times as long as these kernels do with AVX2.
#pragma once

#include <cstddef>

#include "support/matrix.h"

namespace steady {

// A matrix whose column j is read as (value - centres[j]) * factors[j], without a copy.
// Null `centres` or `factors` skips that step.
struct StandardisedView {
  MatrixView x;
  const double* centres = nullptr;
  const double* factors = nullptr;
};

// The rows or the columns of a matrix, as vectors to be multiplied.
struct VectorSet {
  StandardisedView data;
  bool are_rows;

  std::size_t get_vector_count() const {
    return are_rows ? data.x.row_count : data.x.col_count;
  }
  std::size_t get_vector_length() const {
    return are_rows ? data.x.col_count : data.x.row_count;
  }
  VectorSet transpose_view() const { return {data, !are_rows}; }
};

inline VectorSet view_rows(MatrixView x) { return {{x}, true}; }
inline VectorSet view_columns(MatrixView x) { return {{x}, false}; }

// Writes the dot product of left vector i and right vector j to out[j *
// left.get_vector_count() + i]. So R's a %*% b is view_rows(a) with view_columns(b), and
// crossprod(a, b) is view_columns() both.
void compute_inner_products(const VectorSet& left, const VectorSet& right, double* out);
Matrix compute_inner_products(const VectorSet& left, const VectorSet& right);

// Writes the dot product of vectors i and j to out[j * stride + i] for i >= j. The vector
// count and length must be positive.
void compute_lower_gram(const VectorSet& vectors, double* out, std::size_t stride);

}  // namespace steady
