// Euclidean distances from dot products: one operation per feature where the pair kernels
// need three, but not bit-identical to stats::dist().
#pragma once

#include "simd/pair_kernels.h"

namespace steady::simd {

// Centred copies of a block's panels, with half of each point's squared norm.
struct CentredBlock {
  const double* row_panels;
  const double* col_panels;
  const double* row_half_norms;
  const double* col_half_norms;
  // A squared distance below this fraction of the two squared norms has lost too many
  // digits, and is recomputed from the differences of the original values.
  double cancellation_threshold;
};

// Fills block.sums. It ignores `counts` and `power`.
void compute_dot_distances(const PairBlock& block, const CentredBlock& centred);

}  // namespace steady::simd
