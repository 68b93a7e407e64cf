// Principal components of a sparse matrix that is centred and scaled implicitly.
#pragma once

#include <cstddef>
#include <vector>

#include "sparse/sparse_features.h"

namespace steady::sparse {

// The matrix x diag(column_factors) - row_terms t(column_terms). Centring is a term whose
// row values are 1; a regression on covariates adds one term for each.
struct OffsetFeatures {
  SparseFeatures x;
  const double* column_factors;
  MatrixView row_terms;
  MatrixView column_terms;
};

// Returns the `rank` largest singular values. Writes `loadings` (columns by `rank`), each
// with its largest entry positive, and `scores` (rows by `rank`).
std::vector<double> compute_truncated_pca(const OffsetFeatures& data, std::size_t rank,
                                          double* loadings, double* scores);

// Writes the product of `data`, or of its transpose, and `vectors`. Equal rows of the
// left factor give equal rows of the product.
void multiply_features(const OffsetFeatures& data, bool is_transposed, MatrixView vectors,
                       double* out);

// Writes the column-major matrix.
void write_offset_features(const OffsetFeatures& data, double* out);

// The peak bytes of compute_truncated_pca(), results included.
double estimate_truncated_pca_memory(const SparseFeatures& x, std::size_t rank);

}  // namespace steady::sparse
