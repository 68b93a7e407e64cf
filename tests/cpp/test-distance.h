#pragma once

#include <algorithm>
#include <vector>

#include "distance/computed.h"
#include "distance/neighbour_distances.h"
#include "fixtures.h"

namespace steady::test {

context("distance") {
  test_that("write_condensed() gives every pair, across tile boundaries") {
    const Matrix x = make_random_matrix(Tile::kCols + 9, 5, 1);
    const std::size_t n = x.get_row_count();
    std::vector<double> condensed(count_pairs(n));
    write_condensed(ComputedDistances(x.get_view(), {}), condensed.data());
    std::size_t mismatch_count = 0;
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = i + 1; j < n; ++j) {
        const double expected = compute_naive_distance(x.get_view(), i, x.get_view(), j);
        mismatch_count += !is_close(condensed[get_condensed_index(n, i, j)], expected);
      }
    }
    expect_true(mismatch_count == 0);
  }

  test_that("the k-d search equals brute force, with and without the sketch filter") {
    for (const std::size_t col_count : {2, 12}) {
      const Matrix x = make_random_matrix(300, col_count, 2);
      const MatrixView view = x.get_view();
      Matrix actual = compute_neighbour_distances(*make_kd_search(view), {4});
      std::size_t mismatch_count = 0;
      for (std::size_t i = 0; i < view.row_count; ++i) {
        std::vector<double> sorted(view.row_count);
        for (std::size_t j = 0; j < view.row_count; ++j) {
          sorted[j] = compute_naive_distance(view, i, view, j);
        }
        std::sort(sorted.begin(), sorted.end());
        mismatch_count += !is_close(actual(i, 0), sorted[4]);
      }
      expect_true(mismatch_count == 0);
    }
  }
}

}  // namespace steady::test
