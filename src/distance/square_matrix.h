#pragma once

#include <algorithm>
#include <cstddef>

#include "distance/distances.h"

namespace steady {

// Writes the symmetric matrix of all distances, computing each once.
inline void write_square_matrix(const Distances& distances, double diagonal,
                                double* square) {
  const std::size_t n = distances.size();
  for_each_tile(distances, Pairs::kUpper, [&](const Tile& tile, std::size_t) {
    for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
      const Range cols = tile.get_valid_cols(i);
      std::copy_n(tile.get_valid_cells(i), cols.size(), square + i * n + cols.begin);
    }
    for (std::size_t j = tile.cols.begin; j < tile.cols.end; ++j) {
      for (std::size_t i = tile.rows.begin; i < std::min(j, tile.rows.end); ++i) {
        square[j * n + i] = tile(i, j);
      }
    }
  });
  for (std::size_t i = 0; i < n; ++i) square[i * n + i] = diagonal;
}

}  // namespace steady
