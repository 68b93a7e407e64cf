#include "distance/nearest_rows.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "distance/computed.h"
#include "distance/kd_search.h"
#include "support/equal_rows.h"
#include "support/parallel.h"

namespace steady {

namespace {

void update_nearest(Neighbour& best, std::size_t row, double square) {
  const double distance = std::sqrt(square);
  if (std::tie(distance, row) < std::tie(best.distance, best.row)) best = {row, distance};
}

void search_exhaustively(MatrixView x, MatrixView queries, double radius,
                         std::vector<Neighbour>& result) {
  const ComputedDistances rows(queries, {MetricKind::kSquaredEuclidean});
  const ComputedDistances cols(x, {MetricKind::kSquaredEuclidean});
  std::vector<Tile> tiles(get_worker_count());
  parallel_ranges(queries.row_count, Tile::kRows / 2,
                  [&](Range range, std::size_t worker) {
                    Tile& tile = tiles[worker];
                    tile.rows = range;
                    for (std::size_t col = 0; col < x.row_count; col += Tile::kCols) {
                      tile.cols = {col, std::min(x.row_count, col + Tile::kCols)};
                      rows.fill_against(cols, tile);
                      for (std::size_t i = range.begin; i < range.end; ++i) {
                        for (std::size_t j = col; j < tile.cols.end; ++j) {
                          if (tile(i, j) <= radius * radius)
                            update_nearest(result[i], j, tile(i, j));
                        }
                      }
                    }
                  });
}

void search_kd_tree(MatrixView x, MatrixView queries, double radius,
                    std::vector<Neighbour>& result) {
  // The search visits all tied rows, so duplicate rows are excluded.
  const Indices distinct = list_distinct_rows(find_first_equal_rows(x));
  const KdSearch tree(
      distinct.size() == x.row_count ? x : select_rows(x, distinct).get_view());
  const KdPoints source(queries);
  const BlockLayout& layout = source.order.layout;
  tree.for_each_block("Nearest neighbours", layout, [&](std::size_t block) {
    const std::size_t* const points = &layout.get_order()[layout.get_block_start(block)];
    Query query(block, layout.get_row_mask(block), radius * radius);
    const auto on_matches = [&](std::size_t other, const Matches& matches) {
      const std::size_t* const found =
          &tree.get_layout().get_order()[tree.get_layout().get_block_start(other)];
      for (const std::size_t row : SetBitRange{matches.rows}) {
        Neighbour& best = result[points[row]];
        for (const std::size_t col : SetBitRange{matches.cols[row]}) {
          if (matches.key(row, col) > query.radii[row]) continue;
          update_nearest(best, distinct[found[col]], matches.key(row, col));
          query.radii[row] =
              std::min(query.radii[row], tree.get_key_upper_bound(best.distance));
        }
      }
    };
    tree.scan_from(source, query, on_matches, nullptr);
  });
}

}  // namespace

std::vector<Neighbour> find_nearest_rows(MatrixView x, MatrixView queries,
                                         double radius) {
  std::vector<Neighbour> result(queries.row_count);
  if (x.row_count == 0 || queries.row_count == 0) return result;
  const bool is_small_and_wide =
      x.row_count <= 2 * Tile::kCols && x.col_count >= x.row_count;
  (is_small_and_wide ? search_exhaustively : search_kd_tree)(x, queries, radius, result);
  return result;
}

}  // namespace steady
