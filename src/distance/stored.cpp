#include "distance/stored.h"

#include <algorithm>

namespace steady {

void StoredDistances::fill(Tile& tile) const {
  // Left of the diagonal, the stored values run down the tile's columns.
  if (tile.pairs == Pairs::kAll) {
    for (std::size_t j = tile.cols.begin; j < tile.cols.end; ++j) {
      for (std::size_t i = std::max(j, tile.rows.begin); i < tile.rows.end; ++i) {
        tile.get_row(i)[j - tile.cols.begin] = (*this)(i, j);
      }
    }
  }
  for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
    const std::size_t first = std::max(i + 1, tile.cols.begin);
    if (first >= tile.cols.end) continue;
    double* const out = tile.get_row(i) + (first - tile.cols.begin);
    if (is_subset_) {
      for (std::size_t j = first; j < tile.cols.end; ++j) out[j - first] = (*this)(i, j);
    } else {
      std::copy_n(condensed_ + get_condensed_index(stored_size_, i, first),
                  tile.cols.end - first, out);
    }
  }
}

std::unique_ptr<Distances> StoredDistances::make_subset(const Indices& points) const {
  auto result = std::make_unique<StoredDistances>(*this);
  result->points_ = compose_indices(points_, points);
  result->is_subset_ = true;
  return result;
}

}  // namespace steady
