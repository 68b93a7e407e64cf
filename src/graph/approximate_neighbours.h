// Approximate neighbours from an inverted file (Sivic and Zisserman 2003): the rows are
// partitioned into cells around centroids, and a row is compared exactly with the rows of
// its nearest cells. The number of cells to probe is calibrated on the data, against the
// exact neighbours of a sample. No step is random.
#pragma once

#include <cstddef>

#include "graph/neighbour_table.h"
#include "support/matrix.h"

namespace steady::graph {

// The recall on the calibration sample. Its standard error there is about 0.002, so the
// recall over all rows is above 0.95.
constexpr double kTargetRecall = 0.97;

// Euclidean neighbours among the rows of finite `x`; `neighbour_count` is from 1 to
// x.row_count - 1.
NeighbourTable find_approximate_neighbours(MatrixView x, std::size_t neighbour_count);

}  // namespace steady::graph
