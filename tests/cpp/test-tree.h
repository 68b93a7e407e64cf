#pragma once

#include <algorithm>
#include <vector>

#include "distance/computed.h"
#include "fixtures.h"
#include "hclust/slink.h"
#include "tree/dendrogram.h"
#include "tree/spanning_tree.h"

namespace steady::test {

inline bool has_slink_lengths(MatrixView x) {
  const std::vector<Edge> actual = build_minimum_spanning_tree(x);
  const std::vector<Edge> expected = link_by_slink(ComputedDistances(x, {}));
  return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                    [](const Edge& a, const Edge& b) { return a.length == b.length; });
}

context("tree") {
  test_that("a dendrogram is cut and ordered from its edges") {
    const Dendrogram tree = build_dendrogram({{1, 3, 1}, {0, 2, 2}, {2, 3, 3}});
    expect_true(cut_tree(tree, 2) == (std::vector<int>{1, 2, 1, 2}));
    expect_true(compute_leaf_order(tree) == (Indices{1, 3, 0, 2}));
  }

  test_that("sort_by_length() is stable for negative, equal and nearly equal lengths") {
    TestRandom random(3);
    std::vector<Edge> actual;
    for (std::size_t i = 0; i < 5000; ++i) {
      const double sign = i % 2 == 0 ? 1 : -1;
      const auto level = static_cast<double>(random.draw_index(50));
      const auto offset = static_cast<double>(random.draw_index(4));
      actual.push_back({i, i, sign * level * (1 + 1e-12 * offset)});
    }
    std::vector<Edge> expected = actual;
    std::stable_sort(expected.begin(), expected.end(),
                     [](const Edge& a, const Edge& b) { return a.length < b.length; });
    sort_by_length(actual);
    expect_true(
        std::equal(actual.begin(), actual.end(), expected.begin(),
                   [](const Edge& a, const Edge& b) { return a.from == b.from; }));
  }

  test_that("Boruvka gives SLINK's edge lengths where the density varies sharply") {
    Matrix x = make_random_matrix(3000, 2, 9);
    for (std::size_t i = 0; i < 2 * x.get_row_count(); ++i) {
      x.get_column(0)[i] *= i % 30 == 0 ? 1 : 1e-3;
    }
    expect_true(has_slink_lengths(x.get_view()));
  }

  test_that("Boruvka and SLINK give the same edge lengths, with and without ties") {
    for (const std::size_t level_count : {0, 12}) {
      const Matrix x = make_random_matrix(500, 3, 4, level_count);
      expect_true(has_slink_lengths(x.get_view()));
    }
  }
}

}  // namespace steady::test
