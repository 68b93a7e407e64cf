// HDBSCAN* (Campello, Moulavi and Sander 2013).
#pragma once

#include <cstddef>
#include <vector>

#include "density/cluster_selection.h"
#include "density/condensed_tree.h"
#include "density/point_set.h"
#include "tree/dendrogram.h"

namespace steady {

// The order of merges of equal height: that in which Prim's algorithm reaches their rows,
// or that of the row indices.
enum class TiedMerges { kAsReached, kByRow };

struct HdbscanOptions {
  std::size_t min_points = 2;  // from 2 to the point count
  TiedMerges ties = TiedMerges::kByRow;
  ExtractionOptions selection;
};

struct HdbscanFit {
  std::vector<int> labels;  // 0 is noise
  std::vector<double> core_distances;
  std::vector<double> outlier_scores;
  Dendrogram tree;  // single linkage on the mutual reachability distances
  CondensedTree condensed;
};

HdbscanFit fit_hdbscan(const PointSet& points, const HdbscanOptions& options);

// The peak bytes of fit_hdbscan(), its result included.
double estimate_hdbscan_memory(PointSetShape shape);

// 1 minus the ratio of each core distance to the largest in its cluster.
std::vector<double> compute_membership_strengths(const HdbscanFit& fit);

}  // namespace steady
