#include "kmeans/transfers.h"

#include <algorithm>
#include <cmath>

#include "kmeans/algorithms.h"

namespace steady::kmeans {

TransferTracker::TransferTracker(const KmeansData& data, Centres& centres)
    : data_(data),
      centres_(centres),
      clusters_(centres.get_cluster_count()),
      anchors_(centres.get_cluster_count() * data.get_exact_stride()),
      min_drift_(round_up(centres.get_cluster_count(), simd::kScanBlock)),
      max_drift_(min_drift_.size()) {
  for (std::size_t cluster = 0; cluster < clusters_.size(); ++cluster) {
    clusters_[cluster].current = compute_weights(centres.get_sizes()[cluster]);
    renew_anchor(cluster);
    update_bounds(cluster);
  }
}

// A cluster's last row never leaves, so its weight only has to be finite.
TransferTracker::TransferWeights TransferTracker::compute_weights(std::size_t size) {
  const double rows = static_cast<double>(size);
  return {size > 1 ? rows / (rows - 1) : 2, rows / (rows + 1)};
}

// A weighted distance is sqrt(weight) times a distance of at most `max_distance`. Weights
// are at least 1/2, where the root's slope is below 0.71, and `leave` exceeds either
// root.
double TransferTracker::compute_change_bound(TransferWeights from, TransferWeights to,
                                             double displacement, double max_distance) {
  const double reweighted =
      std::max(std::fabs(to.leave - from.leave), std::fabs(to.join - from.join));
  return from.leave * displacement + 0.71 * reweighted * max_distance;
}

float TransferTracker::apply_transfer(std::size_t cluster, const double* row,
                                      int change) {
  constexpr std::size_t kStepsPerAnchor = 16;
  ClusterState& state = clusters_[cluster];
  const simd::Displacement squares =
      centres_.update_mean(simd::MeanUpdate::kHartiganWong, cluster, row, change,
                           anchors_.data() + cluster * data_.get_exact_stride());
  const double scale = data_.get_rounding().scale;
  const double max_distance = data_.get_radius() + std::sqrt(squares.from_origin) * scale;
  const TransferWeights next = compute_weights(centres_.get_sizes()[cluster]);
  const double step = compute_change_bound(
      state.current, next, std::sqrt(squares.from_previous) * scale, max_distance);
  state.from_anchor = compute_change_bound(
      state.at_anchor, next, std::sqrt(squares.from_anchor) * scale, max_distance);
  state.current = next;
  if (++state.steps_from_anchor == kStepsPerAnchor) renew_anchor(cluster);
  update_bounds(cluster);
  return static_cast<float>(step * kRoundUp);
}

void TransferTracker::apply_unbounded_transfer(std::size_t cluster, const double* row,
                                               int change) {
  centres_.update_mean_unmeasured(cluster, row, change);
  const TransferWeights weights = compute_weights(centres_.get_sizes()[cluster]);
  clusters_[cluster].current = weights;
  centres_.set_weights(cluster, weights.leave, weights.join);
}

void TransferTracker::renew_anchors() {
  for (std::size_t cluster = 0; cluster < clusters_.size(); ++cluster) {
    if (clusters_[cluster].steps_from_anchor == 0) continue;
    renew_anchor(cluster);
    update_bounds(cluster);
  }
}

void TransferTracker::renew_anchor(std::size_t cluster) {
  ClusterState& state = clusters_[cluster];
  state = {state.current, state.current, state.drift_to_anchor + state.from_anchor};
  const std::size_t stride = data_.get_exact_stride();
  std::copy_n(centres_.get_exact(cluster), stride, anchors_.data() + cluster * stride);
}

void TransferTracker::update_bounds(std::size_t cluster) {
  const ClusterState& state = clusters_[cluster];
  centres_.set_weights(cluster, state.current.leave, state.current.join);
  min_drift_[cluster] = static_cast<float>(state.drift_to_anchor - state.from_anchor);
  max_drift_[cluster] =
      static_cast<float>((state.drift_to_anchor + state.from_anchor) * kRoundUp);
}

}  // namespace steady::kmeans
