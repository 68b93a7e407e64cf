#include "graph/graph.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "support/error.h"
#include "support/parallel.h"

namespace steady::graph {

namespace {

// A contracted graph has few nodes, each of which is much work.
std::size_t choose_grain(std::size_t node_count) {
  return std::min<std::size_t>(1 + node_count / 64, 256);
}

}  // namespace

Arc* ArcArena::allocate(std::size_t arc_count) {
  constexpr std::size_t kMinPageSize = std::size_t{1} << 10;
  constexpr std::size_t kMaxPageSize = std::size_t{1} << 21;
  if (pages_.empty() || used_count_ + arc_count > pages_.back().size()) {
    const std::size_t page_size =
        pages_.empty() ? kMinPageSize : 4 * pages_.back().size();
    pages_.emplace_back(std::max(std::min(page_size, kMaxPageSize), arc_count));
    used_count_ = 0;
  }
  used_count_ += arc_count;
  return pages_.back().data() + (used_count_ - arc_count);
}

Graph::Graph(const std::vector<double>& loop_strengths, const ListArcs& list_arcs,
             ArcArena filled_arena)
    : arenas_(get_worker_count()),
      arcs_(loop_strengths.size()),
      strengths_(loop_strengths.size()) {
  const auto build_lists = [&](Range nodes, std::size_t worker) {
    for (std::size_t node = nodes.begin; node < nodes.end; ++node) {
      arcs_[node] = list_arcs(static_cast<NodeIndex>(node), worker, arenas_[worker]);
      double strength = 0;
      for (const Arc arc : arcs_[node]) strength += arc.weight;
      strengths_[node] = strength;
    }
  };
  parallel_ranges(get_node_count(), choose_grain(get_node_count()), build_lists);
  arenas_.push_back(std::move(filled_arena));
  loop_strengths_ = loop_strengths;
  for (std::size_t node = 0; node < get_node_count(); ++node) {
    strengths_[node] += loop_strengths_[node];
    total_strength_ += strengths_[node];
    arc_count_ += arcs_[node].size();
  }
}

Graph build_graph(const EdgeListView& edges, const NodeLabels& row_nodes,
                  std::size_t node_count) {
  const auto for_each_edge = [&](const auto& visit) {
    constexpr std::size_t kInterruptCheckInterval = std::size_t{1} << 20;
    for (std::size_t edge = 0; edge < edges.edge_count; ++edge) {
      if (edge % kInterruptCheckInterval == 0) check_interrupt();
      if (static_cast<float>(edges.weights[edge]) == 0) continue;
      visit(row_nodes[edges.from[edge] - edges.first_row],
            row_nodes[edges.to[edge] - edges.first_row], edges.weights[edge]);
    }
  };
  std::vector<double> loop_strengths(node_count);
  Indices degrees(node_count);
  for_each_edge([&](NodeIndex from, NodeIndex to, double weight) {
    if (from == to) {
      loop_strengths[from] += 2 * weight;
    } else {
      ++degrees[from];
      ++degrees[to];
    }
  });
  ArcArena arena;
  std::vector<Arc*> list_ends(node_count);
  for (std::size_t node = 0; node < node_count; ++node) {
    list_ends[node] = arena.allocate(degrees[node]);
  }
  for_each_edge([&](NodeIndex from, NodeIndex to, double weight) {
    if (from == to) return;
    *list_ends[from]++ = {to, static_cast<float>(weight)};
    *list_ends[to]++ = {from, static_cast<float>(weight)};
  });
  const auto list_arcs = [&](NodeIndex node, std::size_t, ArcArena&) {
    return Span<Arc>{list_ends[node] - degrees[node], list_ends[node]};
  };
  return {loop_strengths, list_arcs, std::move(arena)};
}

Graph contract_graph(const Graph& graph, const NodeLabels& labels,
                     std::size_t label_count) {
  const LabelGroups groups(labels, label_count);
  std::vector<WeightAccumulator<double>> accumulators(
      get_worker_count(), WeightAccumulator<double>(label_count));
  std::vector<double> loop_strengths(label_count);
  const auto list_arcs = [&](NodeIndex group, std::size_t worker, ArcArena& arena) {
    WeightAccumulator<double>& weights = accumulators[worker];
    double loop_strength = 0;
    weights.accumulate([&](const auto& add) {
      const Span<NodeIndex> members = groups.get_members(group);
      for (const NodeIndex& node : members) {
        if (&node + 1 < members.end()) graph.prefetch_arcs((&node)[1]);
        loop_strength += graph.get_loop_strength(node);
        for (const Arc arc : graph.get_arcs(node)) add(labels[arc.target], arc.weight);
      }
    });
    loop_strengths[group] = loop_strength + weights.get_sum(group);
    Arc* const first = arena.allocate(weights.get_keys().size());
    Arc* last = first;
    for (const NodeIndex target : weights.get_keys()) {
      if (target != group)
        *last++ = {target, static_cast<float>(weights.get_sum(target))};
    }
    return Span<Arc>{first, last};
  };
  return {loop_strengths, list_arcs};
}

NodePartition find_components(const Graph& graph) {
  constexpr NodeIndex kUnvisited = ~NodeIndex{0};
  NodePartition components{NodeLabels(graph.get_node_count(), kUnvisited), 0};
  NodeLabels stack;
  for (NodeIndex root = 0; root < graph.get_node_count(); ++root) {
    if (components.labels[root] != kUnvisited) continue;
    const auto label = static_cast<NodeIndex>(components.group_count++);
    components.labels[root] = label;
    stack.push_back(root);
    while (!stack.empty()) {
      const NodeIndex node = stack.back();
      stack.pop_back();
      for (const Arc arc : graph.get_arcs(node)) {
        if (components.labels[arc.target] != kUnvisited) continue;
        components.labels[arc.target] = label;
        stack.push_back(arc.target);
      }
    }
  }
  return components;
}

void check_cluster_count(std::size_t k, std::size_t node_count,
                         std::size_t component_count) {
  const std::string prefix = "`k` is " + std::to_string(k) + ", but ";
  if (k > node_count) {
    throw Error("too_many_clusters", prefix + "the number of distinct rows is " +
                                         std::to_string(node_count) + ".");
  }
  if (k < component_count) {
    throw Error("disconnected",
                prefix + "the neighbour graph has " + std::to_string(component_count) +
                    " connected components. Increase `k` or `neighbours`.");
  }
}

double compute_modularity(const Graph& graph, const NodeLabels& labels,
                          double resolution) {
  const double total_strength = graph.get_total_strength();
  if (total_strength == 0) return 0;
  constexpr std::size_t kGrain = 1024;
  std::vector<double> cuts(divide_up(graph.get_node_count(), kGrain));
  parallel_ranges(graph.get_node_count(), kGrain, [&](Range nodes, std::size_t) {
    double cut = 0;
    for (std::size_t node = nodes.begin; node < nodes.end; ++node) {
      for (const Arc arc : graph.get_arcs(node)) {
        if (labels[arc.target] != labels[node]) cut += arc.weight;
      }
    }
    cuts[nodes.begin / kGrain] = cut;
  });
  std::vector<double> shares(graph.get_node_count());
  for (std::size_t node = 0; node < graph.get_node_count(); ++node) {
    shares[labels[node]] += graph.get_strength(node) / total_strength;
  }
  return 1 - std::accumulate(cuts.begin(), cuts.end(), 0.0) / total_strength -
         resolution *
             std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0);
}

}  // namespace steady::graph
