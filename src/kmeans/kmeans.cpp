#include "kmeans/kmeans.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "kmeans/algorithms.h"
#include "kmeans/best_start_selector.h"
#include "kmeans/gram_hartigan_wong.h"
#include "support/job.h"
#include "support/parallel.h"

namespace steady::kmeans {

namespace {

StartResult run_algorithm(const KmeansData& data, Centres& centres,
                          const KmeansOptions& options) {
  if (centres.get_cluster_count() == 1) {
    Labels labels(data.size(), 0);
    centres.set_to_means(labels.data());
    return {std::move(labels), 1};
  }
  const auto algorithm = options.algorithm == Algorithm::kLloyd      ? run_lloyd
                         : options.algorithm == Algorithm::kMacQueen ? run_macqueen
                                                                     : run_hartigan_wong;
  return algorithm(data, centres, options.max_iterations);
}

double sum_in_ascending_order(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// `centres` must be the final ones of `run`.
KmeansFit make_fit(const Centres& centres, StartResult run,
                   const KmeansOptions& options) {
  KmeansFit result;
  result.labels = std::move(run.labels);
  result.centres = centres.to_matrix();
  result.sizes = centres.get_sizes();
  result.within_squares = centres.compute_within_squares(result.labels.data());
  result.objective = sum_in_ascending_order(result.within_squares);
  result.iterations = run.iterations;
  result.start_objectives = {result.objective};
  result.unconverged_starts = run.iterations > options.max_iterations ? 1 : 0;
  return result;
}

KmeansFit fit_start(const KmeansData& data, const std::optional<GramMatrix>& gram,
                    const StartDraws& draws, std::size_t start,
                    const KmeansOptions& options) {
  const Matrix initial = make_initial_centres(data.get_matrix(), draws, start);
  std::optional<GramStartResult> run;
  if (gram) run = try_gram_hartigan_wong(*gram, draws, start, options.max_iterations);
  if (!run) return fit_from_centres(data, initial.get_view(), options);
  Centres centres(data, initial.get_view());
  centres.set_to_means(run->labels.data());
  return make_fit(centres, {std::move(run->labels), run->iterations}, options);
}

}  // namespace

KmeansFit fit_from_centres(const KmeansData& data, MatrixView initial,
                           const KmeansOptions& options) {
  Centres centres(data, initial,
                  options.algorithm == Algorithm::kHartiganWong ? HostLanguage::kFortran
                                                                : HostLanguage::kC);
  StartResult run = run_algorithm(data, centres, options);
  return make_fit(centres, std::move(run), options);
}

KmeansFit fit_best_start(const KmeansData& data, const StartDraws& draws,
                         const KmeansOptions& options, const StartObserver& observe) {
  // With one cluster all starts have the same result.
  const std::size_t starts = draws.cluster_count == 1 ? 1 : draws.start_count;
  std::optional<GramMatrix> gram;
  if (GramMatrix::is_profitable(data.size(), data.get_feature_count(), options, starts)) {
    gram.emplace(data.get_matrix());
  }
  BestStartSelector selector(data.get_matrix(), options.algorithm);
  std::vector<double> objectives(starts);
  Indices unconverged(starts);
  Progress progress("k-means starts", starts);
  parallel_for(starts, [&](std::size_t start, std::size_t) {
    KmeansFit start_fit = fit_start(data, gram, draws, start, options);
    objectives[start] = start_fit.objective;
    unconverged[start] = start_fit.unconverged_starts;
    if (observe) observe(start, start_fit.labels);
    selector.submit_fit(std::move(start_fit), start);
    progress.advance();
  });
  KmeansFit best = selector.extract_best_fit();
  objectives.resize(draws.start_count, best.objective);
  best.start_objectives = std::move(objectives);
  best.unconverged_starts =
      std::accumulate(unconverged.begin(), unconverged.end(), std::size_t{0});
  return best;
}

Labels find_nearest_centres(MatrixView x, MatrixView centres) {
  const KmeansData data(x);
  return assign_to_nearest(data, Centres(data, centres));
}

}  // namespace steady::kmeans
