#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "kmeans/centres.h"
#include "kmeans/data.h"
#include "support/buffer.h"

namespace steady::kmeans {

// The weights of Hartigan-Wong's clusters, and for each a cumulative drift that bounds
// the change in any point's weighted distance to it. Between two times, that change is at
// most the later get_max_drift() minus the earlier get_min_drift().
//
// Successive transfers move a centre in nearly independent directions, so the drift is
// not the sum of their lengths: it is the displacement from a periodically renewed
// anchor.
class TransferTracker {
 public:
  // The centres must be means, of at least one row each.
  TransferTracker(const KmeansData& data, Centres& centres);

  // Multiplied by a squared distance: the decrease of the objective if the point leaves
  // `cluster`, and the increase if it joins.
  double get_leave_weight(std::size_t cluster) const {
    return clusters_[cluster].current.leave;
  }
  double get_join_weight(std::size_t cluster) const {
    return clusters_[cluster].current.join;
  }

  bool has_singleton() const {
    const Indices& sizes = centres_.get_sizes();
    return std::find(sizes.begin(), sizes.end(), 1) != sizes.end();
  }

  // Both are padded to a multiple of simd::kScanBlock.
  const float* get_min_drift() const { return min_drift_.data(); }
  const float* get_max_drift() const { return max_drift_.data(); }

  // A row joins (`change` 1) or leaves (-1). Returns the bound for this one step.
  float apply_transfer(std::size_t cluster, const double* row, int change);

  // apply_transfer() without the bounds: get_min_drift() and get_max_drift() are invalid
  // afterwards.
  void apply_unbounded_transfer(std::size_t cluster, const double* row, int change);

  void renew_anchors();

 private:
  struct TransferWeights {
    double leave;
    double join;
  };
  struct ClusterState {
    TransferWeights current;
    TransferWeights at_anchor;
    double drift_to_anchor = 0;
    double from_anchor = 0;
    std::size_t steps_from_anchor = 0;
  };

  static TransferWeights compute_weights(std::size_t size);
  static double compute_change_bound(TransferWeights from, TransferWeights to,
                                     double displacement, double max_distance);
  void renew_anchor(std::size_t cluster);
  void update_bounds(std::size_t cluster);

  const KmeansData& data_;
  Centres& centres_;
  std::vector<ClusterState> clusters_;
  Buffer<double> anchors_;
  std::vector<float> min_drift_;
  std::vector<float> max_drift_;
};

}  // namespace steady::kmeans
