#include "graph/neighbours.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "distance/computed.h"
#include "graph/approximate_neighbours.h"
#include "graph/exact_neighbours.h"
#include "support/equal_rows.h"

namespace steady::graph {

namespace {

// Below this many features the k-d tree is faster than the approximate search.
constexpr std::size_t kMinApproximateFeatureCount = 10;

bool is_finite(MatrixView x) {
  return std::all_of(x.data, x.data + x.row_count * x.col_count,
                     [](double value) { return std::isfinite(value); });
}

// Between unit vectors a similarity metric is half the squared Euclidean distance.
Matrix make_unit_vectors(MatrixView x, Metric metric) {
  const ComputedDistances distances(x, metric);
  Matrix vectors(x.row_count, x.col_count);
  for (std::size_t col = 0; col < x.col_count; ++col) {
    for (std::size_t row = 0; row < x.row_count; ++row) {
      vectors(row, col) = distances.get_points()(row, col);
    }
  }
  return vectors;
}

Neighbours find_euclidean_neighbours(MatrixView x, std::size_t neighbour_count,
                                     bool require_exact) {
  NodeMap nodes(find_first_equal_rows(x));
  Matrix distinct;
  if (nodes.get_node_count() < x.row_count) {
    distinct = select_rows(x, nodes.first_rows);
    x = distinct.get_view();
  }
  neighbour_count = std::min(neighbour_count, x.row_count - 1);
  const bool is_exact = require_exact || x.row_count <= kMaxExactNodeCount ||
                        x.col_count < kMinApproximateFeatureCount;
  return {std::move(nodes),
          is_exact ? find_exact_neighbours(*make_kd_search(x), neighbour_count)
                   : find_approximate_neighbours(x, neighbour_count),
          is_exact};
}

NeighbourTable search_all_pairs(const Distances& distances, std::size_t neighbour_count) {
  return find_exact_neighbours(*make_tile_search(distances),
                               std::min(neighbour_count, distances.size() - 1));
}

NodeIndex count_votes(const NeighbourTable& table, std::size_t query,
                      const NodeLabels& labels, std::vector<double>& votes) {
  const NodeIndex* const first = table.get_indices(query);
  const NodeIndex* const last =
      std::find(first, first + table.get_neighbour_count(), NeighbourTable::kEmptySlot);
  if (first == last) return NeighbourTable::kEmptySlot;
  NodeIndex winner = labels[*first];
  const double* distance = table.get_distances(query);
  if (*distance == 0) return winner;
  for (const NodeIndex row : Span<NodeIndex>{first, last}) {
    votes[labels[row]] += 1 / *distance++;
    if (votes[labels[row]] > votes[winner]) winner = labels[row];
  }
  for (const NodeIndex row : Span<NodeIndex>{first, last}) votes[labels[row]] = 0;
  return winner;
}

}  // namespace

NodeMap::NodeMap(const Indices& first_equal_rows)
    : row_nodes(first_equal_rows.begin(), first_equal_rows.end()),
      first_rows(list_distinct_rows(first_equal_rows)) {
  compact_labels(row_nodes);
}

std::vector<double> NodeMap::compute_loop_strengths() const {
  std::vector<double> strengths(get_node_count());
  for (std::size_t row = 0; row < get_row_count(); ++row) {
    const NodeIndex node = row_nodes[row];
    if (first_rows[node] != row) strengths[node] += 2 * get_repeat_weight();
  }
  return strengths;
}

NodeLabels NodeMap::label_rows(const NodeLabels& node_labels) const {
  NodeLabels labels = compose_labels(node_labels, row_nodes);
  Indices sizes(compact_labels(labels));
  for (const NodeIndex label : labels) ++sizes[label];
  Indices order = make_index_sequence(sizes.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
  NodeLabels ranks(order.size());
  for (NodeIndex rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return compose_labels(ranks, std::move(labels));
}

Neighbours find_neighbours(MatrixView x, Metric metric, std::size_t neighbour_count,
                           bool require_exact) {
  if (metric.kind == MetricKind::kEuclidean && is_finite(x)) {
    return find_euclidean_neighbours(x, neighbour_count, require_exact);
  }
  if (metric.is_similarity() && is_finite(x)) {
    const Matrix vectors = make_unit_vectors(x, metric);
    if (is_finite(vectors.get_view())) {
      Neighbours neighbours =
          find_euclidean_neighbours(vectors.get_view(), neighbour_count, require_exact);
      neighbours.table.convert_distances([](double chord) { return chord * chord / 2; });
      return neighbours;
    }
  }
  return find_neighbours(ComputedDistances(x, metric), neighbour_count);
}

Neighbours find_neighbours(const Distances& distances, std::size_t neighbour_count) {
  NeighbourTable table = search_all_pairs(distances, neighbour_count);
  // Ties go to the lower index, so a repeated row's first neighbour is its first copy.
  Indices first_copies = make_index_sequence(distances.size());
  for (std::size_t row = 1; row < first_copies.size(); ++row) {
    const NodeIndex nearest = table.get_indices(row)[0];
    if (table.get_distances(row)[0] == 0 && nearest < row) {
      first_copies[row] = first_copies[nearest];
    }
  }
  NodeMap nodes(first_copies);
  if (nodes.get_node_count() < distances.size()) {
    table = search_all_pairs(*distances.make_subset(nodes.first_rows), neighbour_count);
  }
  return {std::move(nodes), std::move(table), true};
}

Neighbours truncate_neighbours(const Neighbours& neighbours,
                               std::size_t neighbour_count) {
  const NeighbourTable& source = neighbours.table;
  NeighbourTable table(source.get_row_count(),
                       std::min(neighbour_count, source.get_neighbour_count()));
  for (std::size_t node = 0; node < table.get_row_count(); ++node) {
    std::copy_n(source.get_indices(node), table.get_neighbour_count(),
                table.get_indices(node));
    std::copy_n(source.get_distances(node), table.get_neighbour_count(),
                table.get_distances(node));
  }
  return {neighbours.nodes, std::move(table), neighbours.is_exact};
}

NodeLabels vote_labels(const NeighbourTable& table, const NodeLabels& labels) {
  std::vector<double> votes(*std::max_element(labels.begin(), labels.end()) + 1);
  NodeLabels predictions(table.get_row_count());
  for (std::size_t query = 0; query < table.get_row_count(); ++query) {
    predictions[query] = count_votes(table, query, labels, votes);
  }
  return predictions;
}

double estimate_search_memory(std::size_t row_count, std::size_t feature_count,
                              std::size_t neighbour_count) {
  // The calibration of the approximate search holds two indices of the data at once, each
  // with a double and a float copy.
  const std::size_t index_bytes = 2 * feature_count * (sizeof(double) + sizeof(float));
  const std::size_t list_bytes = neighbour_count * (sizeof(NodeIndex) + sizeof(double));
  return static_cast<double>(row_count) * static_cast<double>(index_bytes + list_bytes);
}

}  // namespace steady::graph
