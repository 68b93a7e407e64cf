// Final labels and item consensus: exact up to kConsensusExactLimit points, and estimated
// in time and memory linear in the points above it.
#pragma once

#include <cstddef>
#include <vector>

#include "hclust/build_tree.h"
#include "resample/consensus.h"
#include "support/matrix.h"

namespace steady::resample {

// The tree of one minus the consensus, cut into `cluster_count` clusters, which are
// numbered from 1 by their first points. Above the limit the tree is that of landmark
// points, and every other point joins the cluster with which its consensus is highest.
std::vector<int> compute_consensus_labels(const Assignments& assignments,
                                          std::size_t k_index, std::size_t cluster_count,
                                          Linkage linkage);

// A row for each point and a column for each cluster. sums / pairs is the point's mean
// consensus with the cluster's other members.
struct ItemConsensus {
  Matrix sums;
  Matrix pairs;
};

// `labels` are from 1 to `cluster_count`. Above the limit each pair is weighted by the
// number of resamples that held it.
ItemConsensus compute_item_consensus(const Assignments& assignments, std::size_t k_index,
                                     const int* labels, std::size_t cluster_count);

}  // namespace steady::resample
