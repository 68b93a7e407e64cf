// Lloyd's algorithm, with one bound for each point after Hamerly (2010), "Making k-means
// even faster": a point keeps its centre until the centres have moved by its margin.
#include <algorithm>
#include <cmath>

#include "kmeans/algorithms.h"
#include "kmeans/running_means.h"
#include "support/parallel.h"

namespace steady::kmeans {

namespace {

using simd::kTile;

// A grain size that amortises the task overhead and keeps interrupt latency low.
std::size_t get_rows_per_task(const KmeansData& data, const Centres& centres) {
  constexpr std::size_t kTermsPerTask = std::size_t{1} << 21;
  const std::size_t terms = centres.get_cluster_count() * (data.get_feature_count() + 8);
  return round_up(std::min(data.size(), divide_up(kTermsPerTask, terms)), kTile);
}

class Lloyd {
 public:
  Lloyd(const KmeansData& data, Centres& centres)
      : data_(data),
        centres_(centres),
        means_(data, centres),
        grain_(get_rows_per_task(data, centres)),
        expiry_(data.size(), -1),
        drift_(centres.get_cluster_count()),
        min_drift_(centres.get_cluster_count()),
        max_drift_(centres.get_cluster_count()),
        workers_(get_worker_count()) {}

  StartResult run_iterations(std::size_t max_iterations) {
    std::size_t iteration = 1;
    for (; iteration <= max_iterations; ++iteration) {
      const Matrix before = centres_.to_matrix();
      const std::vector<Reassignment> moves = find_moves();
      if (moves.empty() && iteration > 1) break;
      means_.apply_reassignments(moves);
      accumulate_drift(before.get_view());
    }
    means_.make_exact();
    return {means_.get_labels(), iteration};
  }

 private:
  struct alignas(kCacheLine) WorkerState {
    Indices expired;
    Buffer<float> tile;
    std::vector<Reassignment> moves;
    Indices near_ties;
  };

  std::vector<Reassignment> find_moves() {
    parallel_ranges(data_.size(), grain_, [this](Range rows, std::size_t worker) {
      rank_expired(rows, workers_[worker]);
    });
    std::vector<Reassignment> moves;
    std::vector<double> scratch;
    for (WorkerState& worker : workers_) {
      moves.insert(moves.end(), worker.moves.begin(), worker.moves.end());
      for (std::size_t i = 0; i < worker.near_ties.size(); ++i) {
        if (i % kTile == kTile - 1) check_interrupt();
        const std::size_t point = worker.near_ties[i];
        const Label best = means_.find_nearest(data_.get_exact_row(point, scratch));
        if (best != means_.get_labels()[point]) moves.push_back({point, best});
      }
      worker.moves.clear();
      worker.near_ties.clear();
    }
    return moves;
  }

  void rank_expired(Range rows, WorkerState& worker) {
    if (worker.expired.empty()) {
      worker.expired.resize(grain_ + 2 * kTile);
      worker.tile = Buffer<float>(kTile * data_.get_rounded_stride());
    }
    std::size_t* const expired = worker.expired.data();
    const Label* const labels = means_.get_labels().data();
    std::size_t count = 0;
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      expired[count] = i;
      count += expiry_[i] > max_drift_[labels[i]] ? 0 : 1;
    }
    // Gathering a row into a tile costs about as much as this many centres do.
    constexpr std::size_t kGatherCost = 8;
    const std::size_t k = centres_.get_cluster_count();
    const bool gathers = count * (k + kGatherCost) < rows.size() * k;
    if (!gathers) {
      count = rows.size();
      for (std::size_t i = 0; i < count; ++i) expired[i] = rows.begin + i;
    }
    std::fill_n(expired + count, 2 * kTile, rows.begin);
    for (std::size_t offset = 0; offset < count; offset += kTile) {
      float* const gathered = worker.tile.data();
      const float absolute_error = gathers ? gather_points(expired + offset, gathered)
                                           : data_.get_row_error(expired[offset]);
      // Both centres of a margin can have an error, when it is computed and when it is
      // used.
      simd::TileRanking ranking;
      simd::rank_tile(centres_.get_rounded(),
                      gathers ? gathered : data_.get_tile(expired[offset]), nullptr,
                      absolute_error + 4 * RunningMeans::kMaxError, ranking);
      record_margins(expired + offset, std::min(kTile, count - offset), ranking, worker);
    }
  }

  // Fills `tile`, prefetches the next tile's rows, and returns the absolute error bound.
  float gather_points(const std::size_t* points, float* tile) const {
    simd::gather_tile(data_.get_rounded_row(0), data_.get_rounded_stride(), points, tile);
    float absolute_error = 0;
    for (std::size_t lane = 0; lane < kTile; ++lane) {
      absolute_error = std::max(absolute_error, data_.get_row_error(points[lane]));
      const float* const next = data_.get_rounded_row(points[lane + kTile]);
      __builtin_prefetch(next);
      __builtin_prefetch(next + data_.get_feature_count() - 1);
    }
    return absolute_error;
  }

  void record_margins(const std::size_t* points, std::size_t count,
                      const simd::TileRanking& ranking, WorkerState& worker) {
    const Label* const labels = means_.get_labels().data();
    for (std::size_t lane = 0; lane < count; ++lane) {
      const std::size_t point = points[lane];
      const Label best = ranking.best[lane];
      if (ranking.best_margin[lane] > 0) {
        expiry_[point] = ranking.best_margin[lane] + min_drift_[best];
        if (best != labels[point]) worker.moves.push_back({point, best});
      } else {
        expiry_[point] = -1;
        worker.near_ties.push_back(point);
      }
    }
  }

  // A margin decreases by at most the step of the point's centre and the longest other
  // step.
  void accumulate_drift(MatrixView before) {
    std::vector<double> steps(centres_.get_cluster_count());
    double max_step = 0;
    double second_max_step = 0;
    for (std::size_t cluster = 0; cluster < steps.size(); ++cluster) {
      if (centres_.get_sizes()[cluster] == 0) continue;
      double squares = 0;
      for (std::size_t col = 0; col < before.col_count; ++col) {
        const double difference = centres_.get_exact(cluster)[col] - before(cluster, col);
        squares += difference * difference;
      }
      steps[cluster] = std::sqrt(squares) * data_.get_rounding().scale;
      second_max_step = std::max(second_max_step, std::min(max_step, steps[cluster]));
      max_step = std::max(max_step, steps[cluster]);
    }
    for (std::size_t cluster = 0; cluster < steps.size(); ++cluster) {
      drift_[cluster] +=
          steps[cluster] + (steps[cluster] == max_step ? second_max_step : max_step);
      min_drift_[cluster] = static_cast<float>(drift_[cluster]);
      max_drift_[cluster] = static_cast<float>(drift_[cluster] * kRoundUp);
    }
  }

  const KmeansData& data_;
  Centres& centres_;
  RunningMeans means_;
  const std::size_t grain_;
  // A point's margin plus its cluster's drift at the time the margin was computed.
  std::vector<float> expiry_;
  std::vector<double> drift_;
  std::vector<float> min_drift_;
  std::vector<float> max_drift_;
  std::vector<WorkerState> workers_;
};

}  // namespace

Labels assign_to_nearest(const KmeansData& data, const Centres& centres) {
  Labels labels(data.size());
  parallel_ranges(
      data.size(), get_rows_per_task(data, centres), [&](Range rows, std::size_t) {
        std::vector<double> scratch;
        for (std::size_t first = rows.begin; first < rows.end; first += kTile) {
          simd::TileRanking ranking;
          simd::rank_tile(centres.get_rounded(), data.get_tile(first), nullptr,
                          data.get_row_error(first), ranking);
          for (std::size_t i = first; i < std::min(rows.end, first + kTile); ++i) {
            labels[i] = ranking.best_margin[i - first] > 0
                            ? ranking.best[i - first]
                            : centres.find_nearest(data.get_exact_row(i, scratch));
          }
        }
      });
  return labels;
}

StartResult run_lloyd(const KmeansData& data, Centres& centres,
                      std::size_t max_iterations) {
  return Lloyd(data, centres).run_iterations(max_iterations);
}

}  // namespace steady::kmeans
