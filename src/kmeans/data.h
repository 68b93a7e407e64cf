#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "simd/centre_kernels.h"
#include "simd/nearest_kernels.h"
#include "support/buffer.h"
#include "support/matrix.h"

namespace steady::kmeans {

// The observations in the layouts that k-means reads: exact rows for moving centres, and
// centred single-precision rows and tiles for comparing distances. Make it once for any
// number of fits, which may share it across threads. `x` must be finite and outlive it.
class KmeansData {
 public:
  // Data with more values than this keeps no row-major copy of the exact rows.
  static constexpr std::size_t kMaxExactCopySize = std::size_t{1} << 25;

  explicit KmeansData(MatrixView x);

  MatrixView get_matrix() const { return x_; }
  std::size_t size() const { return x_.row_count; }
  std::size_t get_feature_count() const { return x_.col_count; }
  double get_total_squares() const { return total_squares_; }

  std::size_t get_exact_stride() const { return origin_.size(); }
  // The block size in which to call get_exact_rows().
  std::size_t get_rows_per_block() const { return rows_per_block_; }

  // Row-major values. Large data keeps no such copy, and gathers them into `scratch`.
  const double* get_exact_rows(Range rows, std::vector<double>& scratch) const {
    return exact_.size() > 0 ? exact_.data() + rows.begin * get_exact_stride()
                             : gather_rows(rows, scratch);
  }
  const double* get_exact_row(std::size_t row, std::vector<double>& scratch) const {
    return get_exact_rows({row, row + 1}, scratch);
  }

  // The hardware prefetcher continues a long row.
  void prefetch_exact_row(std::size_t row) const {
    constexpr std::size_t kValuesPerLine = kCacheLine / sizeof(double);
    if (exact_.size() == 0) return;
    const std::size_t count = std::min(get_exact_stride(), 8 * kValuesPerLine);
    for (std::size_t offset = 0; offset < count; offset += kValuesPerLine) {
      __builtin_prefetch(exact_.data() + row * get_exact_stride() + offset);
    }
  }

  simd::Rounding get_rounding() const {
    return {origin_.data(), scale_, get_exact_stride()};
  }
  std::size_t get_rounded_stride() const { return rounded_stride_; }
  const float* get_rounded_row(std::size_t row) const {
    return rounded_.data() + row * rounded_stride_;
  }
  // `first` is a multiple of simd::kTile.
  const float* get_tile(std::size_t first) const {
    return tiles_.data() + first * get_feature_count();
  }

  // Bounds on the rounding error of a margin: relative to a distance, and absolute.
  float get_tolerance() const { return tolerance_; }
  float get_row_error(std::size_t row) const { return tile_errors_[row / simd::kTile]; }
  const float* get_tile_errors() const { return tile_errors_.data(); }

  // An upper bound on the norm of a rounded row.
  double get_radius() const { return radius_; }

 private:
  struct SquaredNorms {
    double total = 0;
    double largest = 0;
  };

  void choose_rounding();
  SquaredNorms fill_rows(Range rows, std::vector<double>& scratch);
  void fill_tile(Range rows);
  void transpose_rows(Range rows, double* destination) const;
  const double* gather_rows(Range rows, std::vector<double>& scratch) const;

  MatrixView x_;
  std::vector<double> origin_;
  double scale_ = 1;
  std::size_t rounded_stride_;
  std::size_t rows_per_block_;
  Buffer<double> exact_;
  Buffer<float> rounded_;
  Buffer<float> tiles_;
  Buffer<float> tile_errors_;
  float tolerance_;
  double radius_ = 0;
  double total_squares_ = 0;
};

}  // namespace steady::kmeans
