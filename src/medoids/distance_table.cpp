#include "medoids/distance_table.h"

#include <algorithm>
#include <vector>

#include "distance/undefined.h"
#include "simd/pair_kernels.h"

namespace steady {

DistanceTable::DistanceTable(const Distances& source)
    : source_(source),
      size_(source.size()),
      strip_size_(round_up(size_, kBlockSide) * kBlockSide),
      values_(get_strip_count() * strip_size_) {
  const auto block = [this](std::size_t row, std::size_t col) {
    return &values_[col / kBlockSide * strip_size_ + row * kBlockSide];
  };
  std::vector<double> maxima(get_strip_count());
  for_each_tile(source, Pairs::kUpper, [&](const Tile& tile, std::size_t) {
    double& strip_maximum = maxima[tile.rows.begin / kBlockSide];
    for (std::size_t col = tile.cols.begin; col < tile.cols.end; col += kBlockSide) {
      const std::size_t width = std::min(kBlockSide, size_ - col);
      double* const transposed = block(col, tile.rows.begin);
      transpose_tile_block(tile, col, transposed);
      const simd::ValueRange range =
          simd::compute_value_range(transposed, width * kBlockSide);
      if (range.has_missing) throw_undefined_distance();
      strip_maximum = std::max(strip_maximum, range.maximum);
      if (col == tile.rows.begin) continue;
      for (std::size_t i = 0; i < kBlockSide; ++i) {
        double* const row = block(tile.rows.begin + i, col);
        std::fill(std::copy_n(get_tile_block(tile, col) + i * Tile::kStride, width, row),
                  row + kBlockSide, 0);
      }
    }
  });
  max_distance_ = *std::max_element(maxima.begin(), maxima.end());
  // Sums of that many distances must stay finite.
  if (max_distance_ > 1e290) {
    throw Error("scale",
                "The distances in `x` are too large: their sum overflows. Divide `x` by "
                "a constant.");
  }
}

void DistanceTable::fill(Tile& tile) const {
  for (std::size_t col = tile.cols.begin; col < tile.cols.end;) {
    const std::size_t end = std::min(tile.cols.end, round_up(col + 1, kBlockSide));
    const double* const source_values = get_strip(col / kBlockSide) + col % kBlockSide;
    for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
      std::copy_n(source_values + i * kBlockSide, end - col,
                  tile.get_row(i) + (col - tile.cols.begin));
    }
    col = end;
  }
}

}  // namespace steady
