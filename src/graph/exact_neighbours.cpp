#include "graph/exact_neighbours.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "distance/kd_search.h"
#include "support/error.h"
#include "support/parallel.h"

namespace steady::graph {

namespace {

const std::size_t* get_block_points(const BlockLayout& layout, std::size_t block) {
  return &layout.get_order()[layout.get_block_start(block)];
}

}  // namespace

void insert_matches(const Matches& matches, const std::size_t* query_points,
                    const std::size_t* matched_points, bool excludes_self, Query& query,
                    NeighbourTable& table) {
  for (const std::size_t row : SetBitRange{matches.rows}) {
    const std::size_t point = query_points[row];
    for (const std::size_t col : SetBitRange{matches.cols[row]}) {
      if (excludes_self && matched_points[col] == point) continue;
      const double key = matches.key(row, col);
      if (std::isnan(key)) {
        throw Error("missing", "Some distances between rows are undefined.");
      }
      table.insert_candidate(point, matched_points[col], key);
    }
    query.radii[row] = table.get_radius(point);
  }
}

NeighbourTable find_exact_neighbours(const NeighbourSearch& search,
                                     std::size_t neighbour_count) {
  const BlockLayout& layout = search.get_layout();
  NeighbourTable table(layout.size(), neighbour_count);
  if (neighbour_count == 0) return table;
  search.for_each_block("Nearest neighbours", [&](std::size_t block) {
    Query query(block, layout.get_row_mask(block), kInfinity);
    const auto collect_matches = [&](std::size_t matched_block, const Matches& matches) {
      insert_matches(matches, get_block_points(layout, block),
                     get_block_points(layout, matched_block), true, query, table);
    };
    search.scan(query, collect_matches, nullptr);
  });
  if (search.has_squared_keys()) {
    table.convert_distances([](double key) { return std::sqrt(key); });
  }
  return table;
}

NeighbourTable find_query_neighbours(MatrixView x, MatrixView queries,
                                     std::size_t neighbour_count) {
  NeighbourTable table(queries.row_count, neighbour_count);
  if (queries.row_count == 0) return table;
  const KdSearch search(x);
  const KdPoints source(queries);
  const BlockLayout& layout = source.order.layout;
  search.for_each_block("Nearest neighbours", layout, [&](std::size_t block) {
    Query query(block, layout.get_row_mask(block), kInfinity);
    const auto collect_matches = [&](std::size_t matched_block, const Matches& matches) {
      insert_matches(matches, get_block_points(layout, block),
                     get_block_points(search.get_layout(), matched_block), false, query,
                     table);
    };
    search.scan_from(source, query, collect_matches, nullptr);
  });
  table.convert_distances([](double key) { return std::sqrt(key); });
  return table;
}

NeighbourTable find_query_neighbours(const Distances& distances, std::size_t point_count,
                                     std::size_t neighbour_count) {
  NeighbourTable table(distances.size() - point_count, neighbour_count);
  std::vector<Tile> tiles(get_worker_count());
  parallel_ranges(distances.size(), Tile::kRows, [&](Range rows, std::size_t worker) {
    if (rows.end <= point_count) return;
    Tile& tile = tiles[worker];
    tile.rows = rows;
    for (std::size_t first = 0; first < point_count; first += Tile::kCols) {
      check_interrupt();
      tile.cols = {first, std::min(point_count, first + Tile::kCols)};
      distances.fill(tile);
      for (std::size_t row = std::max(rows.begin, point_count); row < rows.end; ++row) {
        for (std::size_t col = first; col < tile.cols.end; ++col) {
          table.insert_candidate(row - point_count, col, tile(row, col));
        }
      }
    }
  });
  return table;
}

}  // namespace steady::graph
