#include <vector>

#include "bindings/support.h"
#include "linalg/columns.h"
#include "linalg/pca.h"

namespace {

const double* get_data_or_null(const std::vector<double>& values) {
  return values.empty() ? nullptr : values.data();
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_column_centres(SEXP x, bool median) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  std::vector<double> centres;
  steady::r::run_job([&] {
    centres = median ? steady::compute_column_medians(data)
                     : steady::compute_column_means(data);
  });
  return centres;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_column_spreads(SEXP x, const std::vector<double>& centres,
                                               bool median) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  std::vector<double> spreads;
  steady::r::run_job([&] {
    spreads = median ? steady::compute_column_mads(data, centres.data())
                     : steady::compute_column_sds(data, centres.data());
  });
  return spreads;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_constant_columns(SEXP x) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  steady::Indices constant;
  steady::r::run_job([&] { constant = steady::find_constant_columns(data); });
  return steady::r::to_r_indices(constant);
}

// No `fills` leaves missing values as they are.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_standardise_columns(SEXP x, const std::vector<double>& fills,
                                            const std::vector<double>& centres,
                                            const std::vector<double>& scales) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  Rcpp::NumericMatrix result =
      steady::r::allocate_r_matrix(data.row_count, data.col_count);
  double* const out = result.begin();
  steady::r::run_job([&] {
    steady::standardise_columns(data, get_data_or_null(fills), centres.data(),
                                scales.data(), out);
  });
  return result;
}

// The dimnames are set here because setting them in R could copy the scores.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_pca(SEXP x, const std::vector<double>& centres,
                       const std::vector<double>& factors,
                       const Rcpp::List& loading_names, const Rcpp::List& score_names) {
  const steady::StandardisedView data{
      steady::r::as_matrix_view(x), get_data_or_null(centres), get_data_or_null(factors)};
  const int rank = Rf_length(score_names[1]);
  Rcpp::NumericMatrix loadings = steady::r::allocate_r_matrix(data.x.col_count, rank);
  Rcpp::NumericMatrix scores = steady::r::allocate_r_matrix(data.x.row_count, rank);
  std::vector<double> singular_values;
  steady::r::run_job([&] {
    singular_values = steady::compute_principal_components(data, rank, loadings.begin(),
                                                           scores.begin());
  });
  loadings.attr("dimnames") = loading_names;
  scores.attr("dimnames") = score_names;
  return Rcpp::List::create(Rcpp::Named("singular_values") = singular_values,
                            Rcpp::Named("loadings") = loadings,
                            Rcpp::Named("scores") = scores);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_compute_pca_scores(SEXP x, const std::vector<double>& centres,
                                           const std::vector<double>& factors,
                                           SEXP loadings) {
  const steady::StandardisedView data{
      steady::r::as_matrix_view(x), get_data_or_null(centres), get_data_or_null(factors)};
  const steady::MatrixView directions = steady::r::as_matrix_view(loadings);
  Rcpp::NumericMatrix scores =
      steady::r::allocate_r_matrix(data.x.row_count, directions.col_count);
  steady::r::run_job([&] {
    steady::compute_inner_products({data, true}, steady::view_columns(directions),
                                   scores.begin());
  });
  return scores;
}
