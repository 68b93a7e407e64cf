// Populations too small for the search's subsample to show.
#pragma once

#include <cstddef>
#include <vector>

#include "selection/family.h"
#include "support/matrix.h"

namespace steady::selection {

struct RareGroups {
  // The first `other_count` of `other_rows`, then the members of each rare group.
  Indices list_rows(std::size_t other_count) const;
  // Extends `labels` of those other rows with a new label for each rare group.
  RowLabels append_labels(RowLabels labels) const;

  std::vector<Indices> members;  // of each rare group
  Indices other_rows;            // ascending
};

// The small connected components of the nearest-neighbour graph of `x` that are separated
// from the rows around them. There are none if they would hold half of the rows, or
// number more than `max_count`.
RareGroups find_rare_groups(MatrixView x, std::size_t max_count);

}  // namespace steady::selection
