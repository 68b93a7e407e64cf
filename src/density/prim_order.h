#pragma once

#include <vector>

#include "distance/distances.h"
#include "support/matrix.h"
#include "tree/spanning_tree.h"

namespace steady {

// Points that each represent one or more equal rows.
struct RowGroups {
  Indices first_rows;  // by point
  Indices next_rows;   // by row: the next equal row, or 0 after the last
  // By point: also the length of an edge between two of its rows.
  std::vector<double> core_distances;
};

// The spanning tree that Prim's algorithm grows from row 0, taking the lowest row on a
// tie. The edges are in the order reached, and each runs from its new row to the first
// row that was at that distance from it.
//
// `edges`, between points, must contain every edge of every minimum spanning tree.
std::vector<Edge> build_prim_tree(std::vector<PositionEdge> edges,
                                  const RowGroups& groups);

// The same tree from all `distances`, each raised to the `core_distances` of its rows. It
// reads each distance once and stores none, however many tie.
std::vector<Edge> build_prim_tree(const Distances& distances,
                                  const std::vector<double>& core_distances);

}  // namespace steady
