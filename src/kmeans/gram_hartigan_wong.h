// Hartigan-Wong on a Gram matrix, as a filter: it either makes the transfers of
// run_hartigan_wong(), or gives no result.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "kmeans/algorithms.h"
#include "kmeans/gram_matrix.h"
#include "kmeans/starts.h"

namespace steady::kmeans {

struct GramStartResult : StartResult {
  // Lower bounds on the clusters' sums of squares, and an upper bound on their total,
  // that hold for the values of stats::kmeans().
  std::vector<double> min_within_squares;
  double max_objective;
};

// The start with index `start` of random `draws`. Empty if rounding could decide a
// comparison, or if the start needs the handling of an empty cluster or of a cycle.
std::optional<GramStartResult> try_gram_hartigan_wong(const GramMatrix& gram,
                                                      const StartDraws& draws,
                                                      std::size_t start,
                                                      std::size_t max_iterations);

}  // namespace steady::kmeans
