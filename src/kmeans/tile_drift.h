#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "kmeans/data.h"
#include "support/job.h"

namespace steady::kmeans {

// The sequential algorithms rank a whole tile at once, then move centres as they visit
// its points. This tracks the drift of each centre since the ranking, which the margins
// of later points must exceed.
class TileDrift {
 public:
  TileDrift(const KmeansData& data, std::size_t clusters)
      : drifts_(clusters),
        terms_per_tile_(simd::kTile * clusters * data.get_feature_count()) {}

  // Also checks for interrupts, at intervals proportional to the work done.
  void begin_tile() {
    constexpr std::size_t kTermsPerInterruptCheck = std::size_t{1} << 20;
    if (max_drift_ != 0) std::fill(drifts_.begin(), drifts_.end(), 0.0F);
    max_drift_ = 0;
    terms_ += terms_per_tile_;
    if (terms_ < kTermsPerInterruptCheck) return;
    terms_ = 0;
    check_interrupt();
  }

  void add_step(std::size_t cluster, float step) {
    drifts_[cluster] += step;
    max_drift_ = std::max(max_drift_, drifts_[cluster]);
  }

  float get_drift(std::size_t cluster) const { return drifts_[cluster]; }
  bool is_best_unchanged(const simd::Ranking& ranking) const {
    return ranking.best_margin > drifts_[ranking.best] + max_drift_;
  }

 private:
  std::vector<float> drifts_;
  float max_drift_ = 0;
  std::size_t terms_per_tile_;
  std::size_t terms_ = 0;
};

}  // namespace steady::kmeans
