#include "tree/dendrogram.h"

#include <algorithm>

#include "support/disjoint_sets.h"

namespace steady {

Dendrogram build_dendrogram(const std::vector<Edge>& edges, MergeOrder merge_order) {
  const std::size_t n = edges.size() + 1;
  DisjointSets clusters(n);
  Indices root_nodes = make_index_sequence(n);
  Dendrogram tree;
  tree.merges.reserve(edges.size());
  for (const Edge& edge : edges) {
    const std::size_t from_root = clusters.find_root(edge.from);
    const std::size_t to_root = clusters.find_root(edge.to);
    const std::size_t a = root_nodes[from_root];
    const std::size_t b = root_nodes[to_root];
    clusters.unite(from_root, to_root);
    root_nodes[std::min(from_root, to_root)] = n + tree.merges.size();
    const bool in_order = a < b || merge_order == MergeOrder::kAsGiven;
    tree.merges.push_back({in_order ? a : b, in_order ? b : a, edge.length});
  }
  return tree;
}

std::vector<Range> compute_node_spans(const Dendrogram& tree) {
  const std::size_t n = tree.get_leaf_count();
  std::vector<Range> spans(2 * n - 1, Range{0, 1});
  for (std::size_t step = 0; step + 1 < n; ++step) {
    const Merge& merge = tree.merges[step];
    spans[n + step].end = spans[merge.left].size() + spans[merge.right].size();
  }
  for (std::size_t step = n - 1; step-- > 0;) {
    const Merge& merge = tree.merges[step];
    const Range parent_span = spans[n + step];
    const std::size_t middle = parent_span.begin + spans[merge.left].size();
    spans[merge.left] = {parent_span.begin, middle};
    spans[merge.right] = {middle, parent_span.end};
  }
  return spans;
}

Indices compute_leaf_order(const Dendrogram& tree) {
  const std::vector<Range> spans = compute_node_spans(tree);
  Indices order(tree.get_leaf_count());
  for (std::size_t point = 0; point < order.size(); ++point) {
    order[spans[point].begin] = point;
  }
  return order;
}

std::vector<int> cut_tree(const Dendrogram& tree, std::size_t k) {
  const std::size_t n = tree.get_leaf_count();
  Indices ancestors = make_index_sequence(2 * n - k);
  for (std::size_t step = n - k; step-- > 0;) {
    const Merge& merge = tree.merges[step];
    ancestors[merge.left] = ancestors[merge.right] = ancestors[n + step];
  }
  std::vector<int> ancestor_labels(ancestors.size());
  std::vector<int> labels(n);
  int count = 0;
  for (std::size_t point = 0; point < n; ++point) {
    int& label = ancestor_labels[ancestors[point]];
    if (label == 0) label = ++count;
    labels[point] = label;
  }
  return labels;
}

}  // namespace steady
