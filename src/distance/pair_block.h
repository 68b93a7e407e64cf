#pragma once

#include "distance/distances.h"
#include "distance/panels.h"
#include "simd/pair_kernels.h"

namespace steady {

// The pair-kernel arguments for `tile`, with `counts` and `power` unset.
inline simd::PairBlock make_pair_block(const Panels& rows, const Panels& cols,
                                       Tile& tile) {
  simd::PairBlock block{};
  block.row_panels = rows.get_panels_from(tile.rows.begin);
  block.col_panels = cols.get_panels_from(tile.cols.begin);
  block.row_count = tile.rows.size();
  block.col_count = tile.cols.size();
  block.features = rows.get_feature_count();
  block.upper_only = tile.pairs == Pairs::kUpper && tile.rows.begin == tile.cols.begin;
  block.sums = tile.get_row(tile.rows.begin);
  block.stride = Tile::kStride;
  return block;
}

}  // namespace steady
