#include "distance/nearest_prototypes.h"

#include <algorithm>

#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

// std::min() and std::max() return their first argument unless the comparison holds, so a
// NaN changes nothing.
void update_nearest(const Tile& tile, NearestPrototypes& nearest) {
  std::size_t* const nearest_indices = &nearest.nearest_indices[tile.cols.begin];
  double* const best = &nearest.distances[tile.cols.begin];
  double* const second = &nearest.second_distances[tile.cols.begin];
  for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
    const double* const row = tile.get_row(i);
    for (std::size_t j = 0; j < tile.cols.size(); ++j) {
      nearest_indices[j] += (i - nearest_indices[j]) * (row[j] < best[j]);
      second[j] = std::min(second[j], std::max(row[j], best[j]));
      best[j] = std::min(best[j], row[j]);
    }
  }
}

}  // namespace

NearestPrototypes find_nearest_prototypes(const Distances& distances, std::size_t count) {
  const std::size_t n = distances.size();
  NearestPrototypes nearest{Indices(n), std::vector<double>(n, kInfinity),
                            std::vector<double>(n, kInfinity)};
  std::vector<Tile> tiles(get_worker_count());
  parallel_ranges(n, Tile::kCols, [&](Range cols, std::size_t worker) {
    Tile& tile = tiles[worker];
    tile.cols = cols;
    for (std::size_t row = 0; row < count; row += Tile::kRows) {
      if (row > 0) check_interrupt();
      tile.rows = {row, std::min(count, row + Tile::kRows)};
      distances.fill(tile);
      update_nearest(tile, nearest);
    }
  });
  return nearest;
}

}  // namespace steady
