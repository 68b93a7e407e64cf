#include "kmeans/data.h"

#include <algorithm>
#include <cmath>

#include "support/parallel.h"

namespace steady::kmeans {

namespace {

constexpr std::size_t kValuesPerBlock = std::size_t{1} << 14;
constexpr std::size_t kValuesPerTask = std::size_t{1} << 17;
constexpr double kFloatRoundoff = 0x1p-24;

// A sum of p squares has an error of p roundoffs, and its root half as many. The constant
// covers the differences, the weights and the arithmetic of a margin.
float compute_distance_tolerance(std::size_t features) {
  const double roundings = static_cast<double>(features) / 2 + 16;
  return static_cast<float>(std::expm1(roundings * kFloatRoundoff));
}

// Rounding moves a point, and a centre near it, by a roundoff of their length. A margin
// has two distances, with weights up to 1 and sqrt(2). The constant covers underflow.
float compute_margin_error(double length) {
  return static_cast<float>(6 * kFloatRoundoff * length + 1e-14);
}

}  // namespace

KmeansData::KmeansData(MatrixView x)
    : x_(x),
      origin_(round_up(x.col_count, simd::get_float_lane_count() / 2)),
      rounded_stride_(round_up(x.col_count, simd::get_float_lane_count())),
      rows_per_block_(
          round_up(divide_up(kValuesPerBlock, get_exact_stride()), simd::kTile)),
      rounded_(x.row_count * rounded_stride_),
      tiles_(round_up(x.row_count, simd::kTile) * x.col_count),
      tile_errors_(divide_up(x.row_count, simd::kTile)),
      tolerance_(compute_distance_tolerance(x.col_count)) {
  if (x.row_count * get_exact_stride() <= kMaxExactCopySize) {
    exact_ = Buffer<double>(x.row_count * get_exact_stride());
  }
  choose_rounding();

  const std::size_t grain = round_up(divide_up(kValuesPerTask, x.col_count), simd::kTile);
  std::vector<SquaredNorms> parts(divide_up(x.row_count, grain));
  std::vector<std::vector<double>> scratch(get_worker_count());
  parallel_ranges(x.row_count, grain, [&](Range rows, std::size_t worker) {
    parts[rows.begin / grain] = fill_rows(rows, scratch[worker]);
  });
  for (const SquaredNorms& part : parts) {
    total_squares_ += part.total;
    radius_ = std::max(radius_, std::sqrt(part.largest) * scale_);
  }
}

// Centring preserves the precision of a float under a large offset. Scaling by a power of
// two is exact, and keeps squares within its range.
void KmeansData::choose_rounding() {
  std::vector<double> max_offsets(get_feature_count());
  const std::size_t grain = divide_up(kValuesPerTask, size());
  parallel_ranges(get_feature_count(), grain, [&](Range cols, std::size_t) {
    for (std::size_t col = cols.begin; col < cols.end; ++col) {
      const simd::ColumnTotals summary =
          simd::summarise_column(x_.get_column(col), size());
      origin_[col] = summary.mean;
      max_offsets[col] = summary.max_offset;
    }
  });
  const double max_offset = *std::max_element(max_offsets.begin(), max_offsets.end());
  if (std::isnormal(max_offset)) scale_ = std::ldexp(1.0, -std::ilogb(max_offset));
}

KmeansData::SquaredNorms KmeansData::fill_rows(Range rows, std::vector<double>& scratch) {
  SquaredNorms squares;
  for (std::size_t first = rows.begin; first < rows.end; first += simd::kTile) {
    const Range tile = {first, std::min(rows.end, first + simd::kTile)};
    if (exact_.size() > 0)
      transpose_rows(tile, exact_.data() + first * get_exact_stride());
    const double* row = get_exact_rows(tile, scratch);
    double largest = 0;
    for (std::size_t i = tile.begin; i < tile.end; ++i, row += get_exact_stride()) {
      float* const rounded = rounded_.data() + i * rounded_stride_;
      const double length_squared = simd::round_row(get_rounding(), row, rounded);
      std::fill(rounded + get_exact_stride(), rounded + rounded_stride_, 0.0F);
      squares.total += length_squared;
      largest = std::max(largest, length_squared);
    }
    fill_tile(tile);
    tile_errors_[first / simd::kTile] = compute_margin_error(std::sqrt(largest) * scale_);
    squares.largest = std::max(squares.largest, largest);
  }
  return squares;
}

void KmeansData::fill_tile(Range rows) {
  float* const tile = tiles_.data() + rows.begin * get_feature_count();
  if (rows.size() == simd::kTile) {
    simd::round_tile(get_rounding(), x_.data + rows.begin, size(), get_feature_count(),
                     tile);
    return;
  }
  for (std::size_t col = 0; col < get_feature_count(); ++col) {
    for (std::size_t lane = 0; lane < simd::kTile; ++lane) {
      tile[col * simd::kTile + lane] =
          lane < rows.size() ? get_rounded_row(rows.begin + lane)[col] : 0;
    }
  }
}

// Four columns at a time, so that few cache lines are in use at once.
void KmeansData::transpose_rows(Range rows, double* destination) const {
  constexpr std::size_t kGroup = 4;
  const std::size_t stride = get_exact_stride();
  const std::size_t row_count = size();
  std::size_t col = 0;
  for (; col + kGroup <= get_feature_count(); col += kGroup) {
    const double* const source = x_.get_column(col) + rows.begin;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      double* const row = destination + i * stride + col;
      row[0] = source[i];
      row[1] = source[i + row_count];
      row[2] = source[i + 2 * row_count];
      row[3] = source[i + 3 * row_count];
    }
  }
  for (; col < stride; ++col) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      destination[i * stride + col] =
          col < get_feature_count() ? x_(rows.begin + i, col) : 0;
    }
  }
}

const double* KmeansData::gather_rows(Range rows, std::vector<double>& scratch) const {
  scratch.resize(std::max(scratch.size(), rows.size() * get_exact_stride()));
  transpose_rows(rows, scratch.data());
  return scratch.data();
}

}  // namespace steady::kmeans
