// Mutual reachability distances tie even where the data has no ties, and the order of
// tied merges changes the clusters. The dbscan package gets its order from Prim's
// algorithm on the full matrix; here it usually runs on only the edges that it could
// select.
#include "density/reachability_tree.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "density/prim_order.h"
#include "distance/neighbour_distances.h"
#include "support/equal_rows.h"

namespace steady {

namespace {

std::vector<double> copy_last_column(const Matrix& matrix) {
  const double* const column = matrix.get_view().get_column(matrix.get_col_count() - 1);
  return {column, column + matrix.get_row_count()};
}

RowGroups group_rows(const Indices& first_equal,
                     const std::vector<double>& core_distances) {
  RowGroups groups{list_distinct_rows(first_equal), Indices(first_equal.size()), {}};
  for (std::size_t row = first_equal.size(); row-- > 0;) {
    if (first_equal[row] == row) continue;
    groups.next_rows[row] = std::exchange(groups.next_rows[first_equal[row]], row);
  }
  groups.core_distances.reserve(groups.first_rows.size());
  for (const std::size_t row : groups.first_rows) {
    groups.core_distances.push_back(core_distances[row]);
  }
  return groups;
}

// `search` is over the first row of each group. Prim's algorithm moves between near
// points, so it runs with the groups in the order of the search.
std::vector<Edge> build_tree_by_search(std::unique_ptr<NeighbourSearch> search,
                                       RowGroups groups) {
  std::vector<PositionEdge> edges =
      find_all_spanning_position_edges(*search, groups.core_distances);
  Indices first_rows(groups.first_rows.size());
  std::vector<double> core_distances(first_rows.size());
  const Indices& order = search->get_layout().get_order();
  for (std::size_t position = 0; position < first_rows.size(); ++position) {
    first_rows[position] = groups.first_rows[order[position]];
    core_distances[position] = groups.core_distances[order[position]];
  }
  groups.first_rows = std::move(first_rows);
  groups.core_distances = std::move(core_distances);
  search.reset();
  return build_prim_tree(std::move(edges), groups);
}

// Rows with equal core distances may all tie, and a search stores every tied edge.
bool may_have_many_ties(std::vector<double> core_distances) {
  constexpr std::size_t kMaxPairsPerRow = 32;
  std::sort(core_distances.begin(), core_distances.end());
  std::size_t pair_count = 0;
  for (std::size_t i = 1, first = 0; i < core_distances.size(); ++i) {
    if (core_distances[i] != core_distances[first]) first = i;
    pair_count += i - first;
  }
  return pair_count > kMaxPairsPerRow * core_distances.size();
}

// Rows count as equal if their distance is 0 and they have the same core distance.
Indices find_coincident_rows(const Distances& distances, const double* nearest_distances,
                             const std::vector<double>& core_distances) {
  Indices first_equal = make_index_sequence(distances.size());
  Indices rows;
  for (const std::size_t row : first_equal) {
    if (nearest_distances[row] <= 0 && core_distances[row] > 0) rows.push_back(row);
  }
  if (rows.empty()) return first_equal;
  const auto record_matches = [&](const Tile& tile, std::size_t) {
    for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
      for (std::size_t j = tile.cols.begin; j < std::min(i, tile.cols.end); ++j) {
        if (tile(i, j) > 0 || core_distances[rows[i]] != core_distances[rows[j]])
          continue;
        first_equal[rows[i]] = std::min(first_equal[rows[i]], rows[j]);
      }
    }
  };
  for_each_tile(*distances.make_subset(rows), Pairs::kAll, record_matches);
  for (const std::size_t row : rows) first_equal[row] = first_equal[first_equal[row]];
  return first_equal;
}

ReachabilityTree build_from_coordinates(MatrixView x, std::size_t min_points) {
  std::unique_ptr<NeighbourSearch> search = make_kd_search(x);
  ReachabilityTree tree;
  tree.core_distances =
      copy_last_column(compute_neighbour_distances(*search, {min_points - 1}));
  // Equal rows all tie with each other, so each set of them is searched as one point.
  tree.first_equal = find_first_equal_rows(x);
  RowGroups groups = group_rows(tree.first_equal, tree.core_distances);
  if (groups.first_rows.size() < x.row_count) {
    search = make_kd_search(select_rows(x, groups.first_rows).get_view());
  }
  tree.edges = build_tree_by_search(std::move(search), std::move(groups));
  return tree;
}

ReachabilityTree build_from_distances(const Distances& distances,
                                      std::size_t min_points) {
  std::unique_ptr<NeighbourSearch> search = make_tile_search(distances);
  const Matrix neighbour_distances = compute_neighbour_distances(
      *search, min_points > 2 ? Indices{1, min_points - 1} : Indices{1});
  ReachabilityTree tree;
  tree.core_distances = copy_last_column(neighbour_distances);
  tree.first_equal = find_coincident_rows(distances, neighbour_distances.get_view().data,
                                          tree.core_distances);
  tree.edges =
      may_have_many_ties(tree.core_distances)
          ? build_prim_tree(distances, tree.core_distances)
          : build_tree_by_search(
                std::move(search),
                group_rows(make_index_sequence(distances.size()), tree.core_distances));
  return tree;
}

}  // namespace

ReachabilityTree build_reachability_tree(const PointSet& points, std::size_t min_points) {
  if (!points.has_coordinates()) {
    return build_from_distances(points.get_distances(), min_points);
  }
  ReachabilityTree tree = build_from_coordinates(points.get_coordinates(), min_points);
  for (Edge& edge : tree.edges) edge.length = points.to_metric_distance(edge.length);
  for (double& distance : tree.core_distances) {
    distance = points.to_metric_distance(distance);
  }
  return tree;
}

}  // namespace steady
