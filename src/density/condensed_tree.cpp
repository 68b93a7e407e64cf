#include "density/condensed_tree.h"

#include <algorithm>

namespace steady {

namespace {

// The points that pass to a cluster's children contribute until its death.
void add_child_stabilities(std::vector<CondensedCluster>& clusters) {
  for (CondensedCluster& cluster : clusters) {
    if (!cluster.has_children()) continue;
    const auto point_count = static_cast<double>(clusters[cluster.left].size +
                                                 clusters[cluster.left + 1].size);
    cluster.stability += point_count / cluster.death - point_count / cluster.birth;
  }
}

}  // namespace

CondensedTree condense_tree(const Dendrogram& tree, std::size_t min_size,
                            double min_radius) {
  const std::size_t n = tree.get_leaf_count();
  const std::vector<Range> spans = compute_node_spans(tree);
  const double root_radius = std::max(tree.merges.back().height, min_radius);
  std::vector<CondensedCluster> clusters{{0, 0, n, root_radius, root_radius}};
  Indices node_clusters(2 * n - 1);
  std::vector<double> exit_radii(n);
  for (std::size_t step = n - 1; step-- > 0;) {
    const Merge& merge = tree.merges[step];
    const double radius = std::max(merge.height, min_radius);
    const std::size_t id = node_clusters[n + step];
    // The paper removes a small branch at once. In the dbscan package its points remain
    // until they separate from each other, or until the cluster splits.
    if (!clusters[id].has_children()) clusters[id].death = radius;
    const bool is_split =
        std::min(spans[merge.left].size(), spans[merge.right].size()) >= min_size;
    if (is_split) clusters[id].left = clusters.size();
    for (const std::size_t node : {merge.left, merge.right}) {
      node_clusters[node] = is_split ? clusters.size() : id;
      if (is_split) clusters.push_back({id, 0, spans[node].size(), radius, radius});
      if (node >= n) continue;
      exit_radii[node] = clusters[id].death;
      clusters[id].stability += 1 / exit_radii[node] - 1 / clusters[id].birth;
    }
  }
  add_child_stabilities(clusters);
  node_clusters.resize(n);
  return {std::move(clusters), std::move(node_clusters), std::move(exit_radii)};
}

std::vector<double> compute_outlier_scores(const CondensedTree& tree) {
  std::vector<double> min_radii(tree.clusters.size());
  for (std::size_t id = min_radii.size(); id-- > 0;) {
    const CondensedCluster& cluster = tree.clusters[id];
    min_radii[id] = cluster.has_children()
                        ? std::min(min_radii[cluster.left], min_radii[cluster.left + 1])
                        : cluster.death;
  }
  std::vector<double> scores(tree.exit_radii.size());
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i] = 1 - min_radii[tree.last_clusters[i]] / tree.exit_radii[i];
  }
  return scores;
}

}  // namespace steady
