// Dendrograms and their traversals. All are iterative, because the depth can equal the
// leaf count.
#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"
#include "tree/spanning_tree.h"

namespace steady {

// Of n points, node i < n is point i and node n + s is the result of merge s.
struct Merge {
  std::size_t left;  // the lower node index, except under MergeOrder::kAsGiven
  std::size_t right;
  double height;
};

struct Dendrogram {
  std::vector<Merge> merges;

  std::size_t get_leaf_count() const { return merges.size() + 1; }
};

// The left child of a merge: the lower node index, or the cluster of `Edge::from`.
enum class MergeOrder { kLowerFirst, kAsGiven };

// Makes one merge of each edge of a spanning tree, in the order given.
Dendrogram build_dendrogram(const std::vector<Edge>& edges,
                            MergeOrder sides = MergeOrder::kLowerFirst);

// The range of each node's leaves in the leaf order.
std::vector<Range> compute_node_spans(const Dendrogram& tree);

// The points from left to right.
Indices compute_leaf_order(const Dendrogram& tree);

// Undoes the last k - 1 merges. Clusters are numbered from 1 in order of first
// appearance.
std::vector<int> cut_tree(const Dendrogram& tree, std::size_t k);

}  // namespace steady
