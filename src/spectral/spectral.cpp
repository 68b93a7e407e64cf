#include "spectral/spectral.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "kmeans/kmeans.h"
#include "support/disjoint_sets.h"
#include "tree/spanning_tree.h"

namespace steady::spectral {

namespace {

using graph::NodeIndex;
using graph::NodeLabels;

kmeans::KmeansOptions make_kmeans_options(std::size_t start_count) {
  kmeans::KmeansOptions options;
  options.init = kmeans::Init::kPlusPlus;
  options.start_count = start_count;
  return options;
}

// Single linkage is the limit of spectral clustering as the affinities between components
// tend to zero.
NodeLabels join_components(const Embedding& embedding, std::size_t k,
                           const Distances& row_distances) {
  const auto distances = row_distances.make_subset(embedding.nodes.first_rows);
  std::vector<Edge> edges = find_all_spanning_edges(
      *make_tile_search(*distances), std::vector<double>(distances->size()));
  std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
    return std::tie(a.length, a.from, a.to) < std::tie(b.length, b.from, b.to);
  });
  NodeLabels labels = embedding.components.labels;
  std::size_t group_count = embedding.components.group_count;
  DisjointSets groups(group_count);
  for (const Edge& edge : edges) {
    if (group_count > k && groups.unite(labels[edge.from], labels[edge.to]))
      --group_count;
  }
  for (NodeIndex& label : labels) label = static_cast<NodeIndex>(groups.find_root(label));
  return labels;
}

}  // namespace

kmeans::StartDraws draw_starts(Random& random, std::size_t row_count, std::size_t k,
                               std::size_t start_count) {
  if (k > row_count) return {k, 0, {}, {}};
  return kmeans::StartSampler(make_index_sequence(row_count))
      .draw_starts(random, k, make_kmeans_options(start_count));
}

Matrix normalise_embedding(const Embedding& embedding, std::size_t k) {
  const MatrixView vectors = embedding.vectors.get_view();
  const NodeLabels& row_nodes = embedding.nodes.row_nodes;
  Matrix result(row_nodes.size(), k);
  for (std::size_t row = 0; row < row_nodes.size(); ++row) {
    const NodeIndex node = row_nodes[row];
    double square_sum = 0;
    for (std::size_t col = 0; col < k; ++col) {
      square_sum += vectors(node, col) * vectors(node, col);
    }
    const double factor = 1 / std::sqrt(square_sum);
    for (std::size_t col = 0; col < k; ++col)
      result(row, col) = factor * vectors(node, col);
  }
  return result;
}

NodeLabels cluster_embedding(const Embedding& embedding, const kmeans::StartDraws& draws,
                             const DistancesFactory& make_distances) {
  const std::size_t k = draws.cluster_count;
  const graph::NodeMap& nodes = embedding.nodes;
  const std::size_t component_count = embedding.components.group_count;
  graph::check_cluster_count(k, nodes.get_node_count(),
                             k == 1 || make_distances ? 1 : component_count);
  if (k == 1) return NodeLabels(nodes.get_row_count());
  if (k == component_count) return nodes.label_rows(embedding.components.labels);
  if (k < component_count) {
    return nodes.label_rows(join_components(embedding, k, *make_distances()));
  }
  const Matrix points = normalise_embedding(embedding, k);
  const kmeans::KmeansFit fit =
      kmeans::fit_best_start(kmeans::KmeansData(points.get_view()), draws,
                             make_kmeans_options(draws.start_count));
  NodeLabels node_labels(nodes.get_node_count());
  for (std::size_t node = 0; node < node_labels.size(); ++node) {
    node_labels[node] = static_cast<NodeIndex>(fit.labels[nodes.first_rows[node]]);
  }
  return nodes.label_rows(node_labels);
}

}  // namespace steady::spectral
