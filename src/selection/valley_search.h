// Counts separated groups: over-clusters the rows, and merges the clusters that have no
// density valley between them. The rule and its limits are in docs/choosing-k.md.
#pragma once

#include <cstddef>
#include <vector>

#include "selection/family.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::selection {

struct ValleyPartition {
  RowLabels labels;
  std::size_t group_count = 1;
  double separation = 0;  // of the least separated pair; infinite with one group
};

struct ValleySearch {
  ValleyPartition best;
  Indices attempt_counts;  // the group count of each attempt
};

// The minimum row count of a group.
std::size_t get_min_group_size(std::size_t row_count);

// Over-clusters finely enough to find `expected_k` groups, and may find more. `x` should
// have at most a few thousand rows and a few dozen columns, no ties, and values near 1.
ValleySearch search_valleys(MatrixView x, std::size_t expected_k, Random& random);

// A short search for resamples: attempts from `k`, 2 `k`, 4 `k` and 8 `k` clusters, until
// one ends with `k` groups or more. Returns the last attempt's labels.
RowLabels refit_valleys(MatrixView x, std::size_t k, Random& random);

// The score of the least separated pair of clusters in each labelling. A row with a label
// below 1 is excluded. It is infinite with fewer than two clusters.
std::vector<double> compute_min_separations(MatrixView x,
                                            const std::vector<RowLabels>& labelings);

}  // namespace steady::selection
