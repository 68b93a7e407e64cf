#include <string>
#include <vector>

#include "bindings/mixture.h"
#include "support/error.h"

namespace steady::r {

using mixture::SquareMatrix;
using mixture::Values;

namespace {

// Empty if the element is absent or NULL.
Values get_values(const Rcpp::List& list, const char* name) {
  if (!list.containsElementNamed(name) || Rf_isNull(list[name])) return {};
  return Rcpp::as<Values>(list[name]);
}

std::vector<SquareMatrix> parse_matrices(const Values& values, std::size_t size) {
  std::vector<SquareMatrix> matrices;
  for (std::size_t first = 0; first < values.size(); first += size * size) {
    SquareMatrix& matrix = matrices.emplace_back(size);
    for (std::size_t i = 0; i < size; ++i) {
      std::copy_n(&values[first + i * size], size, matrix.get_row(i));
    }
  }
  return matrices;
}

// `parameters.means` and `parameters.weights` must be set.
void parse_covariances(const Rcpp::List& list, mixture::Parameters& parameters) {
  const std::size_t size = parameters.get_continuous_count();
  parameters.axes = parse_matrices(get_values(list, "axes"), size);
  parameters.covariances = parse_matrices(get_values(list, "covariances"), size);
  if (!restore_derived_matrices(parameters)) {
    throw Error("singular", "A covariance matrix of this mixture is singular.");
  }
}

}  // namespace

Indices get_counts(const Rcpp::List& list, const char* name) {
  Indices counts;
  for (const double value : get_values(list, name)) {
    counts.push_back(static_cast<std::size_t>(value));
  }
  return counts;
}

Values flatten_matrices(const std::vector<SquareMatrix>& matrices) {
  Values values;
  for (const SquareMatrix& matrix : matrices) {
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      values.insert(values.end(), matrix.get_row(i), matrix.get_row(i) + matrix.size());
    }
  }
  return values;
}

mixture::GridOptions parse_mixture_options(const Rcpp::List& settings) {
  mixture::GridOptions options;
  options.component_counts = get_counts(settings, "G");
  options.level_counts = get_counts(settings, "level_counts");
  options.weights = get_values(settings, "weights");
  for (const std::string& name : Rcpp::as<std::vector<std::string>>(settings["models"])) {
    options.models.push_back(mixture::Model::parse_name(name));
  }
  options.search.start_count = Rcpp::as<int>(settings["nstart"]);
  mixture::EmOptions& em = options.search.em;
  em.tolerance = Rcpp::as<double>(settings["tol"]);
  em.max_iterations = Rcpp::as<int>(settings["iter.max"]);
  if (settings.containsElementNamed("prior") && !Rf_isNull(settings["prior"])) {
    const Rcpp::List given = settings["prior"];
    mixture::PriorSettings& prior = em.prior.emplace();
    prior.shrinkage = Rcpp::as<double>(given["shrinkage"]);
    if (!Rf_isNull(given["dof"])) prior.dof = Rcpp::as<double>(given["dof"]);
    prior.mean = get_values(given, "mean");
    prior.scale = get_values(given, "scale");
  }
  return options;
}

mixture::Parameters parse_components(const Rcpp::List& components,
                                     const mixture::ColumnSummary& summary) {
  mixture::Parameters parameters;
  parameters.weights = get_values(components, "weights");
  parameters.means = get_values(components, "means");
  for (std::size_t i = 0; i < parameters.means.size(); ++i) {
    parameters.means[i] -= summary.centre[i % summary.centre.size()];
  }
  parameters.volumes.assign(parameters.get_component_count(), 1);
  parameters.shapes = get_values(components, "variances");
  parameters.probabilities = get_values(components, "probabilities");
  parse_covariances(components, parameters);
  return parameters;
}

Rcpp::List serialise_state(const mixture::ModelFit& candidate) {
  const mixture::Parameters& parameters = candidate.parameters;
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("model") = candidate.model.get_name(), Named("trace") = candidate.trace,
      Named("extra_step") = candidate.reports_extra_step,
      Named("weights") = parameters.weights, Named("means") = parameters.means,
      Named("volumes") = parameters.volumes, Named("shapes") = parameters.shapes,
      Named("axes") = flatten_matrices(parameters.axes),
      Named("covariances") = flatten_matrices(parameters.covariances),
      Named("probabilities") = parameters.probabilities);
}

mixture::ModelFit parse_state(const Rcpp::List& state) {
  mixture::ModelFit candidate;
  candidate.model = mixture::Model::parse_name(Rcpp::as<std::string>(state["model"]));
  candidate.trace = get_values(state, "trace");
  candidate.reports_extra_step = Rcpp::as<bool>(state["extra_step"]);
  mixture::Parameters& parameters = candidate.parameters;
  parameters.weights = get_values(state, "weights");
  parameters.means = get_values(state, "means");
  parameters.volumes = get_values(state, "volumes");
  parameters.shapes = get_values(state, "shapes");
  parameters.probabilities = get_values(state, "probabilities");
  parse_covariances(state, parameters);
  return candidate;
}

}  // namespace steady::r
