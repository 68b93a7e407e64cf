#include "kmeans/gram_start_filter.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "kmeans/best_start_selector.h"
#include "kmeans/gram_hartigan_wong.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady::kmeans {

namespace {

double get_min_objective(const GramStartResult& result) {
  return std::accumulate(result.min_within_squares.begin(),
                         result.min_within_squares.end(), 0.0);
}

// True if stats::kmeans() gives both starts the same objective, and so keeps the earlier.
bool is_certain_tie(const GramStartResult& a, const GramStartResult& b) {
  return !match_clusters(a.labels, b.labels, a.min_within_squares.size()).empty() &&
         is_sum_exact(a.min_within_squares, a.max_objective);
}

}  // namespace

std::variant<StartResult, StartDraws> filter_starts(const GramMatrix& gram,
                                                    const StartDraws& draws,
                                                    std::size_t max_iterations) {
  const std::size_t k = draws.cluster_count;
  if (k == 1) return StartResult{Labels(gram.size(), 0), 1};
  std::vector<std::optional<GramStartResult>> results(draws.start_count);
  parallel_for(draws.start_count, [&](std::size_t start, std::size_t) {
    results[start] = try_gram_hartigan_wong(gram, draws, start, max_iterations);
  });
  double max_objective = kInfinity;
  for (const std::optional<GramStartResult>& result : results) {
    if (result) max_objective = std::min(max_objective, result->max_objective);
  }

  StartDraws remaining = {k, 0, {}, {}};
  GramStartResult* first = nullptr;
  for (std::size_t start = 0; start < draws.start_count; ++start) {
    if (std::optional<GramStartResult>& result = results[start]) {
      if (get_min_objective(*result) > max_objective) continue;
      if (first != nullptr && is_certain_tie(*first, *result)) continue;
      if (first == nullptr) first = &*result;
    }
    const std::size_t* const rows = draws.rows.data() + start * k;
    remaining.rows.insert(remaining.rows.end(), rows, rows + k);
    ++remaining.start_count;
  }
  if (remaining.start_count > 1 || first == nullptr) return remaining;
  return StartResult{std::move(first->labels), first->iterations};
}

}  // namespace steady::kmeans
