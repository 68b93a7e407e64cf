// A weighted undirected graph as adjacency lists, which threads build without a counting
// pass.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "graph/groups.h"
#include "support/buffer.h"

namespace steady::graph {

// One direction of an edge. Single precision halves the memory traffic of a pass; sums of
// weights are doubles.
struct Arc {
  NodeIndex target;
  float weight;
};

// A sparse accumulator: sums of positive weights by key, cleared in time proportional to
// the number of keys used.
template <typename Weight>
class WeightAccumulator {
 public:
  explicit WeightAccumulator(std::size_t key_count)
      : sums_(key_count), keys_(key_count + 1) {}

  // enumerate(add) calls add(key, weight) for each term. Earlier sums are discarded.
  template <typename Enumerate>
  void accumulate(const Enumerate& enumerate) {
    Weight* const sums = sums_.data();
    NodeIndex* const keys = keys_.data();
    for (const NodeIndex key : get_keys()) sums[key] = 0;
    std::size_t used_count = 0;
    enumerate([&](NodeIndex key, Weight weight) {
      const Weight sum = sums[key];
      keys[used_count] = key;
      used_count += static_cast<std::size_t>(!(sum > 0));
      sums[key] = sum + weight;
    });
    used_count_ = used_count;
  }

  Span<NodeIndex> get_keys() const { return {keys_.data(), keys_.data() + used_count_}; }
  Weight get_sum(NodeIndex key) const { return sums_[key]; }

 private:
  std::vector<Weight> sums_;
  std::vector<NodeIndex> keys_;
  std::size_t used_count_ = 0;
};

// A bump allocator for the adjacency lists that one thread writes.
class ArcArena {
 public:
  // Uninitialised storage that lives as long as the arena.
  Arc* allocate(std::size_t arc_count);

 private:
  std::vector<Buffer<Arc>> pages_;
  std::size_t used_count_ = 0;
};

class Graph {
 public:
  // Returns the arcs of `node`, allocated from `arena`: positive weights, no self-loop,
  // and the reverse of each in its target's list. `worker` is below get_worker_count().
  using ListArcs =
      std::function<Span<Arc>(NodeIndex node, std::size_t worker, ArcArena& arena)>;

  // `loop_strengths` has, for each node, twice the weight of its self-loop. It is read
  // after the last call of `list_arcs`, which may therefore fill it. `filled_arena` owns
  // any lists that were written beforehand.
  Graph(const std::vector<double>& loop_strengths, const ListArcs& list_arcs,
        ArcArena filled_arena = {});

  std::size_t get_node_count() const { return arcs_.size(); }
  std::size_t get_arc_count() const { return arc_count_; }
  Span<Arc> get_arcs(std::size_t node) const { return arcs_[node]; }
  // For passes that visit the nodes out of order, to call a node ahead.
  void prefetch_arcs(std::size_t node) const {
    constexpr std::size_t kArcsPerLine = kCacheLine / sizeof(Arc);
    const std::size_t count = std::min(arcs_[node].size(), 16 * kArcsPerLine);
    for (std::size_t i = 0; i < count; i += kArcsPerLine) {
      __builtin_prefetch(arcs_[node].first + i);
    }
  }
  double get_loop_strength(std::size_t node) const { return loop_strengths_[node]; }
  // The weighted degree, with the self-loop.
  double get_strength(std::size_t node) const { return strengths_[node]; }
  double get_total_strength() const { return total_strength_; }

 private:
  std::vector<ArcArena> arenas_;
  std::vector<Span<Arc>> arcs_;
  std::vector<double> loop_strengths_;
  std::vector<double> strengths_;
  std::size_t arc_count_ = 0;
  double total_strength_ = 0;
};

// Borrowed edges, each listed once, between rows numbered from `first_row`.
struct EdgeListView {
  const int* from;
  const int* to;
  const double* weights;  // finite and not negative
  std::size_t edge_count;
  int first_row;
};

// The graph on `node_count` nodes in which row i is node row_nodes[i].
Graph build_graph(const EdgeListView& edges, const NodeLabels& row_nodes,
                  std::size_t node_count);

// The quotient graph, with one node for each label.
Graph contract_graph(const Graph& graph, const NodeLabels& labels,
                     std::size_t label_count);

// Labels from 0 in order of first appearance.
struct NodePartition {
  NodeLabels labels;
  std::size_t group_count = 0;
};

NodePartition find_components(const Graph& graph);

// Throws unless `k` is from `component_count` to `node_count`.
void check_cluster_count(std::size_t k, std::size_t node_count,
                         std::size_t component_count);

// Newman and Girvan's modularity with Reichardt and Bornholdt's `resolution`. It is 0 for
// a graph without edges. `labels` are below graph.get_node_count().
double compute_modularity(const Graph& graph, const NodeLabels& labels,
                          double resolution = 1);

}  // namespace steady::graph
