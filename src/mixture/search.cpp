#include "mixture/search.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "mixture/seeded_random.h"
#include "mixture/singularity.h"
#include "mixture/start.h"
#include "support/parallel.h"

namespace steady::mixture {

namespace {

constexpr std::size_t kShortRunIterations = 20;
constexpr std::size_t kStartsPerContinuation = 5;
constexpr std::size_t kMinContinuations = 5;
constexpr std::size_t kMaxBatches = 5;
// With more than twice this many rows, the random starts run on a sample of this size,
// and only the best kSampleOptima distinct optima continue on all rows.
constexpr std::size_t kSampleRows = 10000;
constexpr std::size_t kSampleOptima = 3;
// Ranking optima takes fewer digits than reporting one, so only the best is run to a
// tolerance below these: for small data, for large data, and for its sample.
constexpr double kRankingTolerance = 1e-9;
constexpr double kLargeRankingTolerance = 1e-7;
constexpr double kSampleTolerance = 1e-6;
// On large data that run is limited to this many rows times iterations. A model with too
// many components would otherwise follow a flat ridge for thousands of iterations.
constexpr std::size_t kRefinementWork = 50000000;

bool is_large(const Data& data) { return data.get_row_count() > 2 * kSampleRows; }

SearchOptions relax_tolerance(SearchOptions options, double min_tolerance) {
  options.em.tolerance = std::max(options.em.tolerance, min_tolerance);
  return options;
}

struct StartOutcome {
  std::size_t start = 0;
  double log_likelihood = -kInfinity;
  Status status = Status::kFitted;
  std::size_t replication_count = 1;
};

struct Finalist {
  Fit fit;
  std::size_t replication_count;
};

void sort_best_first(std::vector<StartOutcome>& runs) {
  std::stable_sort(runs.begin(), runs.end(),
                   [](const StartOutcome& a, const StartOutcome& b) {
                     return a.log_likelihood > b.log_likelihood;
                   });
}

// Runs that approach one optimum stop some multiples of the EM tolerance apart.
bool is_same_optimum(double best, double other, const EmOptions& options) {
  constexpr double kMinDifference = 0.005;
  return best - other <=
         std::max(kMinDifference, 10 * options.tolerance * (1 + std::fabs(best)));
}

// Merges the runs of each optimum into the one with the lowest start index, so that
// rounding does not decide which is reported. The best optimum comes first.
std::vector<StartOutcome> merge_replications(std::vector<StartOutcome> runs,
                                             const EmOptions& options) {
  sort_best_first(runs);
  std::vector<StartOutcome> optima;
  for (const StartOutcome& run : runs) {
    if (optima.empty() ||
        !is_same_optimum(optima.back().log_likelihood, run.log_likelihood, options)) {
      optima.push_back(run);
    } else {
      optima.back().start = std::min(optima.back().start, run.start);
      optima.back().replication_count += run.replication_count;
    }
  }
  return optima;
}

// One row from each of kSampleRows strata of equal total weight.
RowSelection sample_rows(const Data& data, SeededRandom random) {
  const double* const weights = data.get_weights(0);
  const double stratum_weight = data.get_total_weight() / kSampleRows;
  RowSelection selection;
  std::size_t row = 0;
  double cumulative = weights[0];
  for (std::size_t stratum = 0; stratum < kSampleRows; ++stratum) {
    const double target =
        (static_cast<double>(stratum) + random.draw_uniform()) * stratum_weight;
    while (cumulative < target && row + 1 < data.get_row_count()) {
      cumulative += weights[++row];
    }
    selection.rows.push_back(data.get_source_row(row));
  }
  return selection;
}

Fit reject_degenerate(Fit fit, const SearchProblem& problem) {
  if (fit.is_fitted() &&
      is_degenerate(fit.parameters, fit.moments.counts, problem.model)) {
    fit.status = Status::kDegenerate;
  }
  return fit;
}

// Only log-likelihoods are stored, so memory does not grow with the start count. A run is
// repeated from its start when it is needed again.
class RandomStarts {
 public:
  // If `incumbent` is not null, each start replaces one of its components.
  RandomStarts(const SearchProblem& problem, const EmOptions& options,
               SeededRandom random, const Parameters* incumbent = nullptr)
      : problem_(problem),
        options_(options),
        random_(std::move(random)),
        incumbent_(incumbent) {}

  Fit run_start(std::size_t start, const EmOptions& options) const {
    const Data& data = problem_.data;
    SeededRandom random = random_.derive_stream(start);
    return EmDriver(data, problem_.model, problem_.component_count, options)
        .run_from_parameters(incumbent_ != nullptr
                                 ? draw_replacement(random, data, *incumbent_)
                                 : draw_start(random, data, problem_.component_count));
  }

  // Returns the valid converged runs. If there are none, `failure` says why. Where nearly
  // all starts fail, as with tied values, further batches of `start_count` are drawn.
  std::vector<StartOutcome> run_all(std::size_t start_count, Status& failure) const {
    const std::size_t quota = std::min(
        start_count,
        std::max(kMinContinuations, divide_up(start_count, kStartsPerContinuation)));
    std::vector<StartOutcome> completed;
    for (std::size_t batch = 0; batch < kMaxBatches && completed.size() < quota;
         ++batch) {
      std::vector<StartOutcome> runs(start_count);
      for (std::size_t i = 0; i < start_count; ++i)
        runs[i].start = batch * start_count + i;
      if (quota < start_count) {
        EmOptions short_options = options_;
        short_options.max_iterations =
            std::min(kShortRunIterations, options_.max_iterations);
        evaluate_runs(runs, {0, start_count}, short_options, false);
        sort_best_first(runs);
      }
      // A run that fails is replaced by the next best.
      for (std::size_t next = 0; next < start_count && completed.size() < quota;) {
        const Range wave{next, std::min(start_count, next + quota - completed.size())};
        evaluate_runs(runs, wave, options_, true);
        for (; next < wave.end; ++next) {
          if (runs[next].status == Status::kFitted) completed.push_back(runs[next]);
        }
      }
      failure = runs.front().status;
    }
    return completed;
  }

 private:
  void evaluate_runs(std::vector<StartOutcome>& runs, Range range,
                     const EmOptions& options, bool is_final) const {
    parallel_for(range.size(), [&](std::size_t index, std::size_t) {
      StartOutcome& run = runs[range.begin + index];
      if (run.status != Status::kFitted) return;
      Fit fit = run_start(run.start, options);
      if (is_final) fit = reject_degenerate(std::move(fit), problem_);
      run.status = fit.status;
      run.log_likelihood = fit.is_fitted() ? fit.log_likelihood : -kInfinity;
    });
  }

  const SearchProblem& problem_;
  const EmOptions& options_;
  SeededRandom random_;
  const Parameters* incumbent_;
};

// Random starts rarely reach an optimum that differs from a common one by a small
// component. Replaces components of `best` for as long as that improves it.
void improve_by_replacement(const SearchProblem& problem, const EmOptions& options,
                            const SeededRandom& random, std::size_t start_count,
                            Finalist& best) {
  constexpr std::size_t kMaxRounds = 5;
  for (std::size_t round = 1; round <= kMaxRounds; ++round) {
    const RandomStarts starts(problem, options, random.derive_stream(round),
                              &best.fit.parameters);
    Status failure = Status::kFitted;
    const std::vector<StartOutcome> optima =
        merge_replications(starts.run_all(start_count, failure), options);
    if (optima.empty() || is_same_optimum(optima.front().log_likelihood,
                                          best.fit.log_likelihood, options)) {
      return;
    }
    best = {starts.run_start(optima.front().start, options), 1};
  }
}

// The fits of the best `max_count` optima that the random starts reach, best first.
std::vector<Finalist> run_random_starts(const SearchProblem& problem,
                                        const SearchOptions& search,
                                        std::size_t start_count, std::size_t max_count,
                                        const SeededRandom& random,
                                        SearchResult& result) {
  const EmOptions options = search.get_em_options();
  const RandomStarts starts(problem, options, random.derive_stream(0));
  const std::vector<StartOutcome> completed =
      starts.run_all(start_count, result.fit.status);
  result.completed_count += completed.size();
  std::vector<Finalist> finalists;
  for (const StartOutcome& optimum : merge_replications(completed, options)) {
    if (finalists.size() == max_count) break;
    finalists.push_back(
        {starts.run_start(optimum.start, options), optimum.replication_count});
  }
  // A small, narrow component is an optimum wherever covariances vary. Bootstrap samples
  // that missed it, while the data did not, would make the ratio test reject too often.
  constexpr std::size_t kReducedReplacementFactor = 3;
  const bool has_narrow_optima =
      has_varying_covariances(problem.model) && problem.data.get_continuous_count() > 0;
  if ((search.replace_components || has_narrow_optima) && !finalists.empty()) {
    const std::size_t factor = search.replace_components ? 1 : kReducedReplacementFactor;
    improve_by_replacement(problem, options, random, factor * start_count,
                           finalists.front());
  }
  return finalists;
}

SearchResult compare_starts(const SearchProblem& problem, const SearchOptions& options,
                            std::uint64_t seed, const FirstStart& first_start) {
  const EmOptions em = options.get_em_options();
  EmDriver driver(problem.data, problem.model, problem.component_count, em);
  SearchResult result;
  std::vector<Finalist> finalists;
  if (first_start) {
    finalists.push_back({reject_degenerate(first_start(driver), problem), 1});
    result.completed_count = finalists.front().fit.is_fitted() ? 1 : 0;
  }
  const std::size_t random_count = options.start_count - finalists.size();
  const SeededRandom random = SeededRandom(seed).derive_stream(problem.component_count);
  if (is_large(problem.data)) {
    const Data sample(problem.x, problem.data.get_summary(),
                      sample_rows(problem.data, SeededRandom(seed).derive_stream(0)));
    for (const Finalist& finalist :
         run_random_starts({problem.x, sample, problem.model, problem.component_count},
                           relax_tolerance(options, kSampleTolerance), random_count,
                           kSampleOptima, random, result)) {
      finalists.push_back(
          {reject_degenerate(driver.run_from_parameters(finalist.fit.parameters),
                             problem),
           finalist.replication_count});
    }
  } else {
    for (Finalist& finalist :
         run_random_starts(problem, options, random_count, 1, random, result)) {
      finalists.push_back(std::move(finalist));
    }
  }

  std::vector<StartOutcome> outcomes;
  for (std::size_t index = 0; index < finalists.size(); ++index) {
    const auto& [fit, replication_count] = finalists[index];
    if (fit.is_fitted()) {
      outcomes.push_back({index, fit.log_likelihood, fit.status, replication_count});
    } else if (result.fit.is_fitted()) {
      result.fit.status = fit.status;
    }
  }
  if (outcomes.empty()) return result;
  const StartOutcome best = merge_replications(outcomes, em).front();
  result.fit = std::move(finalists[best.start].fit);
  result.is_first_start = first_start && best.start == 0;
  result.replication_count = best.replication_count;
  return result;
}

// Continues `fit` to the tolerance of `options`. It is unchanged if that fails.
void refine_fit(const SearchProblem& problem, EmOptions options, Fit& fit) {
  constexpr std::size_t kMinIterations = 20;
  const std::size_t budget =
      std::max(kRefinementWork / problem.data.get_row_count(), kMinIterations);
  const bool is_limited = is_large(problem.data) && budget < options.max_iterations;
  if (is_limited) options.max_iterations = budget;
  EmDriver driver(problem.data, problem.model, problem.component_count, options);
  Fit refined = reject_degenerate(driver.run_from_parameters(fit.parameters), problem);
  if (!refined.is_fitted()) return;
  if (is_limited && fit.converged) refined.converged = true;
  fit = std::move(refined);
}

}  // namespace

SearchResult search_optimum(const SearchProblem& problem, const SearchOptions& options,
                            std::uint64_t seed, const FirstStart& first_start) {
  const EmOptions em = options.get_em_options();
  EmDriver driver(problem.data, problem.model, problem.component_count, em);
  if (problem.component_count == 1) {
    return {driver.run_from_memberships(make_single_component_source()), true, 1, 1};
  }
  if (options.start_count == 1 && first_start) return {first_start(driver), true, 1, 1};

  const double tolerance =
      is_large(problem.data) ? kLargeRankingTolerance : kRankingTolerance;
  SearchResult result =
      compare_starts(problem, relax_tolerance(options, tolerance), seed, first_start);
  if (result.fit.is_fitted() && em.tolerance < tolerance) {
    refine_fit(problem, em, result.fit);
  }
  return result;
}

}  // namespace steady::mixture
