#include "kmeans/kmeans.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "bindings/method_registry.h"
#include "bindings/support.h"
#include "kmeans/adapter.h"
#include "kmeans/memory.h"
#include "kmeans/start_agreement.h"
#include "kmeans/weighted.h"
#include "kmeans/weighted_adapter.h"

namespace {

namespace kmeans = steady::kmeans;

kmeans::KmeansOptions parse_kmeans_options(const Rcpp::List& settings) {
  const auto algorithm = Rcpp::as<std::string>(settings["algorithm"]);
  const auto init = Rcpp::as<std::string>(settings["init"]);
  return {algorithm == "Hartigan-Wong" ? kmeans::Algorithm::kHartiganWong
          : algorithm == "MacQueen"    ? kmeans::Algorithm::kMacQueen
                                       : kmeans::Algorithm::kLloyd,
          init == "kmeans++" ? kmeans::Init::kPlusPlus : kmeans::Init::kRandom,
          Rcpp::as<std::size_t>(settings["iter.max"]),
          Rcpp::as<std::size_t>(settings["nstart"])};
}

struct KmeansSettings {
  kmeans::KmeansOptions options;
  std::vector<double> weights;  // empty for an unweighted fit
};

KmeansSettings parse_kmeans_settings(const Rcpp::List& settings) {
  return {parse_kmeans_options(settings),
          settings.containsElementNamed("weights")
              ? Rcpp::as<std::vector<double>>(settings["weights"])
              : std::vector<double>()};
}

auto make_adapter(const steady::resample::MethodSetup& setup,
                  const KmeansSettings& settings) {
  return settings.weights.empty()
             ? steady::resample::make_kmeans_adapter(setup, settings.options)
             : steady::resample::make_weighted_kmeans_adapter(setup, settings.options,
                                                              settings.weights);
}

const steady::r::MethodRegistration kKmeansRegistration("kmeans", parse_kmeans_settings,
                                                        make_adapter);

Rcpp::IntegerVector to_r_labels(const kmeans::Labels& labels) {
  Rcpp::IntegerVector result(Rcpp::no_init(static_cast<R_xlen_t>(labels.size())));
  std::transform(labels.begin(), labels.end(), result.begin(),
                 [](kmeans::Label label) { return label + 1; });
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
double cpp_estimate_kmeans_memory(int row_count, int col_count, int k,
                                  const Rcpp::List& settings, int thread_count) {
  return kmeans::estimate_memory(row_count, col_count, k, parse_kmeans_options(settings),
                                 thread_count);
}

// `initial` is a matrix of centres, or NULL to draw `clusters` of them for each start.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_kmeans(SEXP x, SEXP initial, int clusters,
                          const Rcpp::List& settings) {
  const KmeansSettings parsed = parse_kmeans_settings(settings);
  const kmeans::KmeansOptions& options = parsed.options;
  steady::MatrixView values = steady::r::as_matrix_view(x);
  kmeans::KmeansFit fit;
  std::vector<double> agreement = {1};
  double total_squares = 0;
  steady::r::run_job([&] {
    std::optional<kmeans::WeightedRows> weighted;
    if (!parsed.weights.empty()) {
      values = weighted.emplace(values, parsed.weights).get_values();
    }
    const kmeans::KmeansData data(values);
    total_squares =
        weighted ? weighted->compute_total_squares() : data.get_total_squares();
    if (Rf_isNull(initial)) {
      const kmeans::StartDraws draws = [&] {
        steady::r::HostRandom generator;
        return kmeans::StartSampler(values).draw_starts(generator, clusters, options);
      }();
      kmeans::StartAgreement start_agreement(values.row_count, draws);
      const auto observe = [&](std::size_t start, const kmeans::Labels& labels) {
        start_agreement.record_labels(start, labels);
      };
      fit = weighted ? kmeans::fit_best_weighted_start(data, weighted->get_weights(),
                                                       draws, options, observe)
                     : kmeans::fit_best_start(data, draws, options, observe);
      agreement = start_agreement.compute_agreement(fit.labels);
    } else {
      const steady::MatrixView centres = steady::r::as_matrix_view(initial);
      fit = weighted ? kmeans::fit_weighted_from_centres(data, weighted->get_weights(),
                                                         centres, options)
                     : kmeans::fit_from_centres(data, centres, options);
    }
    if (weighted) weighted->label_all_rows(fit);
  });
  return Rcpp::List::create(
      Rcpp::Named("cluster") = to_r_labels(fit.labels),
      Rcpp::Named("centers") = steady::r::to_r_matrix(fit.centres.get_view()),
      Rcpp::Named("totss") = total_squares, Rcpp::Named("withinss") = fit.within_squares,
      Rcpp::Named("objective") = fit.objective,
      Rcpp::Named("size") = Rcpp::IntegerVector(fit.sizes.begin(), fit.sizes.end()),
      Rcpp::Named("iter") = static_cast<int>(fit.iterations),
      Rcpp::Named("start_objectives") = fit.start_objectives,
      Rcpp::Named("start_agreement") = agreement,
      Rcpp::Named("unconverged") = static_cast<int>(fit.unconverged_starts));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_nearest_centres(SEXP x, SEXP centres) {
  kmeans::Labels labels;
  steady::r::run_job([&] {
    labels = kmeans::find_nearest_centres(steady::r::as_matrix_view(x),
                                          steady::r::as_matrix_view(centres));
  });
  return to_r_labels(labels);
}
