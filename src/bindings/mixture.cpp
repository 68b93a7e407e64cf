#include "bindings/mixture.h"

#include <R_ext/BLAS.h>

#include <optional>
#include <vector>

#include "bindings/method_registry.h"
#include "mixture/adapter.h"
#include "mixture/simulation.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady::r {

using mixture::Values;
using Rcpp::Named;

namespace {

const MethodRegistration kMixtureRegistration("mixture", parse_mixture_options,
                                              resample::make_mixture_adapter);

mixture::VectorAlgebra get_host_algebra() {
  static constexpr int kStride = 1;
  return {[](std::size_t size, const double* x, const double* y) {
            const auto count = static_cast<int>(size);
            return F77_CALL(ddot)(&count, x, &kStride, y, &kStride);
          },
          [](std::size_t size, double factor, const double* x, double* destination) {
            const auto count = static_cast<int>(size);
            F77_CALL(daxpy)(&count, &factor, x, &kStride, destination, &kStride);
          }};
}

// The parameters that the result reports. The candidate's matrices must be restored.
Rcpp::List describe_parameters(const mixture::ModelFit& candidate,
                               const mixture::Data& data,
                               const mixture::EmOptions& options) {
  const mixture::Parameters& fitted = candidate.parameters;
  const mixture::Parameters parameters =
      candidate.reports_extra_step
          ? mixture::EmDriver(data, candidate.model, fitted.get_component_count(),
                              options)
                .apply_extra_step(fitted)
          : fitted;
  std::vector<mixture::SquareMatrix> factors;
  if (options.keep_previous && !parameters.whiteners.empty()) {
    const bool is_current = candidate.reports_extra_step || candidate.trace.size() == 1;
    factors = compute_rotated_factors(data, is_current ? fitted : candidate.previous,
                                      parameters.whiteners.size() == 1);
  }
  return Rcpp::List::create(
      Named("trace") = candidate.trace, Named("weights") = parameters.weights,
      Named("means") = data.get_summary().add_centre(parameters.means),
      Named("factors") = flatten_matrices(factors), Named("volumes") = parameters.volumes,
      Named("shapes") = parameters.shapes,
      Named("axes") = flatten_matrices(parameters.axes),
      Named("covariances") = flatten_matrices(parameters.covariances),
      Named("probabilities") = parameters.probabilities);
}

Rcpp::List tabulate_candidates(const std::vector<mixture::ModelFit>& candidates) {
  Values status, loglik, df, converged, replicated, completed, entropy, log_largest,
      smallest, posterior;
  for (const mixture::ModelFit& candidate : candidates) {
    const mixture::Classification& classes = candidate.classification;
    const bool is_fitted = candidate.status == mixture::Status::kFitted;
    const auto mask_failed = [is_fitted](double value) {
      return is_fitted ? value : NA_REAL;
    };
    double min_size = kInfinity;
    double min_posterior = 1;
    for (std::size_t k = 0; k < classes.sizes.size(); ++k) {
      min_size = std::min(min_size, classes.sizes[k]);
      if (classes.sizes[k] > 0) {
        min_posterior =
            std::min(min_posterior, classes.largest_sums[k] / classes.sizes[k]);
      }
    }
    status.push_back(static_cast<int>(candidate.status));
    loglik.push_back(mask_failed(candidate.log_likelihood));
    df.push_back(static_cast<double>(candidate.parameter_count));
    converged.push_back(mask_failed(candidate.converged ? 1 : 0));
    replicated.push_back(static_cast<double>(candidate.replication_count));
    completed.push_back(static_cast<double>(candidate.completed_count));
    entropy.push_back(mask_failed(classes.entropy));
    log_largest.push_back(mask_failed(classes.log_largest));
    smallest.push_back(mask_failed(min_size));
    posterior.push_back(mask_failed(min_posterior));
  }
  return Rcpp::List::create(
      Named("status") = status, Named("loglik") = loglik, Named("df") = df,
      Named("converged") = converged, Named("at_best") = replicated,
      Named("completed") = completed, Named("entropy") = entropy,
      Named("log_largest") = log_largest, Named("smallest") = smallest,
      Named("min_posterior") = posterior);
}

// The memberships of every row of `x`, of which `data` may hold a weighted selection.
Rcpp::List describe_rows(MatrixView x, const mixture::Data& data,
                         const mixture::Parameters& parameters) {
  std::optional<mixture::Data> all_rows;
  if (data.is_weighted()) all_rows.emplace(x, data.get_summary());
  const auto row_count = static_cast<int>(x.row_count);
  Rcpp::NumericMatrix z =
      allocate_r_matrix(x.row_count, parameters.get_component_count());
  Rcpp::NumericVector largest(Rcpp::no_init(row_count));
  Rcpp::NumericVector log_density(Rcpp::no_init(row_count));
  Indices labels(x.row_count);
  classify_rows(all_rows ? *all_rows : data, parameters,
                {z.begin(), largest.begin(), labels.data(), log_density.begin()});
  return Rcpp::List::create(Named("z") = z, Named("largest") = largest,
                            Named("labels") = to_r_indices(labels),
                            Named("log_density") = log_density);
}

}  // namespace

}  // namespace steady::r

// [[Rcpp::export(rng = false)]]
double cpp_estimate_mixture_memory(double row_count, int col_count,
                                   const Rcpp::List& settings, int thread_count) {
  return steady::mixture::estimate_memory(static_cast<std::size_t>(row_count), col_count,
                                          steady::r::parse_mixture_options(settings),
                                          thread_count);
}

// The `rows` and `columns` of the values that find_extreme_values() reports.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_extreme_values(SEXP x) {
  using namespace steady;
  Indices rows, columns;
  for (const auto [row, column] : mixture::find_extreme_values(r::as_matrix_view(x))) {
    rows.push_back(row);
    columns.push_back(column);
  }
  return Rcpp::List::create(Rcpp::Named("rows") = r::to_r_indices(rows),
                            Rcpp::Named("columns") = r::to_r_indices(columns));
}

// For each row of a matrix of item codes, the first row with the same answers.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_equal_patterns(SEXP x,
                                            const std::vector<int>& level_counts) {
  using namespace steady;
  const MatrixView view = r::as_matrix_view(x);
  const mixture::ColumnSummary summary = mixture::assign_column_types(
      view.col_count, Indices(level_counts.begin(), level_counts.end()));
  Indices first_rows;
  r::run_job([&] {
    first_rows = find_first_equal_patterns(view, summary.items,
                                           make_index_sequence(view.row_count));
  });
  return r::to_r_indices(first_rows);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_mixture_starts(int row_count, const Rcpp::List& settings,
                                   bool default_start) {
  using namespace steady;
  const mixture::GridOptions options = r::parse_mixture_options(settings);
  mixture::GridDraws draws;
  r::run_job([&] {
    // Reading the generator would seed it, which a fit without draws must not do.
    if (!needs_draws(row_count, options, !default_start)) return;
    r::HostRandom random;
    draws = mixture::draw_grid(random, row_count, options, !default_start);
  });
  return Rcpp::List::create(Rcpp::Named("subset") = r::to_r_indices(draws.subset),
                            Rcpp::Named("seed") = static_cast<double>(draws.seed));
}

// The table of all candidates, their `states`, and the parameters and memberships of the
// best. `for_sampling` gives the parameters of the best for each component count, with
// the factors of mclust's samples. `start` holds the draws, `labels` and `projection`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_mixtures(SEXP x, const Rcpp::List& settings, const Rcpp::List& start,
                            bool for_sampling) {
  using namespace steady;
  using Rcpp::Named;
  mixture::GridOptions options = r::parse_mixture_options(settings);
  options.search.em.keep_previous =
      for_sampling && options.search.start_count == 1 && options.uses_mclust_start();
  const mixture::GridDraws draws{
      r::from_r_indices(start["subset"]),
      static_cast<std::uint64_t>(Rcpp::as<double>(start["seed"]))};
  const mixture::GridStart first_start{
      r::from_r_indices(start["labels"]),
      {r::as_matrix_view(start["projection"]), r::get_host_algebra()}};
  const MatrixView view = r::as_matrix_view(x);
  Rcpp::List result;
  r::run_job([&] {
    const mixture::Data data = make_fitting_data(view, options);
    mixture::MixtureGrid grid =
        mixture::fit_grid(view, data, options, draws, first_start);
    Rcpp::List states(grid.candidates.size());
    for (int i = 0; i < states.size(); ++i) {
      if (grid.candidates[i].status != mixture::Status::kFitted) continue;
      states[i] = r::serialise_state(grid.candidates[i]);
    }
    Rcpp::List winners(grid.row_length);
    int best = NA_INTEGER;
    Rcpp::RObject rows;
    for (int i = 0; i < winners.size(); ++i) {
      const std::optional<std::size_t> index = grid.find_best(i);
      const bool is_best = index && index == grid.find_best();
      if (!index || (!is_best && !for_sampling)) continue;
      mixture::ModelFit& candidate = grid.candidates[*index];
      restore_derived_matrices(candidate.parameters);
      Rcpp::List winner = r::describe_parameters(candidate, data, options.search.em);
      winner["cell"] = static_cast<int>(*index + 1);
      winners[i] = winner;
      if (!is_best) continue;
      best = i + 1;
      rows = r::describe_rows(view, data, candidate.parameters);
    }
    result = Rcpp::List::create(Named("cells") = r::tabulate_candidates(grid.candidates),
                                Named("states") = states, Named("winners") = winners,
                                Named("best") = best, Named("rows") = rows,
                                Named("merges") = r::to_r_indices(grid.merges));
  });
  return result;
}

// The parameters and memberships of one of the `states` of cpp_fit_mixtures(x, settings).
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_restore_mixture(SEXP x, const Rcpp::List& settings,
                               const Rcpp::List& state) {
  using namespace steady;
  const mixture::GridOptions options = r::parse_mixture_options(settings);
  const MatrixView view = r::as_matrix_view(x);
  Rcpp::List result;
  r::run_job([&] {
    const mixture::Data data = make_fitting_data(view, options);
    const mixture::ModelFit candidate = r::parse_state(state);
    result = Rcpp::List::create(
        Rcpp::Named("parameters") =
            r::describe_parameters(candidate, data, options.search.em),
        Rcpp::Named("rows") = r::describe_rows(view, data, candidate.parameters));
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_predict_mixture(SEXP x, const Rcpp::List& components) {
  using namespace steady;
  const MatrixView view = r::as_matrix_view(x);
  Rcpp::List result;
  r::run_job([&] {
    mixture::ColumnSummary summary = mixture::assign_column_types(
        view.col_count, r::get_counts(components, "level_counts"));
    summary.centre = Rcpp::as<mixture::Values>(components["centre"]);
    result = r::describe_rows(view, mixture::Data(view, summary),
                              r::parse_components(components, summary));
  });
  return result;
}

// A diagonal matrix for each column of `diagonals`, side by side.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_build_diagonal_matrices(SEXP diagonals) {
  using namespace steady;
  constexpr std::size_t kValuesPerTask = std::size_t{1} << 19;
  const MatrixView values = r::as_matrix_view(diagonals);
  const std::size_t size = values.row_count;
  Rcpp::NumericMatrix result = r::allocate_r_matrix(size, size * values.col_count);
  double* const output = result.begin();
  const auto fill_columns = [&](Range cols, std::size_t) {
    std::fill(output + cols.begin * size, output + cols.end * size, 0.0);
    for (std::size_t col = cols.begin; col < cols.end; ++col) {
      output[col * size + col % size] = values.data[col];
    }
  };
  r::run_job([&] {
    parallel_ranges(size * values.col_count, divide_up(kValuesPerTask, size),
                    fill_columns);
  });
  return result;
}
