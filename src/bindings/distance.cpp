#include <cmath>
#include <string>

#include "bindings/support.h"
#include "distance/computed.h"
#include "distance/gower.h"
#include "distance/nearest_prototypes.h"
#include "distance/stored.h"

namespace {

using namespace steady;

// The distances between the rows of `x`, under the metric of `points`.
std::unique_ptr<Distances> make_computed_distances(MatrixView x,
                                                   const Rcpp::List& points) {
  if (Rcpp::as<std::string>(points["metric"]) != "gower") {
    return std::make_unique<ComputedDistances>(x, r::parse_metric(points));
  }
  const Rcpp::IntegerVector kinds = points["kinds"];
  const Rcpp::NumericVector weights = points["weights"];
  std::vector<simd::GowerFeature> features(kinds.size());
  for (R_xlen_t j = 0; j < kinds.size(); ++j) {
    features[j] = make_gower_feature(static_cast<GowerKind>(kinds[j]), weights[j]);
  }
  return std::make_unique<GowerDistances>(x, features, make_index_sequence(x.row_count));
}

}  // namespace

// R_pow() is plain arithmetic, and so is safe on any thread.
Metric steady::r::parse_metric(const Rcpp::List& points) {
  return {parse_metric_kind(Rcpp::as<std::string>(points["metric"])),
          Rcpp::as<double>(points["p"]), R_pow};
}

std::unique_ptr<Distances> steady::r::make_distances(const Rcpp::List& points) {
  const SEXP values = points["values"];
  if (!Rcpp::as<bool>(points["stored"]))
    return make_computed_distances(as_matrix_view(values), points);
  return std::make_unique<StoredDistances>(REAL_RO(values), Rcpp::as<int>(points["n"]));
}

// The attributes are set here because setting them in R could copy the result.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_pairwise_distances(const Rcpp::List& points,
                                                   const Rcpp::List& attributes,
                                                   bool may_be_undefined) {
  const std::size_t count = steady::count_pairs(Rcpp::as<int>(points["n"]));
  Rcpp::NumericVector result(Rcpp::no_init(static_cast<R_xlen_t>(count)));
  double* const values = result.begin();
  steady::r::run_job(
      [&] { steady::write_condensed(*steady::r::make_distances(points), values); });
  if (may_be_undefined) steady::r::replace_nan_with_na(values, count);
  const Rcpp::CharacterVector names = attributes.names();
  for (R_xlen_t i = 0; i < attributes.size(); ++i) {
    result.attr(Rcpp::as<std::string>(names[i])) = attributes[i];
  }
  return result;
}

// For each of the points: the nearest row of `prototypes`, its distance, and the margin
// to the second nearest. Each is NA if undefined.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_nearest_prototypes(SEXP prototypes, const Rcpp::List& points) {
  const steady::MatrixView prototype_rows = steady::r::as_matrix_view(prototypes);
  const steady::MatrixView query_rows = steady::r::as_matrix_view(points["values"]);
  steady::NearestPrototypes nearest;
  steady::r::run_job([&] {
    const steady::Matrix stacked = steady::stack_rows(prototype_rows, query_rows);
    nearest = steady::find_nearest_prototypes(
        *make_computed_distances(stacked.get_view(), points), prototype_rows.row_count);
  });
  const auto count = static_cast<R_xlen_t>(prototype_rows.row_count);
  const auto query_count = static_cast<R_xlen_t>(query_rows.row_count);
  Rcpp::IntegerVector slots(Rcpp::no_init(query_count));
  Rcpp::NumericVector distances(Rcpp::no_init(query_count));
  Rcpp::NumericVector margins(Rcpp::no_init(query_count));
  for (R_xlen_t i = 0; i < query_count; ++i) {
    const double distance = nearest.distances[count + i];
    const double next = nearest.second_distances[count + i];
    const bool is_found = std::isfinite(distance);
    slots[i] =
        is_found ? static_cast<int>(nearest.nearest_indices[count + i] + 1) : NA_INTEGER;
    distances[i] = is_found ? distance : NA_REAL;
    margins[i] = std::isfinite(next) ? next - distance : NA_REAL;
  }
  return Rcpp::List::create(Rcpp::Named("slot") = slots, Rcpp::Named("margin") = margins,
                            Rcpp::Named("distance") = distances);
}

// Rows whose observed values are all equal, or all zero. A row with no observed value is
// not constant.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_constant_rows(SEXP x, bool zero_only) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  steady::Indices constant_rows;
  for (std::size_t row = 0; row < data.row_count; ++row) {
    bool has_value = false;
    bool varies = false;
    double first_value = 0;
    for (std::size_t col = 0; col < data.col_count && !varies; ++col) {
      const double value = data(row, col);
      if (std::isnan(value)) continue;
      if (!has_value && !zero_only) first_value = value;
      has_value = true;
      varies = value != first_value;
    }
    if (has_value && !varies) constant_rows.push_back(row);
  }
  return steady::r::to_r_indices(constant_rows);
}
