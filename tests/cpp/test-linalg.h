#pragma once

#include <utility>
#include <vector>

#include "fixtures.h"
#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"
#include "simd/reproducible.h"

namespace steady::test {

context("linalg") {
  test_that("SymmetricEigen solves an indefinite matrix on both arithmetic paths") {
    for (const std::size_t size : {std::size_t{9}, simd::kMaxReproducibleSize + 9}) {
      Matrix matrix = make_random_matrix(size, size, 3);
      Matrix lower = make_padded_matrix(size);
      for (std::size_t col = 0; col < size; ++col) {
        for (std::size_t row = col; row < size; ++row) {
          lower(row, col) = matrix(col, row) = matrix(row, col);
        }
      }
      const SymmetricEigen eigen(std::move(lower), size);
      const std::vector<double> values = eigen.get_values();
      expect_true(values.front() > 0);
      expect_true(values.back() < 0);

      Matrix vectors = eigen.compute_vectors(make_index_sequence(size));
      Matrix images = compute_inner_products(view_rows(matrix.get_view()),
                                             view_columns(vectors.get_view()));
      Matrix gram = compute_inner_products(view_columns(vectors.get_view()),
                                           view_columns(vectors.get_view()));
      std::size_t mismatch_count = 0;
      for (std::size_t col = 0; col < size; ++col) {
        for (std::size_t row = 0; row < size; ++row) {
          mismatch_count += !is_close(images(row, col), values[col] * vectors(row, col));
          mismatch_count += !is_close(gram(row, col), row == col ? 1 : 0);
        }
      }
      expect_true(mismatch_count == 0);
    }
  }
}

}  // namespace steady::test
