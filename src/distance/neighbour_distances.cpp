#include "distance/neighbour_distances.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

#include "support/constants.h"

namespace steady {

namespace {

// The radius that admits only smaller keys. Ties change no distance, and a search that
// admitted them would compare every pair of repeated rows.
double get_previous_key(double key) {
  if (key <= 0) return -std::numeric_limits<double>::max();
  std::uint64_t bits = 0;
  std::memcpy(&bits, &key, sizeof(bits));
  --bits;
  std::memcpy(&key, &bits, sizeof(bits));
  return key;
}

// The `count` smallest keys that each row of a block has matched.
class SmallestKeys {
 public:
  explicit SmallestKeys(std::size_t count)
      : count_(count),
        capacity_(is_sorted() ? count : count + count / 2 + kMaxBlock),
        keys_(kMaxBlock * capacity_) {
    sizes_.fill(0);
    bounds_.fill(kInfinity);
    if (is_sorted()) std::fill(keys_.begin(), keys_.end(), kInfinity);
  }

  // Returns an upper bound on the row's `count` smallest keys.
  double add_matches(std::size_t row, const Matches& matches) {
    double* const keys = &keys_[row * capacity_];
    if (is_sorted()) {
      for (const std::size_t col : SetBitRange{matches.cols[row]}) {
        const double key = matches.key(row, col);
        for (std::size_t i = count_ - 1; i > 0; --i) {
          keys[i] = std::min(keys[i], std::max(keys[i - 1], key));
        }
        keys[0] = std::min(keys[0], key);
      }
      return keys[count_ - 1];
    }
    for (const std::size_t col : SetBitRange{matches.cols[row]}) {
      keys[sizes_[row]++] = matches.key(row, col);
    }
    if (sizes_[row] > count_ + count_ / 2) {
      bounds_[row] = get_key_at_rank(row, count_ - 1);
      sizes_[row] = count_;
    }
    return bounds_[row];
  }

  // Rank 0 is the smallest.
  double get_key_at_rank(std::size_t row, std::size_t rank) {
    double* const keys = &keys_[row * capacity_];
    if (!is_sorted()) std::nth_element(keys, keys + rank, keys + sizes_[row]);
    return keys[rank];
  }

 private:
  // A few keys are kept in order without branches; many are pruned periodically.
  bool is_sorted() const { return count_ <= 16; }

  std::size_t count_;
  std::size_t capacity_;
  Buffer<double> keys_;
  std::array<std::size_t, kMaxBlock> sizes_;
  std::array<double, kMaxBlock> bounds_;
};

}  // namespace

Matrix compute_neighbour_distances(const NeighbourSearch& search, const Indices& ranks,
                                   std::size_t step) {
  const BlockLayout& layout = search.get_layout();
  Matrix result(divide_up(layout.size(), step), ranks.size());
  search.for_each_block("Nearest neighbours", [&](std::size_t block) {
    const std::size_t* const points = &layout.get_order()[layout.get_block_start(block)];
    BitMask rows = layout.get_row_mask(block);
    if (step > 1) {
      for (const std::size_t row : SetBitRange{rows}) {
        if (points[row] % step != 0) rows &= ~make_bit_mask(row);
      }
      if (rows == 0) return;
    }
    // The point itself takes rank 0.
    SmallestKeys smallest(ranks.back() + 1);
    Query query(block, rows, kInfinity);
    const auto on_matches = [&](std::size_t, const Matches& matches) {
      for (const std::size_t row : SetBitRange{matches.rows}) {
        query.radii[row] = get_previous_key(smallest.add_matches(row, matches));
        if (query.radii[row] < 0) query.rows &= ~make_bit_mask(row);
      }
    };
    search.scan(query, on_matches, nullptr);
    for (const std::size_t row : SetBitRange{rows}) {
      for (std::size_t j = 0; j < ranks.size(); ++j) {
        result(points[row] / step, j) =
            search.key_to_distance(smallest.get_key_at_rank(row, ranks[j]));
      }
    }
  });
  return result;
}

}  // namespace steady
