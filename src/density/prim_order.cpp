#include "density/prim_order.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <tuple>

#include "density/bucket_queue.h"
#include "distance/undefined.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady {

namespace {

// The links of point i have the indices from starts[i] up to starts[i + 1].
struct AdjacencyLists {
  AdjacencyLists(const std::vector<PositionEdge>& edges, std::size_t point_count)
      : starts(point_count + 1), points(2 * edges.size()), lengths(2 * edges.size()) {
    for (const PositionEdge& edge : edges) {
      ++starts[edge.from];
      ++starts[edge.to];
      if (edge.length > 0)
        min_positive_length = std::min(min_positive_length, edge.length);
      max_length = std::max(max_length, edge.length);
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (i % 65536 == 0) check_interrupt();
      add_link(edges[i].from, edges[i].to, edges[i].length);
      add_link(edges[i].to, edges[i].from, edges[i].length);
    }
  }

  void prefetch_links(std::size_t point) const {
    __builtin_prefetch(points.data() + starts[point]);
    __builtin_prefetch(lengths.data() + starts[point]);
  }

  void add_link(std::uint32_t from, std::uint32_t to, double length) {
    const std::size_t index = --starts[from];
    points[index] = to;
    lengths[index] = length;
  }

  Indices starts;
  Buffer<std::uint32_t> points;
  Buffer<double> lengths;
  double min_positive_length = kInfinity;
  double max_length = 0;
};

struct FrontierEntry {
  double length;
  std::uint32_t row;
  std::uint32_t point;
  std::uint32_t parent;  // a row

  bool operator>(const FrontierEntry& other) const {
    return std::tie(length, row) > std::tie(other.length, other.row);
  }
};

}  // namespace

std::vector<Edge> build_prim_tree(std::vector<PositionEdge> edges,
                                  const RowGroups& groups) {
  constexpr double kReached = -kInfinity;
  const AdjacencyLists graph(edges, groups.first_rows.size());
  edges = std::vector<PositionEdge>();

  std::vector<double> min_lengths(groups.first_rows.size(), kInfinity);
  BucketQueue<FrontierEntry> frontier(graph.min_positive_length, graph.max_length);
  const auto push = [&](double length, std::size_t row, std::size_t point,
                        std::uint32_t parent) {
    frontier.push({length, static_cast<std::uint32_t>(row),
                   static_cast<std::uint32_t>(point), parent});
  };
  const Indices& first_rows = groups.first_rows;
  const bool has_equal_rows = first_rows.size() < groups.next_rows.size();
  push(-kInfinity, 0,
       std::find(first_rows.begin(), first_rows.end(), 0) - first_rows.begin(), 0);
  std::vector<Edge> tree;
  tree.reserve(groups.next_rows.size());
  while (!frontier.empty()) {
    const FrontierEntry entry = frontier.pop();
    if (!frontier.empty()) graph.prefetch_links(frontier.get_top().point);
    if (entry.row == first_rows[entry.point]) {
      if (min_lengths[entry.point] == kReached) continue;
      min_lengths[entry.point] = kReached;
      for (std::size_t index = graph.starts[entry.point];
           index < graph.starts[entry.point + 1]; ++index) {
        const std::size_t point = graph.points[index];
        if (graph.lengths[index] >= min_lengths[point]) continue;
        min_lengths[point] = graph.lengths[index];
        graph.prefetch_links(point);
        push(graph.lengths[index], first_rows[point], point, entry.row);
      }
    }
    if (has_equal_rows && groups.next_rows[entry.row] != 0) {
      const double core_distance = groups.core_distances[entry.point];
      push(core_distance, groups.next_rows[entry.row], entry.point,
           entry.length == core_distance ? entry.parent : entry.row);
    }
    if (entry.row == 0) continue;
    tree.push_back({entry.row, entry.parent, entry.length});
    if (tree.size() % 4096 == 0) check_interrupt();
  }
  return tree;
}

std::vector<Edge> build_prim_tree(const Distances& distances,
                                  const std::vector<double>& core_distances) {
  const std::size_t n = distances.size();
  // The row last reached, and then those outside the tree in order.
  Indices rows = make_index_sequence(n);
  std::vector<double> min_lengths(n, kInfinity);
  Indices parents(n);
  std::vector<Edge> tree;
  Tile tile;
  tile.rows = {0, 1};
  tile.pairs = Pairs::kUpper;
  Progress progress("Spanning tree", count_pairs(n));
  while (rows.size() > 1) {
    check_interrupt();
    const std::size_t last = rows.front();
    const std::unique_ptr<Distances> remaining = distances.make_subset(rows);
    std::size_t nearest = 1;
    double min_length = kInfinity;
    for (std::size_t col = 0; col < rows.size(); col += Tile::kCols) {
      tile.cols = {col, std::min(rows.size(), col + Tile::kCols)};
      remaining->fill(tile);
      for (std::size_t index = tile.get_valid_cols(0).begin; index < tile.cols.end;
           ++index) {
        if (std::isnan(tile(0, index))) throw_undefined_distance();
        const std::size_t row = rows[index];
        const double length =
            std::max({tile(0, index), core_distances[last], core_distances[row]});
        if (length < min_lengths[row]) {
          min_lengths[row] = length;
          parents[row] = last;
        }
        if (min_lengths[row] < min_length) {
          min_length = min_lengths[row];
          nearest = index;
        }
      }
    }
    tree.push_back({rows[nearest], parents[rows[nearest]], min_length});
    rows.front() = rows[nearest];
    rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(nearest));
    progress.advance(rows.size());
  }
  return tree;
}

}  // namespace steady
