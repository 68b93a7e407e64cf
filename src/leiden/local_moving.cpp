#include "leiden/local_moving.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/constants.h"
#include "support/parallel.h"

namespace steady::leiden {

namespace {

using graph::Arc;
using graph::NodeIndex;
using Accumulator = graph::WeightAccumulator<double>;

// A move must gain this share of the node's strength. It exceeds the rounding of
// single-precision weights, so moves cannot cycle.
constexpr double kMinRelativeGain = 1e-6;
constexpr std::size_t kInterruptCheckInterval = 1024;

struct Move {
  NodeIndex target;
  double gain;
};

// The best of `current` and the accumulated labels. `penalty` is the expected weight
// between the node and a unit of `strengths`.
Move choose_move(Move current, const Accumulator& weights,
                 const std::vector<double>& strengths, double penalty) {
  Move best = current;
  for (const NodeIndex label : weights.get_keys()) {
    const double gain = weights.get_sum(label) - penalty * strengths[label];
    if (gain > best.gain || (gain == best.gain && label < best.target))
      best = {label, gain};
  }
  return best;
}

class NodeMover {
 public:
  NodeMover(const Graph& graph, double resolution, NodeLabels& communities)
      : graph_(graph),
        penalty_factor_(resolution / graph.get_total_strength()),
        communities_(communities),
        strengths_(graph.get_node_count()),
        sizes_(graph.get_node_count()),
        weights_(graph.get_node_count()) {
    for (NodeIndex node = 0; node < graph.get_node_count(); ++node) {
      strengths_[communities[node]] += graph.get_strength(node);
      ++sizes_[communities[node]];
    }
    for (NodeIndex label = 0; label < graph.get_node_count(); ++label) {
      if (sizes_[label] == 0) unused_labels_.push_back(label);
    }
  }

  // Returns the increase in modularity, which is 0 if the node stays.
  double move_node(NodeIndex node) {
    const NodeIndex source = communities_[node];
    const NodeIndex* const communities = communities_.data();
    // Most arcs stay in the community; a register keeps their sum off the memory path.
    double internal_weight = 0;
    weights_.accumulate([&](const auto& add) {
      for (const Arc arc : graph_.get_arcs(node)) {
        const NodeIndex label = communities[arc.target];
        if (label == source) {
          internal_weight += arc.weight;
        } else {
          add(label, arc.weight);
        }
      }
    });
    const double strength = graph_.get_strength(node);
    const double penalty = penalty_factor_ * strength;
    const double threshold = internal_weight - penalty * (strengths_[source] - strength) +
                             kMinRelativeGain * strength;
    Move best = choose_move({source, threshold}, weights_, strengths_, penalty);
    if (best.gain < 0 && sizes_[source] > 1) {
      best.target = unused_labels_.back();
      best.gain = 0;
      unused_labels_.pop_back();
    }
    if (best.target == source) return 0;
    communities_[node] = best.target;
    strengths_[source] -= strength;
    strengths_[best.target] += strength;
    ++sizes_[best.target];
    if (--sizes_[source] == 0) unused_labels_.push_back(source);
    return 2 * (best.gain - threshold + kMinRelativeGain * strength) /
           graph_.get_total_strength();
  }

 private:
  const Graph& graph_;
  double penalty_factor_;
  NodeLabels& communities_;
  std::vector<double> strengths_;
  std::vector<NodeIndex> sizes_;
  NodeLabels unused_labels_;
  Accumulator weights_;
};

// Marks the nodes that may gain from following one of `moved_nodes`. After many moves
// that is almost every node.
void activate_neighbours(const Graph& graph, const NodeLabels& communities,
                         const NodeLabels& moved_nodes,
                         std::vector<std::uint8_t>& is_active) {
  const bool activates_all = 4 * moved_nodes.size() > graph.get_node_count();
  std::fill(is_active.begin(), is_active.end(), static_cast<std::uint8_t>(activates_all));
  if (activates_all) return;
  const NodeIndex* const labels = communities.data();
  std::uint8_t* const flags = is_active.data();
  for (const NodeIndex node : moved_nodes) {
    const NodeIndex label = labels[node];
    for (const Arc arc : graph.get_arcs(node)) {
      flags[arc.target] |= static_cast<std::uint8_t>(labels[arc.target] != label);
    }
  }
}

}  // namespace

void move_nodes(const Graph& graph, double resolution, const NodeLabels& order,
                double min_round_gain, NodeLabels& communities) {
  NodeMover mover(graph, resolution, communities);
  std::vector<std::uint8_t> is_active(graph.get_node_count(), 1);
  NodeLabels moved_nodes;
  std::size_t visit_count = 0;
  for (;;) {
    double round_gain = 0;
    moved_nodes.clear();
    for (std::size_t i = 0; i < order.size(); ++i) {
      const NodeIndex node = order[i];
      if (is_active[node] == 0) continue;
      if (i + 1 < order.size()) graph.prefetch_arcs(order[i + 1]);
      if (++visit_count % kInterruptCheckInterval == 0) check_interrupt();
      const double gain = mover.move_node(node);
      if (gain > 0) moved_nodes.push_back(node);
      round_gain += gain;
    }
    if (round_gain <= min_round_gain) return;
    activate_neighbours(graph, communities, moved_nodes, is_active);
  }
}

graph::NodePartition refine_communities(const Graph& graph, double resolution,
                                        const NodeLabels& order,
                                        const graph::NodePartition& communities) {
  const std::size_t node_count = graph.get_node_count();
  const NodeIndex* const labels = communities.labels.data();
  const graph::Buckets<NodeIndex> members(communities.group_count, [&](const auto& emit) {
    for (const NodeIndex node : order) emit(labels[node], node);
  });
  // A part is labelled by the node that started it. A worker sees the nodes of other
  // communities as one more part, which is too strong to join.
  const auto outside = static_cast<NodeIndex>(node_count);
  std::vector<double> strengths(node_count + 1, kInfinity);
  for (NodeIndex node = 0; node < node_count; ++node) {
    strengths[node] = graph.get_strength(node);
  }
  NodeLabels parts(node_count);
  std::vector<std::uint8_t> has_members(node_count);
  std::vector<Accumulator> accumulators(get_worker_count(), Accumulator(node_count + 1));
  std::vector<NodeLabels> worker_parts(get_worker_count(),
                                       NodeLabels(node_count, outside));
  const double penalty_factor = resolution / graph.get_total_strength();

  // A task writes the shared entries of its own community only.
  parallel_for(communities.group_count, [&](std::size_t community, std::size_t worker) {
    Accumulator& weights = accumulators[worker];
    NodeIndex* const visible_parts = worker_parts[worker].data();
    const graph::Span<NodeIndex> nodes = members.get_members(community);
    for (const NodeIndex node : nodes) visible_parts[node] = node;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if ((i + 1) % kInterruptCheckInterval == 0) check_interrupt();
      if (i + 1 < nodes.size()) graph.prefetch_arcs(nodes.first[i + 1]);
      const NodeIndex node = nodes.first[i];
      if (has_members[node] != 0) continue;
      weights.accumulate([&](const auto& add) {
        for (const Arc arc : graph.get_arcs(node))
          add(visible_parts[arc.target], arc.weight);
      });
      const NodeIndex target =
          choose_move({node, 0}, weights, strengths, penalty_factor * strengths[node])
              .target;
      if (target == node) continue;
      visible_parts[node] = target;
      strengths[target] += strengths[node];
      has_members[target] = 1;
    }
    for (const NodeIndex node : nodes)
      parts[node] = std::exchange(visible_parts[node], outside);
  });
  const std::size_t part_count = graph::compact_labels(parts);
  return {std::move(parts), part_count};
}

}  // namespace steady::leiden
