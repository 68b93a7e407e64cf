// The cost of clusters with sizes m and n at distance d is d^2 / (1 / m + 1 / n). So it
// is within `limit` only if d^2 - limit / n <= limit / m, and the term limit / n is one
// more feature of the sketches' dot product.
#include "hclust/ward_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include "simd/sketch_filter.h"
#include "support/host_arithmetic.h"
#include "support/parallel.h"

namespace steady {

namespace {

using simd::kMaxBlock;

// `other` must come from candidates that `partner` has not seen.
void combine_partners(WardPartner& partner, const WardPartner& other) {
  partner.second_cost = std::min(
      {partner.second_cost, other.second_cost, std::max(partner.cost, other.cost)});
  if (std::tie(other.cost, other.slot) < std::tie(partner.cost, partner.slot)) {
    partner.cost = other.cost;
    partner.slot = other.slot;
  }
}

// The clusters whose partners are searched for, one to a row.
struct QueryBatch {
  QueryBatch(const WardCentroids& centroids, const Indices& slots)
      : values(kMaxBlock, centroids.get_values().get_feature_count()),
        box_values(kMaxBlock, centroids.get_box_features().size()) {
    for (std::size_t row = 0; row < slots.size(); ++row) {
      positions.push_back(centroids.get_position(slots[row]));
      for (std::size_t f = 0; f < values.get_feature_count(); ++f) {
        values(row, f) = centroids.get_values()(positions[row], f);
      }
      for (std::size_t i = 0; i < box_values.get_feature_count(); ++i) {
        box_values(row, i) = values(row, centroids.get_box_features()[i]);
      }
    }
  }

  Indices positions;
  Panels values;
  Panels box_values;
};

class PartnerSearch {
 public:
  PartnerSearch(const WardCentroids& centroids, const QueryBatch& queries, double slack)
      : centroids_(centroids),
        queries_(queries),
        slack_(slack),
        feature_count_(queries.values.get_feature_count()),
        partners_(queries.positions.size()),
        sketches_(partners_.size() * (feature_count_ + 1)) {
    cost_bounds_.fill(kInfinity);
    radii_.fill(kInfinity);
    thresholds_.fill(-std::numeric_limits<float>::infinity());
    for (std::size_t row = 0; row < partners_.size(); ++row) {
      const float* const sketch = centroids.get_sketch(queries.positions[row]);
      for (std::size_t f = 0; f < feature_count_; ++f) {
        sketches_[row * (feature_count_ + 1) + f] = sketch[f * kMaxBlock];
      }
    }
  }

  const std::vector<WardPartner>& get_partners() const { return partners_; }

  // Bounds each row's cost from the blocks around its own, and keeps no partner.
  void initialise_bounds() {
    const std::size_t block_count = centroids_.get_block_count();
    for (std::size_t row = 0; row < partners_.size(); ++row) {
      for (std::size_t i = 0; i <= block_count / 256; ++i) {
        const std::size_t block = (queries_.positions[row] / kMaxBlock) ^ i;
        if (block < block_count) search_block(block, make_bit_mask(row));
      }
      partners_[row] = {};
    }
  }

  void search_block(std::size_t block, BitMask rows) {
    constexpr std::size_t kMaxScalarCandidates = 6;
    const std::size_t box_size = queries_.box_values.get_feature_count();
    const double* const box = centroids_.get_box(block);
    rows = simd::find_balls_intersecting_box(make_balls(queries_.box_values, rows), box,
                                             box + box_size);
    if (rows == 0) return;
    std::array<BitMask, kMaxBlock> candidates;
    rows = simd::filter_sketches(
        sketches_.data(), centroids_.get_sketch(block * kMaxBlock), feature_count_ + 1,
        thresholds_.data(), rows, candidates.data());
    BitMask dense_rows = 0;
    for (const std::size_t row : SetBitRange{rows}) {
      const BitMask cols = candidates[row] & centroids_.get_occupied(block);
      if (count_bits(cols) > kMaxScalarCandidates) {
        dense_rows |= make_bit_mask(row);
        continue;
      }
      for (const std::size_t col : SetBitRange{cols}) {
        const std::size_t position = block * kMaxBlock + col;
        add_candidate(row, position, compute_squared_distance(row, position));
      }
    }
    if (dense_rows != 0) search_unfiltered(block, dense_rows);
  }

 private:
  simd::Balls make_balls(const Panels& centres, BitMask rows) const {
    return {centres.get_panels_from(0), centres.get_feature_count(), radii_.data(), rows};
  }

  void search_unfiltered(std::size_t block, BitMask rows) {
    simd::Matches matches;
    for (const std::size_t offset : {std::size_t{0}, kMaxBlock / 2}) {
      const std::size_t first = block * kMaxBlock + offset;
      simd::match_directly(make_balls(queries_.values, rows),
                           centroids_.get_values().get_panels_from(first),
                           centroids_.get_occupied(block) >> offset, matches);
      for (const std::size_t row : SetBitRange{matches.rows}) {
        const WardPartner& partner = partners_[row];
        for (const std::size_t col : SetBitRange{matches.cols[row]}) {
          // Among many equal rows, only a lower slot changes the partner.
          if (partner.second_cost == 0 && centroids_.get_slot(first + col) > partner.slot)
            continue;
          add_candidate(row, first + col, matches.key(row, col));
        }
      }
    }
  }

  double compute_squared_distance(std::size_t row, std::size_t position) const {
    double square = 0;
    for (std::size_t f = 0; f < feature_count_; ++f) {
      const double difference =
          queries_.values(row, f) - centroids_.get_values()(position, f);
      square = host_mul_add(HostLanguage::kC, difference, difference, square);
    }
    return square;
  }

  void add_candidate(std::size_t row, std::size_t position, double square) {
    if (position == queries_.positions[row]) return;
    const double own_size = centroids_.get_cluster_size(queries_.positions[row]);
    const double size = centroids_.get_cluster_size(position);
    const double cost = square * (size * own_size / (size + own_size));
    combine_partners(partners_[row], {centroids_.get_slot(position), cost, kInfinity});
    if (cost < cost_bounds_[row]) set_cost_bound(row, cost, own_size);
  }

  void set_cost_bound(std::size_t row, double cost, double own_size) {
    cost_bounds_[row] = cost;
    const double root = std::sqrt(cost) + slack_;
    const double tolerance = 1 + simd::get_sketch_tolerance(feature_count_ + 1);
    // The constant covers the underflow of a cost.
    radii_[row] =
        root * root * tolerance * (1 / own_size + 1 / centroids_.get_min_cluster_size()) +
        std::numeric_limits<double>::min();
    const double scaled_root = root * centroids_.get_sketch_scale();
    const double half_limit = scaled_root * scaled_root * tolerance / 2;
    if (!(half_limit < std::numeric_limits<float>::max())) return;
    const float* const sketch = centroids_.get_sketch(queries_.positions[row]);
    sketches_[row * (feature_count_ + 1) + feature_count_] =
        static_cast<float>(half_limit);
    thresholds_[row] = static_cast<float>(-sketch[(feature_count_ + 1) * kMaxBlock] -
                                          half_limit / own_size);
  }

  const WardCentroids& centroids_;
  const QueryBatch& queries_;
  double slack_;
  std::size_t feature_count_;
  // By row.
  std::vector<WardPartner> partners_;
  std::vector<float> sketches_;  // the sketched features, then half the cost limit
  std::array<double, kMaxBlock> cost_bounds_;
  std::array<double, kMaxBlock> radii_;  // squared
  std::array<float, kMaxBlock> thresholds_;
};

}  // namespace

std::vector<WardPartner> find_ward_partners(const WardCentroids& centroids,
                                            const Indices& slots, double slack) {
  constexpr std::size_t kBlocksPerTask = 16;
  if (slots.empty()) return {};
  const QueryBatch queries(centroids, slots);
  PartnerSearch initial(centroids, queries, slack);
  initial.initialise_bounds();
  // The result is independent of the order of the candidates, so a worker keeps its
  // bounds from task to task.
  std::vector<PartnerSearch> searches(get_worker_count(), initial);
  parallel_ranges(
      centroids.get_block_count(), kBlocksPerTask, [&](Range blocks, std::size_t worker) {
        for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
          searches[worker].search_block(block, make_low_bits_mask(slots.size()));
        }
      });
  std::vector<WardPartner> partners(slots.size());
  for (const PartnerSearch& search : searches) {
    for (std::size_t row = 0; row < slots.size(); ++row) {
      combine_partners(partners[row], search.get_partners()[row]);
    }
  }
  return partners;
}

}  // namespace steady
