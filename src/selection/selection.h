// The search behind fit_auto(): fits the method families, ranks their partitions, and
// grades the evidence for groups. docs/choosing-k.md gives the rules.
#pragma once

#include <cstddef>
#include <vector>

#include "selection/candidates.h"
#include "selection/evidence.h"
#include "selection/valley_search.h"

namespace steady::selection {

struct SelectionOptions {
  // Cluster counts to fit, in addition to the default range.
  Indices k_values;
  // Rows beyond this many are used only to find rare groups, so they must be shuffled.
  std::size_t max_row_count = 0;
  // True for ratings and distorted embeddings, where only the valley test is calibrated.
  bool is_discrete = false;
};

struct Selection {
  Indices rows;                       // that the candidates label
  std::vector<Candidate> candidates;  // best first
  ValleySearch valleys;
  Evidence evidence;
  std::size_t min_group_size = 0;
  std::size_t rare_group_count = 0;
};

// `views` are representations of the same rows, without ties and with values near 1. The
// tests use the first.
Selection select_partition(const std::vector<MatrixView>& views,
                           const SelectionOptions& options, const SeededRandom& random);

}  // namespace steady::selection
