#pragma once

#include <cstddef>
#include <vector>

#include "distance/neighbour_search.h"
#include "support/matrix.h"

namespace steady {

// The approximate boundary between the left and right children of a node.
struct Split {
  std::size_t feature = 0;
  double value = 0;
};

struct KdOrder {
  BlockLayout layout;
  std::vector<Split> splits;  // by node id
};

// Orders the rows so that each node is split along its feature of largest variance
// (Friedman, Bentley and Finkel 1977). The split quality affects only speed.
KdOrder build_kd_order(MatrixView x, std::size_t block_size);

}  // namespace steady
