#pragma once

#include <vector>

#include "distance/stored.h"
#include "tree/spanning_tree.h"

namespace steady {

// The single-linkage merges in stats::hclust()'s order, ties included, without a working
// copy of the distances. `sorted_edges` are any merges, in ascending order of height,
// that give the single-linkage clusters at every height. Each distance is read at most
// once.
std::vector<Edge> order_tied_single_merges(const StoredDistances& distances,
                                           const std::vector<Edge>& sorted_edges);

}  // namespace steady
