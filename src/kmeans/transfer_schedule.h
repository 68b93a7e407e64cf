#pragma once

#include <algorithm>
#include <cstddef>

#include "support/matrix.h"

namespace steady::kmeans {

// Which comparisons Hartigan-Wong makes, and when it ends. It skips a pair of clusters
// that has not changed since the point's last visit. A step of a quick stage is one visit
// of a point, counted from 0.
class TransferSchedule {
 public:
  // stats::kmeans() abandons a start after this many consecutive quick sweeps.
  static constexpr std::size_t kReferenceSweepLimit = 50;

  TransferSchedule(std::size_t point_count, std::size_t cluster_count)
      : size_(point_count),
        live_until_(cluster_count, point_count),
        changed_until_(cluster_count, 0),
        converged_at_(point_count) {}

  void begin_full_sweep() { std::fill(changed_until_.begin(), changed_until_.end(), 0); }

  // The point of this full sweep from which all have been evaluated since the last
  // transfer. It exceeds the point count if that needs another sweep.
  std::size_t get_convergence_point() const { return converged_at_; }

  bool is_live_pair(std::size_t point, std::size_t own, std::size_t other) const {
    return point < live_until_[own] || point < live_until_[other];
  }
  // Every pair is live for the points below this one.
  std::size_t get_min_live_end() const {
    return *std::min_element(live_until_.begin(), live_until_.end());
  }

  void record_full_transfer(std::size_t point, std::size_t from, std::size_t to) {
    live_until_[from] = live_until_[to] = size_ + point;
    changed_until_[from] = changed_until_[to] = point;
    converged_at_ = size_ + point + 1;
  }

  // Returns true if the algorithm has converged.
  bool end_full_sweep() {
    if (converged_at_ == size_) return true;
    converged_at_ -= size_;
    for (std::size_t& point : live_until_) point -= std::min(point, size_);
    return false;
  }

  bool is_changed_pair(std::size_t step, std::size_t own, std::size_t other) const {
    return step < changed_until_[own] || step < changed_until_[other];
  }

  void record_quick_transfer(std::size_t step, std::size_t from, std::size_t to) {
    changed_until_[from] = changed_until_[to] = step + size_;
    live_until_[from] = live_until_[to] = size_;
    converged_at_ = size_;
  }

 private:
  std::size_t size_;
  // By cluster: the first point of this full sweep, and the first step of this quick
  // stage, that has already been evaluated against the cluster's current centre.
  Indices live_until_;
  Indices changed_until_;
  std::size_t converged_at_;
};

}  // namespace steady::kmeans
