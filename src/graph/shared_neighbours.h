// The shared-nearest-neighbour graph with Jaccard weights. A node's neighbourhood is the
// node and its nearest neighbours; an edge's weight is the size of the intersection of
// two neighbourhoods over the size of their union.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "graph/graph.h"
#include "graph/neighbours.h"

namespace steady::graph {

enum class EdgeRule {
  // kShared up to kMaxExactNodeCount nodes and kMaxSharedPairCount, and else kNearest.
  kAuto,
  // Every pair with overlapping neighbourhoods (Xu and Su 2015), as in bluster: several
  // hundred edges a node.
  kShared,
  // Only the pairs in which one is a neighbour of the other (Levine et al. 2015).
  kNearest
};

// "auto", "shared" or "nearest".
EdgeRule parse_edge_rule(const std::string& name);

// The limit of kAuto on the sum of squared in-degrees. In high dimensions a few hubs are
// in most lists, and the kShared graph is almost complete.
constexpr double kMaxSharedPairCount = 2e8;

// kShared or kNearest.
EdgeRule resolve_edge_rule(const NeighbourTable& table, EdgeRule rule);

// An upper bound on the edges between nodes under `rule`, which is not kAuto.
double bound_edge_count(const NeighbourTable& table, EdgeRule rule);

Graph build_jaccard_graph(const Neighbours& neighbours, EdgeRule rule = EdgeRule::kAuto);

// The edges of that graph between rows, in double precision. Each repeated row has one
// edge, to its first copy.
class JaccardEdgeList {
 public:
  JaccardEdgeList(const Neighbours& neighbours, EdgeRule rule);

  std::size_t get_edge_count() const { return offsets_.back(); }

  // Writes get_edge_count() edges with from < to, ordered by `to`. Rows are numbered from
  // `first_row`.
  void write_edges(int first_row, int* from, int* to, double* weights) const;

 private:
  const Neighbours& neighbours_;
  EdgeRule rule_;
  Indices offsets_;  // by row
};

// The bytes of a graph under `rule`, for typical hubness.
double estimate_graph_memory(std::size_t row_count, std::size_t neighbour_count,
                             EdgeRule rule);

}  // namespace steady::graph
