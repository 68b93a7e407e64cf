#include "density/cluster_selection.h"

#include <algorithm>

#include "support/constants.h"

namespace steady {

namespace {

using Clusters = std::vector<CondensedCluster>;

// By cluster: whether its descendants are selected in its place.
std::vector<bool> compare_stabilities(const Clusters& clusters, double epsilon) {
  std::vector<double> best_stabilities(clusters.size());
  std::vector<bool> prefers_children(clusters.size());
  for (std::size_t id = clusters.size(); id-- > 0;) {
    const CondensedCluster& cluster = clusters[id];
    best_stabilities[id] = cluster.stability;
    if (!cluster.has_children()) continue;
    const double child_stability =
        best_stabilities[cluster.left] + best_stabilities[cluster.left + 1];
    if (cluster.stability >= child_stability) continue;
    best_stabilities[id] = child_stability;
    prefers_children[id] = cluster.death >= epsilon;
  }
  return prefers_children;
}

void label_clusters(Clusters& clusters, const std::vector<bool>& prefers_children) {
  int label_count = 0;
  for (Indices stack{0}; !stack.empty();) {
    CondensedCluster& cluster = clusters[stack.back()];
    const bool is_selected = !prefers_children[stack.back()];
    stack.pop_back();
    if (is_selected) {
      cluster.label = cluster.size > 0 ? ++label_count : 0;
    } else if (cluster.has_children()) {
      stack.insert(stack.end(), {cluster.left + 1, cluster.left});
    }
  }
}

// A point that leaves its last cluster above `max_radius` is noise.
std::vector<int> label_points(const CondensedTree& tree, double max_radius) {
  std::vector<int> inherited_labels(tree.clusters.size());
  for (std::size_t id = 0; id < inherited_labels.size(); ++id) {
    const CondensedCluster& cluster = tree.clusters[id];
    inherited_labels[id] = std::max(cluster.label, inherited_labels[cluster.parent]);
  }
  std::vector<int> labels(tree.exit_radii.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (tree.exit_radii[i] > max_radius) continue;
    labels[i] = inherited_labels[tree.last_clusters[i]];
  }
  return labels;
}

// Equal points merge at one height, so only the order of tied merges can separate them.
// Each follows the first of its copies that is in a cluster. Returns whether any moved.
bool reunite_equal_points(CondensedTree& tree, const Indices& first_equal,
                          const std::vector<int>& labels) {
  Indices representatives = first_equal;
  for (std::size_t i = labels.size(); i-- > 0;) {
    if (labels[i] != 0) representatives[first_equal[i]] = i;
  }
  bool has_moved = false;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::size_t representative = representatives[first_equal[i]];
    if (labels[i] == labels[representative]) continue;
    tree.last_clusters[i] = tree.last_clusters[representative];
    tree.exit_radii[i] = tree.exit_radii[representative];
    has_moved = true;
  }
  return has_moved;
}

void recount_sizes(CondensedTree& tree) {
  for (CondensedCluster& cluster : tree.clusters) cluster.size = 0;
  for (const std::size_t id : tree.last_clusters) ++tree.clusters[id].size;
  for (std::size_t id = tree.clusters.size(); id-- > 1;) {
    tree.clusters[tree.clusters[id].parent].size += tree.clusters[id].size;
  }
}

}  // namespace

std::vector<int> select_clusters(CondensedTree& tree, const Indices& first_equal,
                                 ExtractionOptions options) {
  CondensedCluster& root = tree.clusters.front();
  // As a candidate, the root exists from an infinite radius.
  if (options.allow_single_cluster) {
    root.stability += static_cast<double>(root.size) / root.birth;
  }
  std::vector<bool> prefers_children =
      compare_stabilities(tree.clusters, options.epsilon);
  if (!options.allow_single_cluster) prefers_children.front() = true;
  // The root contains every outlier, so a positive epsilon bounds it as it does DBSCAN.
  double max_radius = kInfinity;
  if (!prefers_children.front() && options.epsilon > 0) {
    max_radius = std::max(options.epsilon, root.death);
  }

  label_clusters(tree.clusters, prefers_children);
  std::vector<int> labels = label_points(tree, max_radius);
  if (!reunite_equal_points(tree, first_equal, labels)) return labels;
  recount_sizes(tree);
  label_clusters(tree.clusters, prefers_children);
  return label_points(tree, max_radius);
}

}  // namespace steady
