// The distances from a few points, such as centroids, to many others.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "distance/computed.h"
#include "support/parallel.h"

namespace steady {

// Calls visit(i, cols, distances) with the distances from point i of `from` to the points
// `cols` of `to`. Ranges of `cols` run in parallel, each with increasing i.
template <typename Visit>
void for_each_cross_row(const ComputedDistances& from, const ComputedDistances& to,
                        const Visit& visit) {
  std::vector<Tile> tiles(get_worker_count());
  parallel_ranges(to.size(), Tile::kCols, [&](Range cols, std::size_t worker) {
    Tile& tile = tiles[worker];
    tile.cols = cols;
    for (std::size_t first = 0; first < from.size(); first += Tile::kRows) {
      tile.rows = {first, std::min(from.size(), first + Tile::kRows)};
      from.fill_against(to, tile);
      for (std::size_t i = first; i < tile.rows.end; ++i) visit(i, cols, tile.get_row(i));
    }
  });
}

}  // namespace steady
