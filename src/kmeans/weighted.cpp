#include "kmeans/weighted.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

#include "kmeans/weighted_partition.h"
#include "support/job.h"
#include "support/parallel.h"

namespace steady::kmeans {

namespace {

// An iteration of the unweighted Hartigan-Wong algorithm includes a quick-transfer stage
// of up to 50 sweeps, so `max_iterations` allows as many here.
constexpr std::size_t kTransferSweepsPerIteration = 50;

// Returns the iteration count, which is max_iterations + 1 without convergence.
std::size_t run_sweeps(WeightedPartition& partition, const KmeansOptions& options) {
  const std::size_t sweeps_per_iteration =
      options.algorithm == Algorithm::kHartiganWong ? kTransferSweepsPerIteration : 1;
  // Lloyd's first iteration is the initial assignment.
  std::size_t iteration = options.algorithm == Algorithm::kLloyd ? 2 : 1;
  for (; iteration <= options.max_iterations; ++iteration) {
    for (std::size_t sweep = 0; sweep < sweeps_per_iteration; ++sweep) {
      if (!partition.run_sweep()) return iteration;
    }
  }
  return iteration;
}

Indices count_labels(const Labels& labels, std::size_t cluster_count) {
  Indices sizes(cluster_count);
  for (const Label label : labels) ++sizes[label];
  return sizes;
}

}  // namespace

WeightedRows::WeightedRows(MatrixView x, const std::vector<double>& weights) : x_(x) {
  for (std::size_t row = 0; row < x.row_count; ++row) {
    if (weights[row] == 0) continue;
    rows_.push_back(row);
    weights_.push_back(weights[row]);
  }
  if (!has_all_rows()) selected_ = select_rows(x, rows_);
}

double WeightedRows::compute_total_squares() const {
  const MatrixView x = get_values();
  const double total_weight = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  double squares = 0;
  for (std::size_t col = 0; col < x.col_count; ++col) {
    double offset = 0;
    for (std::size_t row = 0; row < x.row_count; ++row) {
      offset += weights_[row] * (x(row, col) - x(0, col));
    }
    const double mean = x(0, col) + offset / total_weight;
    for (std::size_t row = 0; row < x.row_count; ++row) {
      squares += weights_[row] * (x(row, col) - mean) * (x(row, col) - mean);
    }
  }
  return squares;
}

void WeightedRows::label_all_rows(KmeansFit& fit) const {
  if (has_all_rows()) return;
  Labels labels = find_nearest_centres(x_, fit.centres.get_view());
  for (std::size_t i = 0; i < rows_.size(); ++i) labels[rows_[i]] = fit.labels[i];
  fit.sizes = count_labels(labels, fit.sizes.size());
  fit.labels = std::move(labels);
}

KmeansFit fit_weighted_from_centres(const KmeansData& data,
                                    const std::vector<double>& weights,
                                    MatrixView initial, const KmeansOptions& options) {
  WeightedPartition partition(data, weights, initial, options.algorithm);
  KmeansFit fit;
  fit.iterations = initial.row_count == 1 ? 1 : run_sweeps(partition, options);
  partition.recompute_means();
  fit.labels = partition.get_labels();
  fit.centres = partition.get_centres();
  fit.sizes = count_labels(fit.labels, initial.row_count);
  fit.within_squares = partition.compute_within_squares();
  // In ascending order, the sum is the same under any numbering of the clusters.
  std::vector<double> sorted = fit.within_squares;
  std::sort(sorted.begin(), sorted.end());
  fit.objective = std::accumulate(sorted.begin(), sorted.end(), 0.0);
  fit.start_objectives = {fit.objective};
  fit.unconverged_starts = fit.iterations > options.max_iterations ? 1 : 0;
  return fit;
}

KmeansFit fit_best_weighted_start(const KmeansData& data,
                                  const std::vector<double>& weights,
                                  const StartDraws& draws, const KmeansOptions& options,
                                  const StartObserver& observe) {
  std::mutex mutex;
  KmeansFit best;
  std::size_t best_start = draws.start_count;
  std::size_t unconverged_count = 0;
  std::vector<double> objectives(draws.start_count);
  Progress progress("k-means starts", draws.start_count);
  parallel_for(draws.start_count, [&](std::size_t start, std::size_t) {
    const Matrix initial = make_initial_centres(data.get_matrix(), draws, start);
    KmeansFit fit = fit_weighted_from_centres(data, weights, initial.get_view(), options);
    objectives[start] = fit.objective;
    if (observe) observe(start, fit.labels);
    progress.advance();
    const std::lock_guard<std::mutex> lock(mutex);
    unconverged_count += fit.unconverged_starts;
    if (best.labels.empty() ||
        std::pair(fit.objective, start) < std::pair(best.objective, best_start)) {
      best = std::move(fit);
      best_start = start;
    }
  });
  best.start_objectives = std::move(objectives);
  best.unconverged_starts = unconverged_count;
  return best;
}

}  // namespace steady::kmeans
