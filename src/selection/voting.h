// Extends partitions of the searched rows to any rows.
#pragma once

#include <vector>

#include "selection/family.h"
#include "support/matrix.h"

namespace steady::selection {

struct Votes {
  RowLabels labels;
  // The fraction of each row's nearest reference rows that have another label.
  std::vector<double> uncertainties;
};

// For each of `labelings` of the rows of `reference`, the votes of each query's nearest
// reference rows, weighted by inverse distance. A query that equals a reference row gets
// that row's label.
std::vector<Votes> vote_on_rows(MatrixView reference, MatrixView queries,
                                const std::vector<RowLabels>& labelings);

}  // namespace steady::selection
