#include "distance/distances.h"

#include <optional>
#include <vector>

#include "support/huge_pages.h"
#include "support/parallel.h"

namespace steady {

void for_each_tile(const Distances& distances, Pairs pairs,
                   const std::function<void(const Tile&, std::size_t)>& visit,
                   std::size_t strip_rows) {
  const std::size_t n = distances.size();
  std::vector<std::optional<Tile>> tiles(get_worker_count());
  Progress progress("Distances", pairs == Pairs::kAll ? n * n : count_pairs(n + 1));
  parallel_ranges(n, strip_rows, [&](Range rows, std::size_t worker) {
    Tile& tile = tiles[worker] ? *tiles[worker] : tiles[worker].emplace();
    tile.rows = rows;
    tile.pairs = pairs;
    for (std::size_t col = pairs == Pairs::kAll ? 0 : rows.begin; col < n;
         col += Tile::kCols) {
      check_interrupt();
      tile.cols = {col, std::min(n, col + Tile::kCols)};
      distances.fill(tile);
      visit(tile, worker);
      progress.advance(rows.size() * tile.cols.size());
    }
  });
}

void write_condensed(const Distances& distances, double* condensed) {
  const std::size_t n = distances.size();
  prefer_huge_pages(condensed, count_pairs(n) * sizeof(double));
  const auto write = [&](const Tile& tile, std::size_t) {
    for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
      const Range cols = tile.get_valid_cols(i);
      if (cols.size() == 0) continue;
      std::copy_n(tile.get_valid_cells(i), cols.size(),
                  condensed + get_condensed_index(n, i, cols.begin));
    }
  };
  // For a small input, full-height strips would assign most of the pairs to one thread.
  const bool is_small = n > Tile::kRows / 2 && n <= Tile::kCols;
  for_each_tile(distances, Pairs::kUpper, write,
                is_small ? Tile::kRows / 4 : Tile::kRows);
}

}  // namespace steady
