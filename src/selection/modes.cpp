#include "selection/modes.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "support/disjoint_sets.h"

namespace steady::selection {

namespace {

using graph::NeighbourTable;

// The drop in log density from a mode to its saddle, in standard errors. The highest peak
// and the lowest saddle of a uniform strip each lie about 3 from the mean.
constexpr double kMinPersistence = 6;

// The maximum likelihood estimate of Levina and Bickel (2004), pooled over the nodes.
double estimate_intrinsic_dimension(const NeighbourTable& table) {
  const std::size_t inner_count = table.get_neighbour_count() - 1;
  double log_ratio_sum = 0;
  for (std::size_t node = 0; node < table.get_row_count(); ++node) {
    for (std::size_t rank = 0; rank < inner_count; ++rank) {
      log_ratio_sum += std::log(table.get_radius(node) / table.get_distances(node)[rank]);
    }
  }
  return static_cast<double>(table.get_row_count() * inner_count) / log_ratio_sum;
}

// Up to an additive constant, and in units of its standard error.
std::vector<double> estimate_log_densities(const NeighbourTable& table) {
  const std::size_t neighbour_count = table.get_neighbour_count();
  const double factor = estimate_intrinsic_dimension(table) *
                        std::sqrt(static_cast<double>(neighbour_count));
  std::vector<double> log_densities(table.get_row_count());
  for (std::size_t node = 0; node < log_densities.size(); ++node) {
    const double* const distances = table.get_distances(node);
    double distance_sum = 0;
    for (std::size_t rank = 0; rank < neighbour_count; ++rank) {
      distance_sum += distances[rank];
    }
    log_densities[node] = -factor * std::log(distance_sum);
  }
  return log_densities;
}

// Union-find over the nodes' ranks by decreasing density, so that a root is a mode.
class Basins {
 public:
  explicit Basins(const Indices& order)
      : ranks_(order.size()), sizes_(order.size(), 1), sets_(order.size()) {
    for (std::size_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
  }

  std::size_t get_rank(std::size_t node) const { return ranks_[node]; }
  std::size_t find_mode_rank(std::size_t node) { return sets_.find_root(ranks_[node]); }
  std::size_t get_size(std::size_t node) { return sizes_[find_mode_rank(node)]; }

  void merge(std::size_t first, std::size_t second) {
    const std::size_t size = get_size(first) + get_size(second);
    if (sets_.unite(ranks_[first], ranks_[second])) sizes_[find_mode_rank(first)] = size;
  }

 private:
  Indices ranks_;
  Indices sizes_;
  DisjointSets sets_;
};

bool is_neighbour(const NeighbourTable& table, std::size_t node, std::size_t other) {
  const graph::NodeIndex* const first = table.get_indices(node);
  const graph::NodeIndex* const last = first + table.get_neighbour_count();
  return std::find(first, last, other) != last;
}

}  // namespace

RowLabels find_density_modes(const graph::Neighbours& neighbours, std::size_t min_size) {
  const NeighbourTable& table = neighbours.table;
  const std::size_t neighbour_count = table.get_neighbour_count();
  RowLabels labels(neighbours.nodes.get_row_count(), 1);
  if (neighbour_count < 2) return labels;

  const std::vector<double> log_densities = estimate_log_densities(table);
  Indices order = make_index_sequence(table.get_row_count());
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return log_densities[a] > log_densities[b];
  });
  Basins basins(order);
  for (const std::size_t node : order) {
    for (std::size_t rank = 0; rank < neighbour_count; ++rank) {
      const std::size_t other = table.get_indices(node)[rank];
      if (basins.get_rank(other) > basins.get_rank(node)) continue;
      const std::size_t lower_mode =
          order[std::max(basins.find_mode_rank(node), basins.find_mode_rank(other))];
      // An edge that is not mutual can span a gap, so it is no saddle.
      const bool is_saddle = is_neighbour(table, other, node);
      const double persistence = log_densities[lower_mode] - log_densities[node];
      if (lower_mode == node || (is_saddle && persistence < kMinPersistence)) {
        basins.merge(node, other);
      }
    }
  }
  for (std::size_t rank = 0; rank < neighbour_count; ++rank) {
    for (const std::size_t node : order) {
      if (basins.get_size(node) < min_size) {
        basins.merge(node, table.get_indices(node)[rank]);
      }
    }
  }
  for (std::size_t row = 0; row < labels.size(); ++row) {
    labels[row] =
        static_cast<int>(basins.find_mode_rank(neighbours.nodes.row_nodes[row]));
  }
  canonicalise_labels(labels);
  return labels;
}

}  // namespace steady::selection
