// Minimum spanning trees without a matrix of distances.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "distance/neighbour_search.h"
#include "support/matrix.h"

namespace steady {

struct Edge {
  std::size_t from;
  std::size_t to;
  double length;
};

// An edge between two positions of a NeighbourSearch.
struct PositionEdge {
  std::uint32_t from;
  std::uint32_t to;
  double length;
};

inline PositionEdge make_position_edge(std::size_t from, std::size_t to, double length) {
  return {static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to), length};
}

// A stable sort.
void sort_by_length(std::vector<Edge>& edges);

// The Euclidean tree of the rows of finite `x`, sorted by length, with `from` < `to`.
// Ties go to the lowest point indices.
std::vector<Edge> build_minimum_spanning_tree(MatrixView x);

// The union of all minimum spanning trees, unordered and possibly with duplicates. The
// length of edge (i, j) is max(distance, floors[i], floors[j]). Throws on an undefined
// distance.
std::vector<Edge> find_all_spanning_edges(const NeighbourSearch& search,
                                          const std::vector<double>& floors);

// find_all_spanning_edges() between positions, which keeps near points close in memory.
// `floors` is still indexed by point.
std::vector<PositionEdge> find_all_spanning_position_edges(
    const NeighbourSearch& search, const std::vector<double>& floors);

}  // namespace steady
