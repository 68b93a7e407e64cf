// The minimum spanning tree under the mutual reachability distance.
#pragma once

#include <cstddef>
#include <vector>

#include "density/point_set.h"
#include "tree/spanning_tree.h"

namespace steady {

struct ReachabilityTree {
  std::vector<Edge> edges;  // as from build_prim_tree()
  std::vector<double> core_distances;
  // By row: the first row that is equal to it. A row with a core distance of 0 may map
  // to itself instead.
  Indices first_equal;
};

// A core distance is that to neighbour `min_points` - 1, which is at least 1.
ReachabilityTree build_reachability_tree(const PointSet& points, std::size_t min_points);

}  // namespace steady
