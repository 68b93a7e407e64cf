#include "resample/mixture_bootstrap.h"

#include <numeric>
#include <utility>
#include <vector>

#include "bindings/mixture.h"

namespace {

using namespace steady;
using mixture::Values;

// `settings` has a single model.
resample::MixtureTask make_task(SEXP x, const Rcpp::List& settings, int replicate_count) {
  const MatrixView view = r::as_matrix_view(x);
  mixture::GridOptions options = r::parse_mixture_options(settings);
  mixture::ColumnSummary summary = mixture::summarise_columns(view, options.level_counts);
  return {view, std::move(summary), std::move(options),
          static_cast<std::size_t>(replicate_count)};
}

// R's own sort puts equal weights in the order that sample() has them.
mixture::SamplingModel make_population(const Rcpp::List& components,
                                       const mixture::Parameters& parameters,
                                       const Values& roots, bool by_inversion) {
  Values weights = parameters.weights;
  std::vector<int> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  Rf_revsort(weights.data(), order.data(), static_cast<int>(order.size()));
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  return {Indices(order.begin(), order.end()),
          weights,
          Rcpp::as<Values>(components["means"]),
          roots,
          parameters.probabilities,
          by_inversion};
}

Rcpp::List describe_replicates(const resample::Replicates& replicates) {
  return Rcpp::List::create(
      Rcpp::Named("values") = replicates.values,
      Rcpp::Named("failed") = static_cast<double>(replicates.failure_count));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bootstrap_ratios(SEXP x, const Rcpp::List& settings, int reps,
                                const Rcpp::List& smaller, const Rcpp::List& larger,
                                const std::vector<double>& roots, bool by_inversion) {
  const resample::MixtureTask task = make_task(x, settings, reps);
  resample::Replicates replicates;
  r::run_job([&] {
    r::HostRandom random;
    const mixture::Parameters null = r::parse_components(smaller, task.summary);
    replicates = resample::bootstrap_ratios(
        random, task, make_population(smaller, null, roots, by_inversion), null,
        r::parse_components(larger, task.summary));
  });
  return describe_replicates(replicates);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bootstrap_parameters(SEXP x, const Rcpp::List& settings, int reps, SEXP z,
                                    const Rcpp::List& components) {
  const resample::MixtureTask task = make_task(x, settings, reps);
  resample::Replicates replicates;
  r::run_job([&] {
    r::HostRandom random;
    replicates =
        resample::bootstrap_parameters(random, task, r::as_matrix_view(z),
                                       r::parse_components(components, task.summary));
  });
  return describe_replicates(replicates);
}
