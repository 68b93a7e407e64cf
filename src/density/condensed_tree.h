// The clusters of a single-linkage tree as the radius decreases (Campello, Moulavi, Zimek
// and Sander 2015).
#pragma once

#include <cstddef>
#include <vector>

#include "tree/dendrogram.h"

namespace steady {

struct CondensedCluster {
  std::size_t parent = 0;
  std::size_t left = 0;  // 0 for a leaf; the right child is left + 1
  std::size_t size = 0;
  double birth = 0;  // the radius at which the cluster appears
  double death = 0;  // the radius at which it splits or ends
  double stability = 0;
  int label = 0;  // 1-based from left to right, or 0 if the cluster is not selected

  bool has_children() const { return left != 0; }
};

struct CondensedTree {
  std::vector<CondensedCluster> clusters;  // the root first, and parents before children
  // By point: the last cluster that contains it, and the radius at which it leaves.
  Indices last_clusters;
  std::vector<double> exit_radii;
};

// A merge is a split if both sides have `min_size` points, which is at least 2. Heights
// below `min_radius`, which is positive, are raised to it.
CondensedTree condense_tree(const Dendrogram& tree, std::size_t min_size,
                            double min_radius);

// GLOSH: 1 minus the ratio of a point's density to the highest density in its cluster.
std::vector<double> compute_outlier_scores(const CondensedTree& tree);

}  // namespace steady
