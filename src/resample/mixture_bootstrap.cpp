#include "resample/mixture_bootstrap.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <utility>

#include "mixture/seeded_random.h"
#include "resample/driver.h"

namespace steady::resample {

using mixture::Data;
using mixture::EmDriver;
using mixture::Fit;
using mixture::Values;

namespace {

// `draw` makes a replicate's draws, and returns a task that gives its values, or none.
Replicates collect_replicates(const char* label, std::size_t replicate_count,
                              const std::function<std::function<Values()>()>& draw) {
  constexpr std::size_t kAttemptsPerReplicate = 11;
  std::deque<Values> attempts;
  run_until_success_count(label, replicate_count, kAttemptsPerReplicate * replicate_count,
                          [&](std::size_t) {
                            return [&values = attempts.emplace_back(), task = draw()] {
                              values = task();
                              return !values.empty();
                            };
                          });
  Replicates replicates;
  for (const Values& values : attempts) {
    replicates.failure_count += values.empty();
    replicates.values.insert(replicates.values.end(), values.begin(), values.end());
  }
  return replicates;
}

// The smaller mixture starts from the parameters that generated the sample, and needs no
// other start. The larger is searched, with fewer starts than on the data.
mixture::SearchOptions get_replicate_options(mixture::SearchOptions options) {
  constexpr std::size_t kMinStarts = 20;
  constexpr std::size_t kStartReduction = 10;
  // A replicate is only compared with the observed ratio, and needs few digits.
  constexpr double kMinTolerance = 1e-7;
  if (options.start_count == 1) return options;
  options.start_count = std::max(std::min(options.start_count, kMinStarts),
                                 options.start_count / kStartReduction);
  options.replace_components = false;
  options.em.tolerance = std::max(options.em.tolerance, kMinTolerance);
  return options;
}

// Empty if either mixture cannot be fitted to `x`.
Values compute_ratio(const MixtureTask& task, MatrixView x,
                     const mixture::Parameters& smaller,
                     const mixture::Parameters& larger, std::uint64_t seed) {
  const Data data(x, task.summary, select_fitting_rows(x, task.summary));
  const mixture::Model model = task.options.models.front();
  const mixture::SearchOptions options = get_replicate_options(task.options.search);
  const mixture::EmOptions em = options.get_em_options();
  const Fit null_fit = EmDriver(data, model, smaller.get_component_count(), em)
                           .run_from_parameters(smaller);
  if (!null_fit.is_fitted()) return {};
  const Fit fit =
      search_optimum(
          {x, data, model, larger.get_component_count()}, options, seed,
          [&larger](EmDriver& driver) { return driver.run_from_parameters(larger); })
          .fit;
  if (!fit.is_fitted()) return {};
  const double ratio = 2 * (fit.log_likelihood - null_fit.log_likelihood);
  // The smaller mixture is a special case of the larger.
  return {options.start_count > 1 ? std::max(ratio, 0.0) : ratio};
}

// A row that was drawn several times is fitted once, with a weight.
Values refit_rows(const MixtureTask& task, const Indices& drawn, MatrixView z,
                  const mixture::Parameters& fitted) {
  const Values& sampling_weights = task.options.weights;
  Values weights(task.x.row_count);
  for (const std::size_t row : drawn) {
    weights[row] += sampling_weights.empty() ? 1 : sampling_weights[row];
  }
  mixture::RowSelection selection = select_fitting_rows(task.x, task.summary, weights);
  if (selection.rows.empty()) return {};
  const Data data(task.x, task.summary, std::move(selection));
  // From an item probability of 0, EM would stay there even where it is no maximum.
  const double smoothing = data.has_items() ? 0.02 : 0;
  const auto write_memberships = [&](Range rows, double* block) {
    for (std::size_t k = 0; k < z.col_count; ++k) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        block[k * simd::kBlockRows + i] =
            (1 - smoothing) * z(data.get_source_row(rows.begin + i), k) +
            smoothing * fitted.weights[k];
      }
    }
  };
  const mixture::EmOptions em = task.options.search.get_em_options();
  const Fit fit = EmDriver(data, task.options.models.front(), z.col_count, em)
                      .run_from_memberships(write_memberships, &fitted);
  if (!fit.is_fitted()) return {};
  Values values = fit.parameters.weights;
  const Values means = task.summary.add_centre(fit.parameters.means);
  values.insert(values.end(), means.begin(), means.end());
  values.insert(values.end(), fit.parameters.probabilities.begin(),
                fit.parameters.probabilities.end());
  return values;
}

}  // namespace

Replicates bootstrap_ratios(Random& random, const MixtureTask& task,
                            const mixture::SamplingModel& null,
                            const mixture::Parameters& smaller,
                            const mixture::Parameters& larger) {
  const bool needs_seed =
      task.options.search.start_count > 1 || !task.summary.items.empty();
  const auto draw = [&] {
    mixture::SampleDraws draws = draw_sample(random, null, task.x.row_count);
    if (needs_seed) draws.seed = mixture::draw_seed(random);
    return [&, draws = std::move(draws)]() mutable -> Values {
      const Matrix sample = make_sample(null, draws, task.x, task.summary);
      return compute_ratio(task, sample.get_view(), smaller, larger, draws.seed);
    };
  };
  return collect_replicates("Bootstrapping the likelihood ratio", task.replicate_count,
                            draw);
}

Replicates bootstrap_parameters(Random& random, const MixtureTask& task, MatrixView z,
                                const mixture::Parameters& fitted) {
  const std::size_t row_count = task.x.row_count;
  return collect_replicates("Bootstrapping the mixture", task.replicate_count, [&] {
    return [&, drawn = sample_with_replacement(random, row_count, row_count)] {
      return refit_rows(task, drawn, z, fitted);
    };
  });
}

}  // namespace steady::resample
