// Single-precision comparisons of points with centres. Each returns margins: lower bounds
// on differences of distances, net of all rounding errors. A positive margin
// decides a comparison; any other value, including NaN, requires exact arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>

namespace steady::simd {

// Feature f of a tile's point i is at f * kTile + i.
constexpr std::size_t kTile = 16;

// Arrays that find_transfer_candidates() reads are padded to a multiple of this.
constexpr std::size_t kScanBlock = 32;

// Rows of floats are padded with zeros to a multiple of this.
std::size_t get_float_lane_count();

struct RoundedCentres {
  const float* values;  // a row of `stride` for each
  std::size_t count;
  std::size_t features;
  std::size_t stride;
  // The weights of a squared distance, for a point inside and outside the cluster.
  // Both are padded to a multiple of kTile.
  const float* leave_weight;
  const float* join_weight;
  float tolerance;  // the relative error of a distance
};

// The best cluster for a point other than its own, and the margins of that choice.
struct Ranking {
  std::int32_t best;
  float best_margin;      // of `best` over the other candidates
  float stay_margin;      // of the point's own cluster over `best`
  float transfer_margin;  // of `best` over the point's own cluster
};

struct TileRanking {
  std::int32_t best[kTile];
  float best_margin[kTile];
  float stay_margin[kTile];
  float transfer_margin[kTile];

  Ranking operator[](std::size_t lane) const {
    return {best[lane], best_margin[lane], stay_margin[lane], transfer_margin[lane]};
  }
};

// If `own` is null, all clusters are unweighted candidates, and only `best` and
// `best_margin` are set.
// `absolute_error` is the absolute error of a margin.
void rank_tile(const RoundedCentres& centres, const float* tile, const std::int32_t* own,
               float absolute_error, TileRanking& ranking);

// Makes a tile, of `stride` features, from kTile of the rows.
void gather_tile(const float* rows, std::size_t stride, const std::size_t* points,
                 float* tile);

// rank_tile() for one row, always weighted. An `own` of -1 makes every cluster a
// candidate.
Ranking rank_row(const RoundedCentres& centres, const float* row, std::int32_t own,
                 float absolute_error);

// Point i is known to prefer own[i] to alternative[i] while expiry[i] exceeds the sum of
// the two clusters' `max_drift`. A new margin is stored plus the sum of their
// `min_drift`.
struct PairScan {
  const float* rows;
  const float* tile_errors;
  const std::int32_t* own;
  std::int32_t* alternative;
  float* expiry;
  const float* min_drift;  // padded to kScanBlock, as is max_drift
  const float* max_drift;
};

// Stores the alternative and the expiry of the leading points of the tile at `first` that
// certainly stay in their cluster, and returns their count, at most `max_count`.
// `ranking` must be current. Unless `may_change_alternative`, the run also ends at a
// point whose best cluster is not its alternative.
std::size_t record_stable_points(const TileRanking& ranking, const PairScan& scan,
                                 std::size_t cluster_count, std::size_t first,
                                 std::size_t max_count, bool may_change_alternative);

// The points below `end`, in ascending order, that may prefer their alternative.
struct TransferCandidates {
  static constexpr std::size_t kCapacity = 4;

  std::size_t end;
  std::size_t count;
  std::size_t points[kCapacity];
  float transfer_margins[kCapacity];
};

// Scans from `begin` until it finds a candidate or reaches `end`.
void find_transfer_candidates(const RoundedCentres& centres, const PairScan& scan,
                              std::size_t begin, std::size_t end,
                              TransferCandidates& found);

// With few features and centres, recomputing every margin a tile at a time is faster than
// maintaining PairScan's bounds.
bool prefers_direct_scan(std::size_t centre_count, std::size_t feature_count);

struct DirectScan {
  const float* tiles;
  const float* tile_errors;
  const std::int32_t* own;
  const std::int32_t* alternative;
  const float* centre_tile;  // the rounded centres, in the layout of a tile
};

// find_transfer_candidates() without bounds. prefers_direct_scan() must hold.
void find_transfer_candidates_directly(const RoundedCentres& centres,
                                       const DirectScan& scan, std::size_t begin,
                                       std::size_t end, TransferCandidates& found);

}  // namespace steady::simd
