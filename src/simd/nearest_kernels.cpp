#include "simd/nearest_kernels.h"

#include "support/bits.h"
#include "support/buffer.h"

#define STEADY_KERNELS "simd/nearest_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

std::size_t get_float_lane_count() { return STEADY_DISPATCH(get_float_lane_count)(); }

void rank_tile(const RoundedCentres& centres, const float* tile, const std::int32_t* own,
               float absolute_error, TileRanking& ranking) {
  if (own == nullptr) {
    STEADY_DISPATCH(rank_tile<false>)(centres, tile, own, absolute_error, ranking);
  } else {
    STEADY_DISPATCH(rank_tile<true>)(centres, tile, own, absolute_error, ranking);
  }
}

void gather_tile(const float* rows, std::size_t stride, const std::size_t* points,
                 float* tile) {
  STEADY_DISPATCH(gather_tile)(rows, stride, points, tile);
}

Ranking rank_row(const RoundedCentres& centres, const float* row, std::int32_t own,
                 float absolute_error) {
  return STEADY_DISPATCH(rank_row)(centres, row, own, absolute_error);
}

std::size_t record_stable_points(const TileRanking& ranking, const PairScan& scan,
                                 std::size_t cluster_count, std::size_t first,
                                 std::size_t max_count, bool may_change_alternative) {
  return STEADY_DISPATCH(record_stable_points)(ranking, scan, cluster_count, first,
                                               max_count, may_change_alternative);
}

void find_transfer_candidates(const RoundedCentres& centres, const PairScan& scan,
                              std::size_t begin, std::size_t end,
                              TransferCandidates& found) {
  STEADY_DISPATCH(find_transfer_candidates)(centres, scan, begin, end, found);
}

bool prefers_direct_scan(std::size_t centre_count, std::size_t feature_count) {
  return STEADY_DISPATCH(prefers_direct_scan)(centre_count, feature_count);
}

void find_transfer_candidates_directly(const RoundedCentres& centres,
                                       const DirectScan& scan, std::size_t begin,
                                       std::size_t end, TransferCandidates& found) {
  STEADY_DISPATCH(find_transfer_candidates_directly)(centres, scan, begin, end, found);
}

}  // namespace steady::simd
