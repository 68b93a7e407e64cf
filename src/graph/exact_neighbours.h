// Exact k-nearest-neighbour lists, as reductions over the neighbour search.
#pragma once

#include <cstddef>

#include "distance/neighbour_search.h"
#include "graph/neighbour_table.h"

namespace steady::graph {

// The `neighbour_count` nearest other points of each point. `neighbour_count` must be
// below the number of points. Throws if a distance is undefined.
NeighbourTable find_exact_neighbours(const NeighbourSearch& search,
                                     std::size_t neighbour_count);

// The nearest rows of `x` to each row of `queries`, by Euclidean distance.
// `neighbour_count` must be from 1 to x.row_count.
NeighbourTable find_query_neighbours(MatrixView x, MatrixView queries,
                                     std::size_t neighbour_count);

// The same for any metric, by comparing all pairs: the first `point_count` points of
// `distances` are searched, and the rest are the queries. Undefined distances leave empty
// slots.
NeighbourTable find_query_neighbours(const Distances& distances, std::size_t point_count,
                                     std::size_t neighbour_count);

// Offers the keys of `matches` to `table`, and shrinks the radii of `query`.
// `query_points` and `matched_points` map the positions of the two blocks to indices.
void insert_matches(const Matches& matches, const std::size_t* query_points,
                    const std::size_t* matched_points, bool excludes_self, Query& query,
                    NeighbourTable& table);

}  // namespace steady::graph
