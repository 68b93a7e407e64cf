#pragma once

#include <cstddef>
#include <vector>

#include "mixture/vector_algebra.h"
#include "support/matrix.h"

namespace steady::mixture {

struct DefaultStart {
  // For each component count, labels from 0 in order of appearance. Empty where there are
  // too few rows.
  std::vector<Indices> partitions;
  // For each merge of the full tree, the first row of each of the two clusters.
  Indices merges;
};

// mclust's hierarchical clustering under the model VVV, or EII if `is_spherical`, cut at
// each of the ascending `component_counts`.
DefaultStart agglomerate(MatrixView x, bool is_spherical, const Indices& component_counts,
                         VectorAlgebra algebra);

}  // namespace steady::mixture
