#pragma once

#include <vector>

#include "distance/neighbour_search.h"
#include "tree/spanning_tree.h"

namespace steady {

// The order of edges by length, then by `from`, then by `to`.
bool is_ordered_before(const Edge& a, const Edge& b);

// The edge between the points at the positions of `edge`, with `from` < `to`.
Edge to_point_edge(const BlockLayout& layout, const PositionEdge& edge);

// The minimum spanning tree under is_ordered_before(), unordered.
std::vector<PositionEdge> find_first_spanning_tree(const NeighbourSearch& search);

}  // namespace steady
