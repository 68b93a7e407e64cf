// Hartigan and Wong (1979), "A k-means clustering algorithm", Applied Statistics 28. A
// point is transferred if that lowers the objective. A full sweep evaluates every cluster
// for it and records the best as its alternative; quick sweeps evaluate only that one.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include "kmeans/algorithms.h"
#include "kmeans/tile_drift.h"
#include "kmeans/transfer_schedule.h"
#include "kmeans/transfers.h"
#include "support/constants.h"
#include "support/error.h"
#include "support/job.h"

namespace steady::kmeans {

namespace {

constexpr float kExpired = -std::numeric_limits<float>::infinity();

// Large data needs more quick sweeps than the reference's limit, so the stage continues,
// but from then on a transfer must gain more than this, since exact ties would otherwise
// cycle.
constexpr double kMinRelativeGain = 1e-9;

Centres& initialise_means(Centres& centres, const Labels& labels) {
  centres.set_to_means(labels.data());
  const Indices& sizes = centres.get_sizes();
  if (std::find(sizes.begin(), sizes.end(), 0) != sizes.end()) {
    throw Error("empty_cluster",
                "A row of `centers` is the nearest centre of no row of `x`. Supply "
                "centres within the range of `x`, or a cluster count.");
  }
  return centres;
}

class HartiganWong {
 public:
  HartiganWong(const KmeansData& data, Centres& centres)
      : data_(data),
        size_(data.size()),
        initial_matrix_(centres.to_matrix()),
        labels_(assign_to_nearest(data, centres)),
        centres_(initialise_means(centres, labels_)),
        transfers_(data, centres),
        drift_(data, centres.get_cluster_count()),
        alternatives_(round_up(size_, simd::kScanBlock), 0),
        expiry_(alternatives_.size(), kExpired),
        schedule_(size_, centres.get_cluster_count()) {
    labels_.resize(alternatives_.size(), 0);
  }

  StartResult run_iterations(std::size_t max_iterations) {
    std::size_t iteration = 1;
    for (; iteration <= max_iterations; ++iteration) {
      if (run_full_sweep()) break;
      run_quick_stage();
      // With two clusters the quick stage has considered every transfer.
      if (is_stalled_ || centres_.get_cluster_count() == 2) break;
    }
    labels_.resize(size_);
    centres_.set_to_means(labels_.data());
    return {std::move(labels_), iteration};
  }

 private:
  // Returns true once every point has been evaluated since the last transfer.
  bool run_full_sweep() {
    schedule_.begin_full_sweep();
    transfers_.renew_anchors();
    const simd::PairScan scan = make_pair_scan();
    const std::size_t min_live_end = schedule_.get_min_live_end();
    for (std::size_t first = 0; first < size_; first += simd::kTile) {
      const std::size_t end = std::min(size_, first + simd::kTile);
      simd::TileRanking ranking;
      rank_tile(first, ranking);
      // The row of a singleton cluster keeps its alternative, whatever the ranking.
      const std::size_t max_stable_count =
          transfers_.has_singleton()
              ? 0
              : std::min(end, schedule_.get_convergence_point()) - first;
      const std::size_t stable_count =
          simd::record_stable_points(ranking, scan, centres_.get_cluster_count(), first,
                                     max_stable_count, end <= min_live_end);
      for (std::size_t i = first + stable_count + 1; i < end; ++i) {
        if (ranking.transfer_margin[i - first] > 0) data_.prefetch_exact_row(i);
      }
      for (std::size_t i = first + stable_count; i < end; ++i) {
        if (i == schedule_.get_convergence_point()) return true;
        const Label previous_label = labels_[i];
        evaluate_all_clusters(i, ranking[i - first]);
        if (reranks_ && labels_[i] != previous_label && end - i > 4)
          rank_tile(first, ranking);
      }
    }
    has_alternatives_ = true;
    return schedule_.end_full_sweep();
  }

  simd::PairScan make_pair_scan() {
    return {
        data_.get_rounded_row(0),  data_.get_tile_errors(), labels_.data(),
        alternatives_.data(),      expiry_.data(),          transfers_.get_min_drift(),
        transfers_.get_max_drift()};
  }

  void rank_tile(std::size_t first, simd::TileRanking& ranking) {
    drift_.begin_tile();
    simd::rank_tile(centres_.get_rounded(), data_.get_tile(first), labels_.data() + first,
                    data_.get_row_error(first), ranking);
  }

  bool is_candidate_cluster(std::size_t point, Label cluster) const {
    return schedule_.is_live_pair(point, labels_[point], cluster) ||
           cluster == alternatives_[point];
  }

  void evaluate_all_clusters(std::size_t point, const simd::Ranking& tiled) {
    const Label own = labels_[point];
    if (centres_.get_sizes()[own] == 1) {
      alternatives_[point] = get_alternative(point);
      expiry_[point] = kExpired;
      return;
    }
    if (drift_.is_best_unchanged(tiled) &&
        apply_ranking(point, tiled,
                      drift_.get_drift(own) + drift_.get_drift(tiled.best))) {
      return;
    }
    const simd::Ranking current =
        simd::rank_row(centres_.get_rounded(), data_.get_rounded_row(point), own,
                       data_.get_row_error(point));
    if (!(current.best_margin > 0 && apply_ranking(point, current, 0)))
      evaluate_all_clusters_exactly(point);
  }

  // Applies `ranking` and returns true if its margins exceed `drift_bound`.
  bool apply_ranking(std::size_t point, const simd::Ranking& ranking, float drift_bound) {
    if (!is_candidate_cluster(point, ranking.best)) return false;
    if (ranking.stay_margin > drift_bound) {
      const float* const min_drift = transfers_.get_min_drift();
      alternatives_[point] = ranking.best;
      expiry_[point] = (ranking.stay_margin - drift_bound) +
                       (min_drift[labels_[point]] + min_drift[ranking.best]);
      return true;
    }
    if (!(ranking.transfer_margin > drift_bound)) return false;
    transfer_in_full_sweep(point, ranking.best);
    return true;
  }

  // Before the first sweep a point's alternative is the second nearest initial centre.
  // That only breaks ties, so it is found on demand.
  Label get_alternative(std::size_t point) {
    if (has_alternatives_) return alternatives_[point];
    if (!initial_centres_) initial_centres_.emplace(data_, initial_matrix_.get_view());
    return initial_centres_->find_nearest(data_.get_exact_row(point, scratch_),
                                          labels_[point]);
  }

  double compute_removal_gain(const double* row, Label own) const {
    return centres_.compute_squared_distance(row, own) *
           transfers_.get_leave_weight(own) * gain_factor_;
  }

  // The form of each comparison, a division here and a product there, decides ties.
  void evaluate_all_clusters_exactly(std::size_t point) {
    const Label own = labels_[point];
    const Label alternative = get_alternative(point);
    const double* const row = data_.get_exact_row(point, scratch_);
    Label best = alternative;
    double cost = centres_.compute_squared_distance(row, alternative) *
                  transfers_.get_join_weight(alternative);
    for (Label other = 0; other < static_cast<Label>(centres_.get_cluster_count());
         ++other) {
      if (other == own || other == alternative || !is_candidate_cluster(point, other))
        continue;
      const double squares = centres_.compute_squared_distance(row, other);
      if (squares < cost / transfers_.get_join_weight(other)) {
        cost = squares * transfers_.get_join_weight(other);
        best = other;
      }
    }
    alternatives_[point] = best;
    expiry_[point] = kExpired;
    if (cost < compute_removal_gain(row, own)) transfer_in_full_sweep(point, best);
  }

  void transfer_in_full_sweep(std::size_t point, Label to) {
    schedule_.record_full_transfer(point, labels_[point], to);
    transfer_point(point, to);
  }

  void transfer_point(std::size_t point, Label to) {
    const Label from = std::exchange(labels_[point], to);
    const double* const row = data_.get_exact_row(point, scratch_);
    drift_.add_step(from, transfers_.apply_transfer(from, row, -1));
    drift_.add_step(to, transfers_.apply_transfer(to, row, 1));
    alternatives_[point] = from;
    expiry_[point] = kExpired;
  }

  // The running means can carry rounding errors as large as the distances, after an
  // extreme outlier has left a cluster or if the rows differ only in their last bits.
  // Transfers then cycle. So beyond the reference's limit the objective, recomputed from
  // the labels, must decrease between checks, which are made at doubling intervals.
  void check_progress() {
    gain_factor_ = 1 - kMinRelativeGain;
    const std::size_t count = ++extra_sweep_count_;
    if (count != next_progress_check_) return;
    next_progress_check_ = 2 * count + 14;
    Centres means(data_, initial_matrix_.get_view());
    means.set_to_means(labels_.data());
    double objective = 0;
    for (std::size_t point = 0; point < size_; ++point) {
      if (point % 4096 == 0) check_interrupt();
      objective += means.compute_squared_distance(data_.get_exact_row(point, scratch_),
                                                  labels_[point]);
    }
    is_stalled_ = !(objective < std::exchange(checked_objective_, objective));
  }

  // Runs until no point prefers its alternative, or the start stalls.
  void run_quick_stage() {
    const std::size_t interrupt_interval = data_.get_rows_per_block() * simd::kScanBlock;
    const simd::PairScan scan = make_pair_scan();
    const simd::DirectScan direct_scan = {data_.get_tile(0), data_.get_tile_errors(),
                                          labels_.data(), alternatives_.data(),
                                          centre_tile_.data()};
    if (scans_directly_) {
      for (std::size_t cluster = 0; cluster < centres_.get_cluster_count(); ++cluster) {
        copy_to_centre_tile(cluster);
      }
    }
    std::size_t last_step = size_;
    std::size_t next_interrupt_check = interrupt_interval;
    for (std::size_t start = 0; start < last_step; start += size_) {
      if (extra_sweep_count_ > 0 ||
          start == TransferSchedule::kReferenceSweepLimit * size_)
        check_progress();
      if (is_stalled_) return;
      transfers_.renew_anchors();
      for (std::size_t point = 0; point < size_ && start + point < last_step;) {
        if (start + point >= next_interrupt_check) {
          check_interrupt();
          next_interrupt_check += interrupt_interval;
        }
        const std::size_t end =
            std::min({size_, last_step - start, next_interrupt_check - start});
        simd::TransferCandidates found;
        if (scans_directly_) {
          simd::find_transfer_candidates_directly(centres_.get_rounded(), direct_scan,
                                                  point, end, found);
        } else {
          simd::find_transfer_candidates(centres_.get_rounded(), scan, point, end, found);
        }
        point = found.end;
        for (std::size_t i = 0; i < found.count; ++i) {
          const std::size_t step = start + found.points[i];
          if (!try_quick_transfer(found.points[i], found.transfer_margins[i], step))
            continue;
          // The transfer invalidates the rest of the scan.
          point = found.points[i] + 1;
          last_step = step + size_;
          break;
        }
      }
    }
  }

  bool try_quick_transfer(std::size_t point, float transfer_margin, std::size_t step) {
    const Label own = labels_[point];
    const Label alternative = alternatives_[point];
    if (!schedule_.is_changed_pair(step, own, alternative) ||
        centres_.get_sizes()[own] == 1)
      return false;
    if (!(transfer_margin > 0)) {
      const double* const row = data_.get_exact_row(point, scratch_);
      const double limit =
          compute_removal_gain(row, own) / transfers_.get_join_weight(alternative);
      if (centres_.compute_squared_distance(row, alternative) >= limit) return false;
    }
    schedule_.record_quick_transfer(step, own, alternative);
    if (scans_directly_) {
      transfer_unbounded(point, alternative);
    } else {
      transfer_point(point, alternative);
    }
    return true;
  }

  void transfer_unbounded(std::size_t point, Label to) {
    const Label from = std::exchange(labels_[point], to);
    const double* const row = data_.get_exact_row(point, scratch_);
    transfers_.apply_unbounded_transfer(from, row, -1);
    transfers_.apply_unbounded_transfer(to, row, 1);
    alternatives_[point] = from;
    copy_to_centre_tile(from);
    copy_to_centre_tile(to);
  }

  void copy_to_centre_tile(std::size_t cluster) {
    const simd::RoundedCentres& rounded = centres_.get_rounded();
    for (std::size_t feature = 0; feature < rounded.features; ++feature) {
      centre_tile_[feature * simd::kTile + cluster] =
          rounded.values[cluster * rounded.stride + feature];
    }
  }

  const KmeansData& data_;
  const std::size_t size_;
  const Matrix initial_matrix_;
  std::optional<Centres> initial_centres_;
  Labels labels_;
  Centres& centres_;
  TransferTracker transfers_;
  TileDrift drift_;
  Labels alternatives_;
  std::vector<float> expiry_;  // see simd::PairScan
  TransferSchedule schedule_;
  // One transfer shifts the centre of a small cluster by more than most margins. With few
  // values to compare, ranking the tile again is then faster than ranking each point.
  const bool reranks_ = size_ < 32 * centres_.get_cluster_count() &&
                        centres_.get_cluster_count() * data_.get_feature_count() <= 256;
  const bool scans_directly_ =
      simd::prefers_direct_scan(centres_.get_cluster_count(), data_.get_feature_count());
  std::vector<float> centre_tile_ =
      std::vector<float>(scans_directly_ ? simd::kTile * data_.get_feature_count() : 0);
  bool has_alternatives_ = false;
  double gain_factor_ = 1;
  std::size_t extra_sweep_count_ = 0;
  std::size_t next_progress_check_ = 1;
  double checked_objective_ = kInfinity;
  bool is_stalled_ = false;
  std::vector<double> scratch_;
};

}  // namespace

StartResult run_hartigan_wong(const KmeansData& data, Centres& centres,
                              std::size_t max_iterations) {
  return HartiganWong(data, centres).run_iterations(max_iterations);
}

}  // namespace steady::kmeans
