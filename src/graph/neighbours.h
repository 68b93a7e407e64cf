// The neighbour lists under every graph method:
//
//   const Neighbours neighbours = find_neighbours(x, {}, 20);
//   const Graph graph = build_jaccard_graph(neighbours);       // shared_neighbours.h
//   const NodeLabels row_labels = neighbours.nodes.label_rows(node_labels);
#pragma once

#include <cstddef>
#include <vector>

#include "distance/distances.h"
#include "distance/metric.h"
#include "graph/groups.h"
#include "graph/neighbour_table.h"

namespace steady::graph {

// Up to this many distinct rows the search is exact.
constexpr std::size_t kMaxExactNodeCount = 50000;

// Rows at distance 0 from each other share one node. Otherwise copies would fill each
// other's lists, and a graph of tied data would have a component for each distinct row.
struct NodeMap {
  NodeMap() = default;
  // `first_equal_rows` has, for each row, the first row that equals it.
  explicit NodeMap(const Indices& first_equal_rows);

  std::size_t get_row_count() const { return row_nodes.size(); }
  std::size_t get_node_count() const { return first_rows.size(); }

  // The weight of the edge that joins a repeated row to its first copy: the reciprocal of
  // the mean multiplicity, so that only a row's multiplicity relative to the others'
  // counts.
  double get_repeat_weight() const {
    return static_cast<double>(get_node_count()) / static_cast<double>(get_row_count());
  }

  // The strength that those edges add to each node, as a self-loop.
  std::vector<double> compute_loop_strengths() const;

  // The label of each row, renumbered by decreasing cluster size and then by first row.
  NodeLabels label_rows(const NodeLabels& node_labels) const;

  NodeLabels row_nodes;
  Indices first_rows;  // by node, increasing
};

struct Neighbours {
  NodeMap nodes;
  NeighbourTable table;  // between nodes; a node is not in its own list
  bool is_exact = true;
};

// `neighbour_count` is at least 1, and is capped at the node count less 1. Euclidean and
// similarity metrics on finite data use the k-d search, or above kMaxExactNodeCount nodes
// the approximate search, unless `require_exact` is set. Other metrics compare all pairs.
Neighbours find_neighbours(MatrixView x, Metric metric, std::size_t neighbour_count,
                           bool require_exact = false);
Neighbours find_neighbours(const Distances& distances, std::size_t neighbour_count);

// The first `neighbour_count` entries of each list, so that one search serves two
// methods.
Neighbours truncate_neighbours(const Neighbours& neighbours, std::size_t neighbour_count);

// For each row of `table`, the label that wins the vote of its neighbours, weighted by
// inverse distance, so that a query at distance 0 from a row gets that row's label. A row
// with no neighbour gets NeighbourTable::kEmptySlot.
NodeLabels vote_labels(const NeighbourTable& table, const NodeLabels& labels);

// The peak bytes of find_neighbours().
double estimate_search_memory(std::size_t row_count, std::size_t feature_count,
                              std::size_t neighbour_count);

}  // namespace steady::graph
