#pragma once

#include <cstddef>

#include "distance/neighbour_search.h"
#include "support/matrix.h"

namespace steady {

// The distance from each point (row) to its k-th nearest neighbour, for each k (column)
// of `ranks`, which are ascending and less than the point count. Only points 0, step,
// 2 * step, ... are queried.
Matrix compute_neighbour_distances(const NeighbourSearch& search, const Indices& ranks,
                                   std::size_t step = 1);

}  // namespace steady
