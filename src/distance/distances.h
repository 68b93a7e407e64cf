// The pairwise distance engine. An all-pairs computation is a reduction over cache-sized
// tiles, whether they are computed from data or read from a `dist`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

#include "support/buffer.h"
#include "support/matrix.h"

namespace steady {

// The index of pair (i, j), i < j, in the `dist` of n points.
constexpr std::size_t get_condensed_index(std::size_t n, std::size_t i, std::size_t j) {
  return i * (2 * n - i - 1) / 2 + (j - i - 1);
}

constexpr std::size_t count_pairs(std::size_t n) { return n * (n - 1) / 2; }

enum class Pairs {
  kAll,   // every (row, col), the diagonal included
  kUpper  // row < col; the other cells of a tile are unspecified
};

class Tile {
 public:
  static constexpr std::size_t kRows = 64;
  static constexpr std::size_t kCols = 256;
  // Not a power of two, so that the rows fall in different cache sets.
  static constexpr std::size_t kStride = kCols + 8;

  // Both start at multiples of simd::kPanel, and are at most kRows and kCols long.
  Range rows;
  Range cols;
  Pairs pairs = Pairs::kAll;

  // The distances from point i, starting with the one to cols.begin.
  const double* get_row(std::size_t i) const {
    return &values_[(i - rows.begin) * kStride];
  }
  double* get_row(std::size_t i) { return &values_[(i - rows.begin) * kStride]; }
  double operator()(std::size_t i, std::size_t j) const {
    return get_row(i)[j - cols.begin];
  }

  // The columns of row i that hold a distance.
  Range get_valid_cols(std::size_t i) const {
    if (pairs == Pairs::kAll) return cols;
    return {std::clamp(i + 1, cols.begin, cols.end), cols.end};
  }

  // The distances from point i to those columns.
  const double* get_valid_cells(std::size_t i) const {
    return get_row(i) + (get_valid_cols(i).begin - cols.begin);
  }
  double* get_valid_cells(std::size_t i) {
    return get_row(i) + (get_valid_cols(i).begin - cols.begin);
  }

  // Scratch storage of one value per pair, for implementations of Distances::fill().
  double* get_scratch() {
    if (scratch_.size() == 0) scratch_ = Buffer<double>(kRows * kStride);
    return scratch_.data();
  }

 private:
  Buffer<double> values_{kRows * kStride};
  Buffer<double> scratch_;
};

class Distances {
 public:
  virtual ~Distances() = default;

  virtual std::size_t size() const = 0;

  // Thread-safe. An undefined distance is NaN.
  virtual void fill(Tile& tile) const = 0;

  // The distances between `points`, in that order, duplicates allowed. The result may
  // borrow the data that this object borrows, but not this object.
  virtual std::unique_ptr<Distances> make_subset(const Indices& points) const = 0;
};

// Visits tiles in parallel. One thread visits all tiles of a strip of `strip_rows` rows,
// from left to right, so per-row and per-strip sums do not depend on the thread count.
void for_each_tile(const Distances& distances, Pairs pairs,
                   const std::function<void(const Tile& tile, std::size_t worker)>& visit,
                   std::size_t strip_rows = Tile::kRows);

// Writes all count_pairs(size()) distances in the order of a `dist`.
void write_condensed(const Distances& distances, double* condensed);

}  // namespace steady
