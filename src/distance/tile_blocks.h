// Reductions that map the points of a strip to vector lanes read a tile as transposed
// square blocks.
#pragma once

#include <cstddef>

#include "distance/distances.h"
#include "simd/fold_kernels.h"

namespace steady {

using simd::kBlockSide;
static_assert(kBlockSide == Tile::kRows && Tile::kCols % kBlockSide == 0);

// The block that starts at column `col`. Its rows are Tile::kStride apart.
inline const double* get_tile_block(const Tile& tile, std::size_t col) {
  return tile.get_row(tile.rows.begin) + (col - tile.cols.begin);
}

// Writes the transpose of that block. A diagonal block is symmetrised from its upper
// triangle and padded with zeros.
inline void transpose_tile_block(const Tile& tile, std::size_t col, double* transposed) {
  simd::transpose_block(get_tile_block(tile, col), Tile::kStride, transposed);
  if (col != tile.rows.begin) return;
  for (std::size_t i = 0; i < kBlockSide; ++i) {
    double* const row = transposed + i * kBlockSide;
    row[i] = 0;
    if (i >= tile.rows.size()) std::fill_n(row, i, 0);
    for (std::size_t j = 0; j < i; ++j) transposed[j * kBlockSide + i] = row[j];
  }
}

}  // namespace steady
