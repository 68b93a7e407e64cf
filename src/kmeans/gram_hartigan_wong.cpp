#include "kmeans/gram_hartigan_wong.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kmeans/gram_clusters.h"
#include "kmeans/transfer_schedule.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady::kmeans {

namespace {

constexpr Label kNoCluster = -1;

// The first of the lowest costs, and the second-lowest cost.
struct BestTwo {
  Label cluster = 0;
  double cost = kInfinity;
  double second_cost = kInfinity;

  void add_candidate(Label other, double other_cost) {
    cluster = other_cost < cost ? other : cluster;
    second_cost = std::min(second_cost, std::max(cost, other_cost));
    cost = std::min(cost, other_cost);
  }
};

// Of the `cluster_count` rows `centres`, the index of the nearest to `point` other than
// `excluded`. Ties go to the lowest index.
Label find_nearest_centre(const GramMatrix& gram, const std::size_t* centres,
                          std::size_t cluster_count, std::size_t point, Label excluded) {
  const auto estimate_distance = [&](std::size_t cluster) {
    if (static_cast<Label>(cluster) == excluded) return kInfinity;
    const std::size_t centre = centres[cluster];
    return gram.get_squared_norm(centre) - 2 * gram.get_row(centre)[point];
  };
  BestTwo estimates;
  for (std::size_t cluster = 0; cluster < cluster_count; ++cluster) {
    estimates.add_candidate(static_cast<Label>(cluster), estimate_distance(cluster));
  }
  const double limit = estimates.cost + 2 * gram.get_distance_error();
  if (estimates.second_cost > limit) return estimates.cluster;
  BestTwo exact;
  for (std::size_t cluster = 0; cluster < cluster_count; ++cluster) {
    if (estimate_distance(cluster) > limit) continue;
    exact.add_candidate(static_cast<Label>(cluster),
                        gram.compute_exact_distance(point, centres[cluster]));
  }
  return exact.cluster;
}

class GramHartiganWong {
 public:
  GramHartiganWong(const GramMatrix& gram, const std::size_t* initial_rows, Labels labels,
                   const Indices& sizes)
      : gram_(gram),
        initial_rows_(initial_rows),
        cluster_count_(sizes.size()),
        labels_(std::move(labels)),
        alternatives_(labels_.size(), kNoCluster),
        clusters_(gram, labels_, sizes),
        schedule_(labels_.size(), sizes.size()) {}

  std::optional<GramStartResult> run_iterations(std::size_t max_iterations) {
    std::size_t iteration = 1;
    for (; iteration <= max_iterations && is_certified_; ++iteration) {
      check_interrupt();
      if (run_full_sweep()) break;
      run_quick_stage();
      if (cluster_count_ == 2) break;
    }
    if (!is_certified_) return std::nullopt;
    const std::vector<double> upper_bounds = clusters_.compute_within_bounds(labels_, 1);
    return GramStartResult{
        {labels_, iteration},
        clusters_.compute_within_bounds(labels_, -1),
        std::accumulate(upper_bounds.begin(), upper_bounds.end(), 0.0)};
  }

 private:
  bool is_less(double a, double b) {
    is_certified_ = is_certified_ && clusters_.is_decisive(a - b);
    return a < b;
  }

  // Returns true if the algorithm has converged.
  bool run_full_sweep() {
    schedule_.begin_full_sweep();
    for (std::size_t point = 0; point < labels_.size(); ++point) {
      if (point == schedule_.get_convergence_point() || !is_certified_) return true;
      if (clusters_.get_size(labels_[point]) > 1) {
        evaluate_all_clusters(point);
      } else if (alternatives_[point] == kNoCluster) {
        alternatives_[point] = find_nearest_centre(gram_, initial_rows_, cluster_count_,
                                                   point, labels_[point]);
      }
    }
    return schedule_.end_full_sweep();
  }

  void evaluate_all_clusters(std::size_t point) {
    const Label own = labels_[point];
    BestTwo best;
    for (Label other = 0; other < static_cast<Label>(cluster_count_); ++other) {
      const bool is_candidate =
          other != own &&
          (schedule_.is_live_pair(point, own, other) || other == alternatives_[point]);
      best.add_candidate(other, is_candidate
                                    ? clusters_.compute_insertion_cost(point, other)
                                    : kInfinity);
    }
    alternatives_[point] = best.cluster;
    if (is_less(best.cost, best.second_cost) &&
        is_less(best.cost, clusters_.compute_removal_gain(point, own))) {
      schedule_.record_full_transfer(point, own, best.cluster);
      transfer_to_alternative(point);
    }
  }

  void run_quick_stage() {
    const std::size_t size = labels_.size();
    std::size_t last_step = size;
    for (std::size_t start = 0; start < last_step && is_certified_; start += size) {
      if (start == TransferSchedule::kReferenceSweepLimit * size) is_certified_ = false;
      for (std::size_t point = 0; point < size && start + point < last_step; ++point) {
        const Label own = labels_[point];
        const Label other = alternatives_[point];
        if (clusters_.get_size(own) > 1 &&
            is_less(clusters_.compute_insertion_cost(point, other),
                    clusters_.compute_removal_gain(point, own)) &&
            schedule_.is_changed_pair(start + point, own, other)) {
          schedule_.record_quick_transfer(start + point, own, other);
          transfer_to_alternative(point);
          last_step = start + point + size;
        }
      }
    }
  }

  void transfer_to_alternative(std::size_t point) {
    clusters_.transfer_point(point, labels_[point], alternatives_[point]);
    std::swap(labels_[point], alternatives_[point]);
  }

  const GramMatrix& gram_;
  const std::size_t* initial_rows_;
  std::size_t cluster_count_;
  Labels labels_;
  Labels alternatives_;
  GramClusters clusters_;
  TransferSchedule schedule_;
  bool is_certified_ = true;  // every decision so far is the reference's
};

}  // namespace

std::optional<GramStartResult> try_gram_hartigan_wong(const GramMatrix& gram,
                                                      const StartDraws& draws,
                                                      std::size_t start,
                                                      std::size_t max_iterations) {
  // No sum of dot products may overflow.
  const double max_sum_norm = gram.get_radius() * static_cast<double>(2 * gram.size());
  if (!std::isfinite(max_sum_norm * max_sum_norm)) return std::nullopt;
  const std::size_t k = draws.cluster_count;
  const std::size_t* const initial_rows = draws.rows.data() + start * k;
  Labels labels(gram.size());
  Indices sizes(k);
  for (std::size_t point = 0; point < labels.size(); ++point) {
    labels[point] = find_nearest_centre(gram, initial_rows, k, point, kNoCluster);
    ++sizes[labels[point]];
  }
  if (std::find(sizes.begin(), sizes.end(), 0) != sizes.end()) return std::nullopt;
  return GramHartiganWong(gram, initial_rows, std::move(labels), sizes)
      .run_iterations(max_iterations);
}

}  // namespace steady::kmeans
