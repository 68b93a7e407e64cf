// Consensus (Monti et al. 2003): of the resamples that held both points of a pair, the
// share that clustered them together. Only each resample's labels are kept, and a pair's
// counts are made when they are needed, by comparing bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "distance/distances.h"
#include "support/matrix.h"

namespace steady::resample {

// Above this many points, the histogram, the labels and the item consensus are estimated.
constexpr std::size_t kConsensusExactLimit = 5000;

// A permutation of 0, ..., count - 1 that is unrelated to the order of the data, and the
// same on every call, so that estimates leave R's generator untouched.
Indices make_fixed_permutation(std::size_t count);

// Borrowed labels, by point, then k, then resample: from 1, 0 for noise, and negative
// where the point was not drawn or the fit failed.
struct Assignments {
  const int* labels;
  std::size_t point_count;
  std::size_t k_count;
  std::size_t resample_count;

  const int* get_labels(std::size_t k_index, std::size_t resample) const {
    return labels + (resample * k_count + k_index) * point_count;
  }
};

// Counts, for pairs of points, the resamples in which they meet.
class PairCounter {
 public:
  enum class PairEvent { kDrawnTogether, kClusteredTogether };

  // Point i is rows[i] of the assignments.
  PairCounter(const Assignments& assignments, std::size_t k_index, const Indices& rows,
              PairEvent event);

  // Between a point and at most Tile::kCols others. `counts` has capacity Tile::kCols.
  void count_events(std::size_t point, Range others, std::uint32_t* counts) const;

  bool operator==(const PairCounter& other) const { return codes_ == other.codes_; }

 private:
  std::size_t stride_;
  std::vector<std::uint8_t> codes_;
};

// The consensus at one k, served tile by tile like any distances.
class Consensus final : public Distances {
 public:
  enum class Form {
    kShare,    // NaN for a pair that was never drawn
    kDistance  // one minus the share, and 1 for such a pair
  };

  Consensus(const Assignments& assignments, std::size_t k_index, Form form)
      : Consensus(assignments, k_index, form,
                  make_index_sequence(assignments.point_count)) {}
  Consensus(const Assignments& assignments, std::size_t k_index, Form form, Indices rows);

  std::size_t size() const override { return rows_.size(); }
  void fill(Tile& tile) const override;
  std::unique_ptr<Distances> make_subset(const Indices& points) const override;

 private:
  Assignments assignments_;
  std::size_t k_index_;
  Form form_;
  Indices rows_;
  PairCounter drawn_;
  PairCounter clustered_;
};

}  // namespace steady::resample
