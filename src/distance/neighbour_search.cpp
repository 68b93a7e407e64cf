#include "distance/neighbour_search.h"

#include "distance/computed.h"
#include "distance/kd_search.h"
#include "distance/stored.h"
#include "support/parallel.h"

namespace steady {

namespace {

class TileSearch : public NeighbourSearch {
 public:
  explicit TileSearch(const Distances& distances)
      : distances_(distances),
        layout_(make_index_sequence(distances.size()), kMaxBlock) {}

  const BlockLayout& get_layout() const override { return layout_; }
  bool is_scan_expensive() const override { return true; }
  bool has_squared_keys() const override { return false; }

  void scan(Query& query, const MatchCallback& on_matches,
            const RowFilter& row_filter) const override {
    static_assert(kMaxBlock <= Tile::kRows);
    Tile tile;
    tile.rows = get_block_points(query.block);
    Matches matches;
    // From the query's own block on, since neighbours in a table are often near.
    for (std::size_t step = 0; step < layout_.get_block_count() && query.rows != 0;
         ++step) {
      const std::size_t block = (query.block + step) % layout_.get_block_count();
      if (!query.overlaps_node(BlockNode::make_leaf(block))) continue;
      const BitMask rows =
          row_filter ? row_filter(BlockNode::make_leaf(block), query.rows) : query.rows;
      if (rows == 0) continue;
      check_interrupt();
      tile.cols = get_block_points(block);
      distances_.fill(tile);
      match_tile(tile, query, rows, matches);
      if (matches.rows != 0) on_matches(block, matches);
    }
  }

 private:
  Range get_block_points(std::size_t block) const {
    return {layout_.get_block_start(block),
            std::min(layout_.size(), layout_.get_block_start(block + 1))};
  }

  static void match_tile(const Tile& tile, const Query& query, BitMask rows,
                         Matches& matches) {
    matches.rows = 0;
    for (const std::size_t row : SetBitRange{rows}) {
      const double* const keys = tile.get_row(tile.rows.begin + row);
      const double radius = query.radii[row];
      BitMask found = 0;
      for (std::size_t col = tile.cols.size(); col-- > 0;) {
        found = 2 * found + BitMask{!(keys[col] > radius)};
      }
      if (found == 0) continue;
      std::copy_n(keys, tile.cols.size(), &matches.keys[row * kMaxBlock]);
      matches.cols[row] = found;
      matches.rows |= make_bit_mask(row);
    }
  }

  const Distances& distances_;
  BlockLayout layout_;
};

struct SquaresTable {
  explicit SquaresTable(MatrixView x)
      : values(count_pairs(x.row_count)), squares(values.data(), x.row_count) {
    write_condensed(ComputedDistances(x, {MetricKind::kSquaredEuclidean}), values.data());
  }

  Buffer<double> values;
  StoredDistances squares;
};

class TableSearch final : private SquaresTable, public TileSearch {
 public:
  explicit TableSearch(MatrixView x) : SquaresTable(x), TileSearch(squares) {}

  bool has_squared_keys() const override { return true; }
};

}  // namespace

void NeighbourSearch::for_each_block(const char* label, const BlockLayout& queries,
                                     const std::function<void(std::size_t)>& task) const {
  const std::size_t blocks = queries.get_block_count();
  const std::size_t grain = is_scan_expensive() ? 1 + blocks / 512 : 16;
  Progress progress(label, blocks);
  parallel_ranges(blocks, grain, [&](Range range, std::size_t) {
    for (std::size_t block = range.begin; block < range.end; ++block) task(block);
    progress.advance(range.size());
  });
}

// On a few wide rows a tree prunes nothing, and computing each pair once costs less
// than filtering. The table is then no larger than the data.
std::unique_ptr<NeighbourSearch> make_kd_search(MatrixView x) {
  constexpr std::size_t kMaxTableRows = 2000;
  constexpr std::size_t kMinTableColumns = 64;
  if (x.col_count >= kMinTableColumns &&
      x.row_count <= std::min(2 * x.col_count, kMaxTableRows)) {
    return std::make_unique<TableSearch>(x);
  }
  return std::make_unique<KdSearch>(x);
}

std::unique_ptr<NeighbourSearch> make_tile_search(const Distances& distances) {
  return std::make_unique<TileSearch>(distances);
}

}  // namespace steady
