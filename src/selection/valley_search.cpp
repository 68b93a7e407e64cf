#include "selection/valley_search.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "kmeans/kmeans.h"
#include "linalg/product.h"
#include "selection/grouping.h"
#include "support/parallel.h"

namespace steady::selection {

namespace {

// The initial cluster count of each attempt, for up to ten groups. Low counts keep small
// groups whole; high counts keep elongated groups and outliers in separate clusters.
constexpr std::array<std::size_t, 10> kInitialCounts = {2,  3,  4,  6,  8,
                                                        10, 13, 16, 21, 28};
// A poor initial partition hides groups, and a lucky one creates them. So the result is
// the highest count that this many attempts reach.
constexpr std::size_t kQuorum = 3;

// k-means++ finds small distant groups but spends its centres on outliers, so the
// attempts alternate.
kmeans::KmeansOptions make_attempt_options(std::size_t attempt) {
  kmeans::KmeansOptions options;
  options.init = attempt % 2 == 0 ? kmeans::Init::kRandom : kmeans::Init::kPlusPlus;
  options.start_count = 2;
  return options;
}

ValleyPartition merge_clusters(Points points, RowLabels labels) {
  for (int& label : labels) ++label;
  Grouping grouping(points, labels, get_min_group_size(points.col_count));
  grouping.merge_inseparable();
  return {grouping.get_labels(), grouping.count_groups(),
          grouping.compute_min_separation()};
}

void add_attempts(MatrixView x, std::size_t expected_k, Random& random,
                  std::vector<ValleyPartition>& attempts) {
  const Matrix points = transpose_matrix(x);
  const kmeans::KmeansData data(x);
  const kmeans::StartSampler sampler(x);
  const std::size_t scale = std::clamp<std::size_t>(expected_k, 10, 100);
  const std::size_t limit =
      std::clamp<std::size_t>(x.row_count / 3, 1, sampler.get_distinct_count());
  std::vector<kmeans::StartDraws> draws;
  draws.reserve(kInitialCounts.size());
  for (const std::size_t count : kInitialCounts) {
    draws.push_back(sampler.draw_starts(random, std::min(count * scale / 10, limit),
                                        make_attempt_options(draws.size())));
  }
  const std::size_t offset = attempts.size();
  attempts.resize(offset + draws.size());
  parallel_for(draws.size(), [&](std::size_t task, std::size_t) {
    const std::size_t attempt = draws.size() - 1 - task;
    const kmeans::KmeansFit fit =
        kmeans::fit_best_start(data, draws[attempt], make_attempt_options(attempt));
    attempts[offset + attempt] = merge_clusters(points.get_view(), fit.labels);
  });
}

// Of the attempts with the accepted count, the one with the highest separation.
ValleySearch summarise_attempts(const std::vector<ValleyPartition>& attempts) {
  ValleySearch search;
  for (const ValleyPartition& attempt : attempts) {
    search.attempt_counts.push_back(attempt.group_count);
  }
  Indices ranked = search.attempt_counts;
  std::sort(ranked.begin(), ranked.end(), std::greater<>());
  for (const ValleyPartition& attempt : attempts) {
    if (attempt.group_count != ranked[kQuorum - 1]) continue;
    if (attempt.separation > search.best.separation) search.best = attempt;
  }
  return search;
}

}  // namespace

// Three rows are the fewest with a leave-one-out variance. They count as a group only in
// a table small enough to be an experiment in triplicate.
std::size_t get_min_group_size(std::size_t row_count) {
  constexpr std::size_t kMaxTriplicateRowCount = 24;
  if (row_count <= kMaxTriplicateRowCount) return 3;
  return std::max<std::size_t>(5, 4 + row_count / 100);
}

// k-means cuts across groups that are elongated in a shared direction. So the attempts
// are repeated after whitening the groups found so far.
ValleySearch search_valleys(MatrixView x, std::size_t expected_k, Random& random) {
  std::vector<ValleyPartition> attempts;
  add_attempts(x, expected_k, random, attempts);
  const Matrix whitener = Grouping(transpose_matrix(x).get_view(),
                                   summarise_attempts(attempts).best.labels, 0)
                              .compute_whitener();
  if (whitener.get_row_count() > 0) {
    const Matrix whitened =
        compute_inner_products(view_rows(x), view_rows(whitener.get_view()));
    add_attempts(whitened.get_view(), expected_k, random, attempts);
  }
  return summarise_attempts(attempts);
}

RowLabels refit_valleys(MatrixView x, std::size_t k, Random& random) {
  const Matrix points = transpose_matrix(x);
  const kmeans::KmeansData data(x);
  const kmeans::StartSampler sampler(x);
  const kmeans::KmeansOptions options = make_attempt_options(1);
  ValleyPartition partition;
  for (std::size_t count = k; count <= 8 * k; count *= 2) {
    const kmeans::StartDraws draws = sampler.draw_starts(
        random, std::min(count, sampler.get_distinct_count()), options);
    partition = merge_clusters(points.get_view(),
                               kmeans::fit_best_start(data, draws, options).labels);
    if (partition.group_count >= k) break;
  }
  return partition.labels;
}

std::vector<double> compute_min_separations(MatrixView x,
                                            const std::vector<RowLabels>& labelings) {
  const Matrix points = transpose_matrix(x);
  const std::size_t min_size = get_min_group_size(x.row_count);
  // With more clusters than this, one of them is below `min_size`.
  const int max_count = std::max(1, static_cast<int>(x.row_count / min_size));
  std::vector<double> scores(labelings.size());
  parallel_for(labelings.size(), [&](std::size_t i, std::size_t) {
    if (*std::max_element(labelings[i].begin(), labelings[i].end()) > max_count) return;
    scores[i] =
        Grouping(points.get_view(), labelings[i], min_size).compute_min_separation();
  });
  return scores;
}

}  // namespace steady::selection
