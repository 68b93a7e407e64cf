#pragma once

#include <algorithm>
#include <vector>

#include "density/bucket_queue.h"
#include "distance/computed.h"
#include "fixtures.h"
#include "hclust/build_tree.h"
#include "hclust/tournament_tree.h"
#include "kmeans/gram_hartigan_wong.h"
#include "kmeans/gram_start_filter.h"
#include "kmeans/kmeans.h"
#include "medoids/pam.h"
#include "validity/agreement.h"

namespace steady::test {

// The number of rows whose transfer to another cluster would lower the objective.
inline std::size_t count_improving_transfers(MatrixView x, const kmeans::KmeansFit& fit) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < x.row_count; ++row) {
    const auto compute_cost = [&](std::size_t cluster, double change) {
      const double distance =
          compute_naive_distance(x, row, fit.centres.get_view(), cluster);
      const auto size = static_cast<double>(fit.sizes[cluster]);
      return distance * distance * size / (size + change);
    };
    const auto own = static_cast<std::size_t>(fit.labels[row]);
    for (std::size_t other = 0; other < fit.sizes.size(); ++other) {
      count += other != own && fit.sizes[own] > 1 &&
               compute_cost(other, 1) < compute_cost(own, -1) * (1 - 1e-9);
    }
  }
  return count;
}

context("methods") {
  test_that("Hartigan-Wong ends in a local optimum, with direct and bounded scans") {
    for (const std::size_t col_count : {2, 20}) {
      const Matrix x = make_random_matrix(700, col_count, 5);
      const kmeans::KmeansOptions options;
      TestRandom random(6);
      const kmeans::KmeansFit fit = kmeans::fit_best_start(
          kmeans::KmeansData(x.get_view()),
          kmeans::StartSampler(x.get_view()).draw_starts(random, 6, options), options);
      expect_true(count_improving_transfers(x.get_view(), fit) == 0);
    }
  }

  test_that("a resample's Gram matrix gives the transfers of the features") {
    const Matrix population = make_random_matrix(90, 120, 11);
    TestRandom random(12);
    const Indices rows = sample_with_replacement(random, 90, 75);
    const Matrix x = select_rows(population.get_view(), rows);
    const kmeans::GramMatrix gram(kmeans::GramMatrix(population.get_view()), rows);
    const kmeans::KmeansData data(x.get_view());
    const kmeans::KmeansOptions options;
    for (const std::size_t k : {2, 5, 20}) {
      const auto draws =
          kmeans::StartSampler(x.get_view()).draw_starts(random, k, options);
      for (std::size_t start = 0; start < draws.start_count; ++start) {
        const Matrix initial = kmeans::make_initial_centres(x.get_view(), draws, start);
        const auto expected = kmeans::fit_from_centres(data, initial.get_view(), options);
        const auto actual =
            kmeans::try_gram_hartigan_wong(gram, draws, start, options.max_iterations);
        expect_true(actual.has_value());
        if (!actual) continue;
        expect_true(actual->labels == expected.labels);
        expect_true(actual->iterations == expected.iterations);
        expect_true(actual->min_within_squares[0] <= expected.within_squares[0]);
        expect_true(actual->max_objective >= expected.objective);
        expect_true(actual->max_objective < (1 + 1e-8) * expected.objective);
      }
      const auto outcome = kmeans::filter_starts(gram, draws, options.max_iterations);
      const auto* const remaining = std::get_if<kmeans::StartDraws>(&outcome);
      expect_true((remaining != nullptr ? remaining->start_count : 1) <
                  draws.start_count);
      const kmeans::Labels best_labels =
          remaining != nullptr ? kmeans::fit_best_start(data, *remaining, options).labels
                               : std::get<kmeans::StartResult>(outcome).labels;
      expect_true(best_labels == kmeans::fit_best_start(data, draws, options).labels);
    }
  }

  test_that("BucketQueue pops in ascending order, also outside its range of lengths") {
    struct Entry {
      double length;
      bool operator>(const Entry& other) const { return length > other.length; }
    };
    const Matrix values = make_random_matrix(3000, 1, 13);
    std::vector<double> expected(values.get_view().data, values.get_view().data + 3000);
    BucketQueue<Entry> queue(0.1, 1);
    for (const double length : expected) queue.push({length});
    std::vector<double> actual;
    while (!queue.empty()) actual.push_back(queue.pop().length);
    std::sort(expected.begin(), expected.end());
    expect_true(actual == expected);
  }

  test_that("Ward's filtered search equals the matrix algorithm, also with an outlier") {
    for (const double first_value : {0.0, 1e9}) {
      Matrix x = make_random_matrix(2200, 6, 7);
      x(0, 0) = first_value;
      const ComputedDistances distances(x.get_view(), {});
      const Dendrogram actual = build_tree(distances, {Linkage::kWardD2, true, 0});
      const Dendrogram expected = build_tree(distances, {Linkage::kWardD2, true});
      expect_true(std::equal(actual.merges.begin(), actual.merges.end(),
                             expected.merges.begin(), [](const Merge& a, const Merge& b) {
                               return a.left == b.left && a.right == b.right &&
                                      is_close(a.height, b.height);
                             }));
    }
  }

  test_that("the draws of sampled PAM stop once the job is cancelled") {
    Job job = make_job(1);
    TestRandom random(8);
    job.cancel();
    expect_error_as(draw_pam_starts(random, 5000, 3, {PamVariant::kSampled, 30000, 0}),
                    Cancelled);
  }

  test_that("TournamentTree breaks ties by the lowest index") {
    TournamentTree tree(5);
    tree.set_key(3, 1);
    tree.set_key(1, 1);
    expect_true(tree.get_min_index() == 1);
    tree.set_key(1, 2);
    expect_true(tree.get_min_index() == 3);
    expect_true(tree.get_min_key() == 1);
  }

  test_that("the adjusted Rand index excludes noise") {
    const int first[] = {1, 1, 2, 2, 0};
    const int second[] = {1, 2, 1, 2, 1};
    const Contingency table = cross_tabulate(first, second, 5);
    expect_true(table.total == 4);
    expect_true(is_close(compute_adjusted_rand(table), -0.5));
  }
}

}  // namespace steady::test
