#include "leiden/leiden.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <utility>

#include "leiden/local_moving.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady::leiden {

namespace {

using graph::NodeIndex;

// Iterations end with the first one that adds less than this to the modularity.
constexpr double kMinImprovement = 1e-4;

NodeLabels make_singletons(std::size_t node_count) {
  NodeLabels labels(node_count);
  std::iota(labels.begin(), labels.end(), 0);
  return labels;
}

// std::shuffle() differs between standard libraries; the engine's output does not.
NodeLabels shuffle_nodes(std::size_t node_count, std::mt19937_64& engine) {
  NodeLabels order = make_singletons(node_count);
  for (std::size_t i = node_count; i > 1; --i)
    std::swap(order[i - 1], order[engine() % i]);
  return order;
}

// One iteration from the partition `initial`. It ends on a contracted graph whose nodes
// are the communities, and a node is always a connected set.
Communities run_iteration(const Graph& base, double resolution, NodeLabels initial,
                          double min_base_round_gain, std::mt19937_64& engine) {
  std::optional<Graph> contracted;
  NodeLabels base_nodes = make_singletons(base.get_node_count());
  graph::NodePartition communities{std::move(initial), 0};
  for (;;) {
    const Graph& graph = contracted ? *contracted : base;
    const std::size_t node_count = graph.get_node_count();
    const NodeLabels order = shuffle_nodes(node_count, engine);
    move_nodes(graph, resolution, order,
               contracted ? kMinImprovement / 10 : min_base_round_gain,
               communities.labels);
    communities.group_count = graph::compact_labels(communities.labels);
    const graph::NodePartition parts =
        refine_communities(graph, resolution, order, communities);
    if (parts.group_count == node_count) {
      return {std::move(base_nodes), node_count, resolution,
              graph::compute_modularity(graph, parts.labels, resolution)};
    }
    NodeLabels part_communities(parts.group_count);
    for (NodeIndex node = 0; node < node_count; ++node) {
      part_communities[parts.labels[node]] = communities.labels[node];
    }
    communities.labels = std::move(part_communities);
    base_nodes = graph::compose_labels(parts.labels, std::move(base_nodes));
    contracted = graph::contract_graph(graph, parts.labels, parts.group_count);
  }
}

Communities run_start(const Graph& graph, double resolution, Seed seed) {
  std::mt19937_64 engine(seed);
  // From singletons, communities grow by a little in each round on the base graph. The
  // contracted graphs make the same progress at a small part of the cost.
  Communities best = run_iteration(
      graph, resolution, make_singletons(graph.get_node_count()), kInfinity, engine);
  for (;;) {
    Communities next =
        run_iteration(graph, resolution, best.labels, kMinImprovement, engine);
    if (next.quality - best.quality < kMinImprovement) return next;
    best = std::move(next);
  }
}

// The local optima of a small graph differ most, and its runs cost least.
std::size_t choose_start_count(const Graph& graph) {
  constexpr std::size_t kArcBudget = std::size_t{1} << 21;
  constexpr std::size_t kMaxStartCount = 4;
  return std::clamp<std::size_t>(kArcBudget / (graph.get_arc_count() + 1), 1,
                                 kMaxStartCount);
}

}  // namespace

Seed draw_seed(Random& random) {
  constexpr std::size_t kSeedCount = std::size_t{1} << 30;
  return random.draw_index(kSeedCount);
}

Communities find_communities(const Graph& graph, const LeidenOptions& options,
                             Seed seed) {
  if (graph.get_arc_count() == 0) {
    const NodeLabels labels = make_singletons(graph.get_node_count());
    return {labels, labels.size(), options.resolution,
            graph::compute_modularity(graph, labels, options.resolution)};
  }
  std::vector<Communities> starts(options.start_count > 0 ? options.start_count
                                                          : choose_start_count(graph));
  parallel_for(starts.size(), [&](std::size_t start, std::size_t) {
    starts[start] = run_start(graph, options.resolution, seed + (Seed{start} << 32U));
  });
  return std::move(*std::max_element(
      starts.begin(), starts.end(),
      [](const Communities& a, const Communities& b) { return a.quality < b.quality; }));
}

std::vector<Communities> sweep_resolutions(const Graph& graph,
                                           const std::vector<double>& resolutions,
                                           std::size_t start_count, Seed seed) {
  std::vector<Communities> results(resolutions.size());
  Progress progress("Communities", resolutions.size());
  parallel_for(resolutions.size(), [&](std::size_t i, std::size_t) {
    results[i] = find_communities(graph, {resolutions[i], start_count}, seed);
    progress.advance();
  });
  return results;
}

}  // namespace steady::leiden
