// The neighbour search. Points are sorted for spatial locality and partitioned into
// blocks. A query is a block of points with a radius each, and its matches are delivered
// one block at a time, so no neighbourhood is stored.
//
// A "position" is an index in the sorted order. A "key" is monotone in the distance: the
// squared distance for data and the distance itself otherwise, which is how the dbscan
// package compares each with a radius.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "distance/distances.h"
#include "simd/neighbour_kernels.h"
#include "support/bits.h"
#include "support/matrix.h"

namespace steady {

using simd::kMaxBlock;
using simd::Matches;

// A range of blocks: a node of the tree that recursive bisection of all blocks defines.
struct BlockNode {
  std::size_t begin;
  std::size_t end;

  static BlockNode make_leaf(std::size_t block) { return {block, block + 1}; }
  std::size_t size() const { return end - begin; }
  bool is_leaf() const { return size() == 1; }
  std::size_t get_middle() const { return (begin + end) / 2; }
  BlockNode get_left_child() const { return {begin, get_middle()}; }
  BlockNode get_right_child() const { return {get_middle(), end}; }
  // The in-order index, less than twice the block count.
  std::size_t get_id() const { return is_leaf() ? 2 * begin : 2 * get_middle() - 1; }
};

// The caller may clear bits of `rows` and decrease `radii` during a scan.
struct Query {
  Query(std::size_t query_block, BitMask query_rows, double key)
      : block(query_block), rows(query_rows) {
    radii.fill(key);
  }

  bool overlaps_node(BlockNode node) const {
    return node.end > block_range.begin && node.begin < block_range.end;
  }

  std::size_t block;
  BitMask rows;
  std::array<double, kMaxBlock> radii;    // the largest key that matches
  Range block_range{0, ~std::size_t{0}};  // the blocks to search
};

// The point order and its partition into blocks.
class BlockLayout {
 public:
  // Position i holds point order[i]. `order` must not be empty.
  BlockLayout(Indices order, std::size_t block_size)
      : order_(std::move(order)), size_(order_.size()), block_size_(block_size) {
    const std::size_t last = order_.back();
    order_.resize(round_up(size_, block_size_), last);
  }

  std::size_t size() const { return size_; }
  // The last point is repeated to fill its block.
  const Indices& get_order() const { return order_; }
  std::size_t get_block_size() const { return block_size_; }
  std::size_t get_block_count() const { return divide_up(size(), block_size_); }
  BlockNode get_root() const { return {0, get_block_count()}; }
  std::size_t get_block_start(std::size_t block) const { return block * block_size_; }
  BitMask get_row_mask(std::size_t block) const {
    return make_low_bits_mask(std::min(block_size_, size() - get_block_start(block)));
  }

  // One value per node id: get_leaf_value(block) for a leaf, else merge(left, right).
  template <typename LeafValue, typename Merge>
  auto reduce_nodes(const LeafValue& get_leaf_value, const Merge& merge) const {
    std::vector<decltype(get_leaf_value(0))> values(2 * get_block_count());
    const auto fill = [&](const auto& self, BlockNode node) -> void {
      if (node.is_leaf()) {
        values[node.get_id()] = get_leaf_value(node.begin);
        return;
      }
      self(self, node.get_left_child());
      self(self, node.get_right_child());
      values[node.get_id()] = merge(values[node.get_left_child().get_id()],
                                    values[node.get_right_child().get_id()]);
    };
    fill(fill, get_root());
    return values;
  }

 private:
  Indices order_;
  std::size_t size_;
  std::size_t block_size_;
};

// Receives the matches in one block, if there are any. A point matches itself.
using MatchCallback = std::function<void(std::size_t block, const Matches& matches)>;

// Returns the subset of `rows` that needs `node`. This is only a pruning hint: a search
// may report matches for the other rows too.
using RowFilter = std::function<BitMask(BlockNode node, BitMask rows)>;

class NeighbourSearch {
 public:
  virtual ~NeighbourSearch() = default;

  virtual const BlockLayout& get_layout() const = 0;

  // Thread-safe. The block order depends only on the query: its own block first, then
  // nearer blocks before farther ones where that is known.
  virtual void scan(Query& query, const MatchCallback& on_matches,
                    const RowFilter& row_filter) const = 0;

  // True if a scan is expensive enough for its matches to be worth caching.
  virtual bool is_scan_expensive() const = 0;

  virtual bool has_squared_keys() const = 0;
  double distance_to_key(double distance) const {
    return has_squared_keys() ? distance * distance : distance;
  }
  // An upper bound on all keys of `distance`: several squares can have the same root.
  double get_key_upper_bound(double distance) const {
    return has_squared_keys() ? distance * distance * (1 + 1e-15) : distance;
  }
  double key_to_distance(double key) const {
    return has_squared_keys() ? std::sqrt(key) : key;
  }

  // Runs task(block) for each block in parallel, and reports progress under `label`.
  void for_each_block(const char* label,
                      const std::function<void(std::size_t block)>& task) const {
    for_each_block(label, get_layout(), task);
  }
  // for_each_block() over the blocks of an external query set.
  void for_each_block(const char* label, const BlockLayout& queries,
                      const std::function<void(std::size_t block)>& task) const;
};

// Euclidean distances between the rows of finite data, which is copied.
std::unique_ptr<NeighbourSearch> make_kd_search(MatrixView x);

// A brute-force search over the tiles of `distances`, which is borrowed. An undefined
// distance matches at any radius, so the caller can detect it.
std::unique_ptr<NeighbourSearch> make_tile_search(const Distances& distances);

// Answers queries up to `key` from one pass over the pairs of `search`, which is
// borrowed. Returns null if the cache would exceed a fixed number of pairs per point.
std::unique_ptr<NeighbourSearch> make_cached_search(const NeighbourSearch& search,
                                                    double key);

}  // namespace steady
