#include "hclust/slink.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "distance/undefined.h"
#include "simd/linkage_kernels.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

// The tree of the points added so far, from the last down. Point j stops being the lowest
// point of its cluster at height_[j], and the lowest is then parent_[j].
class PointerTree {
 public:
  explicit PointerTree(std::size_t n) : parent_(n), height_(n, kInfinity) {}

  // row_distances[j] is the distance to each higher point j, and is overwritten.
  void add_point(std::size_t point, double* row_distances) {
    const std::uint32_t added = static_cast<std::uint32_t>(point);
    const std::size_t last = parent_.size() - 1;
    std::uint32_t* const parent = parent_.data();
    double* const height = height_.data();
    parent[point] = added;
    for (std::size_t j = last; j > point; --j) {
      const double path_height = std::max(height[j], row_distances[j]);
      row_distances[parent[j]] = std::min(row_distances[parent[j]], path_height);
    }
    // A parent is lower than its children, so its updated distance is final here. Both
    // loops are branch-free, because the comparisons are unpredictable.
    for (std::size_t j = last; j > point; --j) {
      const std::uint32_t parent_index = parent[j];
      const bool is_relinked =
          std::min(row_distances[j], row_distances[parent_index]) <= height[j];
      parent[j] =
          parent_index - (parent_index - added) * static_cast<std::uint32_t>(is_relinked);
      height[j] = std::min(height[j], row_distances[j]);
    }
  }

  std::vector<Edge> get_merges() const {
    std::vector<Edge> edges;
    for (std::size_t j = parent_.size() - 1; j > 0; --j) {
      edges.push_back({parent_[j], j, height_[j]});
    }
    sort_by_length(edges);
    return edges;
  }

 private:
  std::vector<std::uint32_t> parent_;
  std::vector<double> height_;
};

// The tiles of one strip, from its diagonal to the last column.
struct TileStrip {
  Range rows;
  std::vector<Tile> tiles;

  std::size_t count_tiles(std::size_t n) const {
    return divide_up(n - rows.begin, Tile::kCols);
  }

  void fill(const Distances& distances, std::size_t index) {
    Tile& tile = tiles[index];
    const std::size_t col = rows.begin + index * Tile::kCols;
    tile.rows = rows;
    tile.cols = {col, std::min(distances.size(), col + Tile::kCols)};
    tile.pairs = Pairs::kUpper;
    distances.fill(tile);
  }

  void add_to_tree(PointerTree& tree, std::vector<double>& row_distances) const {
    for (std::size_t i = rows.end; i-- > rows.begin;) {
      check_interrupt();
      for (std::size_t index = 0; index < count_tiles(row_distances.size()); ++index) {
        const Tile& tile = tiles[index];
        const Range cols = tile.get_valid_cols(i);
        if (std::isnan(simd::copy_distances(tile.get_valid_cells(i), cols.size(), false,
                                            row_distances.data() + cols.begin))) {
          throw_undefined_distance();
        }
      }
      tree.add_point(i, row_distances.data());
    }
  }
};

}  // namespace

std::vector<Edge> link_by_slink(const Distances& distances) {
  const std::size_t n = distances.size();
  PointerTree tree(n);
  std::vector<double> row_distances(n);
  TileStrip ready{{n, n}, std::vector<Tile>(divide_up(n, Tile::kCols))};
  TileStrip next{{n, n}, std::vector<Tile>(ready.tiles.size())};
  Progress progress("Tree", count_pairs(n));
  // One thread adds a strip's points while the others fill the strip above it.
  while (ready.rows.begin > 0) {
    next.rows = {(ready.rows.begin - 1) / Tile::kRows * Tile::kRows, ready.rows.begin};
    parallel_for(1 + next.count_tiles(n), [&](std::size_t task, std::size_t) {
      if (task == 0) return ready.add_to_tree(tree, row_distances);
      next.fill(distances, task - 1);
    });
    progress.advance(ready.rows.size() * (n - ready.rows.begin));
    std::swap(ready, next);
  }
  ready.add_to_tree(tree, row_distances);
  return tree.get_merges();
}

}  // namespace steady
