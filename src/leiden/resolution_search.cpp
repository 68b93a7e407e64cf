#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "leiden/leiden.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady::leiden {

namespace {

using graph::Graph;
using graph::NodeIndex;
using graph::NodeLabels;

// Bisection ends when the ends of the bracket are within this ratio.
constexpr double kMinBracketRatio = 1.05;
// Until a bracket is found, each step changes the resolution by a factor in this range.
constexpr double kMinStepRatio = 2;
constexpr double kMaxStepRatio = 16;

// The adjacent pair that merges first as the resolution falls: that with the highest
// ratio of observed to expected weight.
std::pair<NodeIndex, NodeIndex> find_closest_pair(const Graph& graph) {
  std::pair<NodeIndex, NodeIndex> closest;
  double highest_ratio = -1;
  for (NodeIndex node = 0; node < graph.get_node_count(); ++node) {
    for (const graph::Arc arc : graph.get_arcs(node)) {
      const double ratio =
          arc.weight / (graph.get_strength(node) * graph.get_strength(arc.target));
      const std::pair<NodeIndex, NodeIndex> pair(node, arc.target);
      if (ratio > highest_ratio || (ratio == highest_ratio && pair < closest)) {
        highest_ratio = ratio;
        closest = pair;
      }
    }
  }
  return closest;
}

Communities merge_communities(const Graph& graph, Communities communities,
                              std::size_t k) {
  Graph contracted =
      contract_graph(graph, communities.labels, communities.community_count);
  while (communities.community_count > k) {
    check_interrupt();
    const auto [first, second] = find_closest_pair(contracted);
    NodeLabels merged(contracted.get_node_count());
    std::iota(merged.begin(), merged.end(), 0);
    merged[second] = first;
    communities.community_count = graph::compact_labels(merged);
    communities.labels = graph::compose_labels(merged, std::move(communities.labels));
    contracted = contract_graph(contracted, merged, communities.community_count);
  }
  communities.quality =
      compute_modularity(graph, communities.labels, communities.resolution);
  return communities;
}

}  // namespace

Communities find_k_communities(const Graph& graph, std::size_t k, std::size_t start_count,
                               Seed seed) {
  graph::NodePartition components = find_components(graph);
  graph::check_cluster_count(k, graph.get_node_count(), components.group_count);
  if (k == components.group_count) return {std::move(components.labels), k, 0, 1};

  double lower = 0;
  double upper = kInfinity;
  Communities finer;
  for (double resolution = 1; upper > lower * kMinBracketRatio;) {
    Communities result = find_communities(graph, {resolution, start_count}, seed);
    if (result.community_count == k) return result;
    // The count grows about as the square root of the resolution.
    const double step =
        std::pow(static_cast<double>(k) / static_cast<double>(result.community_count), 2);
    if (result.community_count < k) {
      lower = resolution;
      resolution *= std::clamp(step, kMinStepRatio, kMaxStepRatio);
    } else {
      upper = resolution;
      resolution /= std::clamp(1 / step, kMinStepRatio, kMaxStepRatio);
      finer = std::move(result);
    }
    if (lower > 0 && upper < kInfinity) resolution = std::sqrt(lower * upper);
  }
  return merge_communities(graph, std::move(finer), k);
}

}  // namespace steady::leiden
