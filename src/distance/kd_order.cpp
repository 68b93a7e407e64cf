#include "distance/kd_order.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "support/parallel.h"

namespace steady {

namespace {

// A coordinate in the high half and a row in the low half. No two are equal, so repeated
// values cost nothing extra, and one comparison orders them.
using Item = std::uint64_t;

std::size_t get_item_row(Item item) { return static_cast<std::uint32_t>(item); }

Item make_item(double coordinate, std::size_t row) {
  constexpr double kMaxCoordinate = 1e38;
  const float rounded =
      static_cast<float>(std::clamp(coordinate, -kMaxCoordinate, kMaxCoordinate));
  std::uint32_t bits = 0;
  std::memcpy(&bits, &rounded, sizeof(bits));
  bits ^= (0U - (bits >> 31)) | 0x80000000U;
  return Item{bits} << 32 | row;
}

// A pivot that should fall near `target`, moved to the end of the range.
void choose_pivot(Item* first, const Item* target, Item* last) {
  const std::size_t size = last - first;
  if (size < 512) {
    Item* const middle = first + size / 2;
    const Item low = std::min(*first, *middle);
    const Item median = std::max(low, std::min(std::max(*first, *middle), last[-1]));
    std::swap(*(median == *first    ? first
                : median == *middle ? middle
                                    : last - 1),
              last[-1]);
    return;
  }
  const std::size_t sample = size < 8192 ? 15 : 127;
  for (std::size_t i = 1; i < sample; ++i)
    std::swap(first[i], first[i * (size / sample)]);
  // A bias towards the middle leaves the target in the smaller part.
  Item* const pivot = first + 1 + (target - first) * (sample - 2) / size;
  std::nth_element(first, pivot, first + sample);
  std::swap(*pivot, last[-1]);
}

// std::nth_element() without its unpredictable branches, which cost most of its time.
void select_nth(Item* first, Item* target, Item* last) {
  constexpr int kMaxPartitionRounds = 40;
  for (int round = 0; round < kMaxPartitionRounds; ++round) {
    if (last - first < 2) return;
    choose_pivot(first, target, last);
    const Item pivot = last[-1];
    Item* boundary = first;
    for (Item* cursor = first; cursor != last - 1; ++cursor) {
      const Item item = *cursor;
      *cursor = *boundary;
      *boundary = item;
      boundary += item < pivot;
    }
    std::swap(*boundary, last[-1]);
    if (boundary == target) return;
    if (boundary < target) {
      first = boundary + 1;
    } else {
      last = boundary;
    }
  }
  std::nth_element(first, target, last);
}

struct SplitAxis {
  std::size_t feature;
  double centre;
  double variance;
};

// Estimated from a sample. If the sample is constant, the features alternate by depth.
SplitAxis find_split_axis(MatrixView x, const Item* items, std::size_t count,
                          std::size_t depth) {
  constexpr std::size_t kMaxSampleSize = 128;
  const std::size_t sample_size = std::clamp<std::size_t>(count / 8, 16, kMaxSampleSize);
  std::array<std::size_t, kMaxSampleSize> rows;
  for (std::size_t i = 0; i < sample_size; ++i) {
    rows[i] = get_item_row(items[i * (count / sample_size)]);
  }
  SplitAxis best{depth % x.col_count, x(rows[0], depth % x.col_count), 0};
  for (std::size_t feature = 0; feature < x.col_count; ++feature) {
    const double* const column = x.get_column(feature);
    const double origin = column[rows[0]];
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 1; i < sample_size; ++i) {
      const double offset = column[rows[i]] - origin;
      sum += offset;
      squares += offset * offset;
    }
    const double mean = sum / static_cast<double>(sample_size);
    const double variance = squares - sum * mean;
    if (variance > best.variance) best = {feature, origin, variance};
  }
  return best;
}

// True if the rows are so sparse in `x` that each would miss the cache at every deeper
// level, which costs more than copying them once.
bool has_poor_locality(MatrixView x, std::size_t rows) {
  constexpr std::size_t kCachedValues = std::size_t{1} << 16;
  constexpr std::size_t kMaxCopiedColumns = 6;
  return x.col_count <= kMaxCopiedColumns && x.row_count * x.col_count > kCachedValues &&
         rows * 12 < x.row_count;
}

class KdOrderBuilder {
 public:
  KdOrderBuilder(MatrixView x, std::size_t block_size)
      : x_(x), block_size_(block_size), items_(x.row_count) {
    for (std::size_t row = 0; row < x.row_count; ++row) items_[row] = row;
  }

  KdOrder build_order() {
    const BlockNode root{0, divide_up(x_.row_count, block_size_)};
    splits_.resize(2 * root.end);
    // Level by level until there are enough subtrees to parallelise, or they are small.
    std::vector<BlockNode> level{root};
    std::size_t depth = 0;
    for (; level.size() < 16 && level.front().size() >= 64; ++depth) {
      parallel_for(level.size(),
                   [&](std::size_t i, std::size_t) { split_node(x_, level[i], depth); });
      std::vector<BlockNode> next;
      for (const BlockNode node : level)
        next.insert(next.end(), {node.get_left_child(), node.get_right_child()});
      level = std::move(next);
    }
    parallel_for(level.size(),
                 [&](std::size_t i, std::size_t) { split_subtree(x_, level[i], depth); });

    Indices order;
    order.reserve(root.end * block_size_);
    for (const Item item : items_) order.push_back(get_item_row(item));
    return {BlockLayout(std::move(order), block_size_), std::move(splits_)};
  }

 private:
  Item* get_block_items(std::size_t block) {
    return items_.data() + std::min(x_.row_count, block * block_size_);
  }

  // The node's items index rows of x.
  void split_node(MatrixView x, BlockNode node, std::size_t depth) {
    Item* const first = get_block_items(node.begin);
    Item* const middle = get_block_items(node.get_middle());
    Item* const last = get_block_items(node.end);
    const SplitAxis axis = find_split_axis(x, first, last - first, depth);
    const double* const column = x.get_column(axis.feature);
    const double scale = axis.variance > 0 ? 1 / std::sqrt(axis.variance) : 1;
    for (Item* cursor = first; cursor != last; ++cursor) {
      *cursor = make_item((column[get_item_row(*cursor)] - axis.centre) * scale,
                          get_item_row(*cursor));
    }
    select_nth(first, middle, last);
    splits_[node.get_id()] = {axis.feature, column[get_item_row(*middle)]};
  }

  void split_subtree(MatrixView x, BlockNode node, std::size_t depth) {
    if (node.is_leaf()) return;
    if (node.size() > 16) check_interrupt();
    if (has_poor_locality(x, node.size() * block_size_))
      return split_copied_subtree(x, node, depth);
    split_node(x, node, depth);
    split_subtree(x, node.get_left_child(), depth + 1);
    split_subtree(x, node.get_right_child(), depth + 1);
  }

  void split_copied_subtree(MatrixView x, BlockNode node, std::size_t depth) {
    Item* const items = get_block_items(node.begin);
    Indices rows(get_block_items(node.end) - items);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] = get_item_row(std::exchange(items[i], i));
    }
    split_subtree(select_rows(x, rows).get_view(), node, depth);
    for (std::size_t i = 0; i < rows.size(); ++i) items[i] = rows[get_item_row(items[i])];
  }

  MatrixView x_;
  std::size_t block_size_;
  Buffer<Item> items_;
  std::vector<Split> splits_;
};

}  // namespace

KdOrder build_kd_order(MatrixView x, std::size_t block_size) {
  return KdOrderBuilder(x, block_size).build_order();
}

}  // namespace steady
