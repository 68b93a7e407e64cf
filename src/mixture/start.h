// The starting points of EM. Missing values count as their column's mean.
#pragma once

#include <cstddef>
#include <vector>

#include "mixture/agglomeration.h"
#include "mixture/data.h"
#include "mixture/model.h"
#include "mixture/vector_algebra.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::mixture {

// What the host thread can give, so that ties are settled by mclust's own rounding.
struct HostRounding {
  MatrixView projection;  // of the rows to agglomerate; made here if it has no rows
  VectorAlgebra algebra;
};

// mclust's start for each of the ascending `component_counts`: quantiles of a single
// column, and otherwise agglomeration.
DefaultStart compute_default_start(MatrixView x, bool is_spherical,
                                   const Indices& component_counts,
                                   const HostRounding& host);

// Equal weights, the means at random rows, random item probabilities, and the columns'
// variances times a random factor. One start in three partitions the rows by a single
// column, since components that differ in one column alone are otherwise rarely found.
Parameters draw_start(Random& random, const Data& data, std::size_t component_count);

// `fitted`, with the lighter of two random components drawn again as in draw_start().
// In half of the draws the new component is narrow in a single column.
Parameters draw_replacement(Random& random, const Data& data, Parameters fitted);

}  // namespace steady::mixture
