#include "validity/cluster_extent.h"

#include <vector>

#include "bindings/support.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_cluster_extent(SEXP x, const Rcpp::IntegerVector& labels) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  steady::ClusterExtent extent;
  steady::r::run_job(
      [&] { extent = steady::estimate_cluster_extent(data, labels.begin()); });
  return Rcpp::List::create(
      Rcpp::Named("centres") = steady::r::to_r_matrix(extent.centres.get_view()),
      Rcpp::Named("radii") = extent.radii, Rcpp::Named("ratios") = extent.ratios);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_extent_ratios(SEXP x, const Rcpp::IntegerVector& rows,
                                              SEXP centres,
                                              const std::vector<double>& radii) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  const steady::MatrixView centre_view = steady::r::as_matrix_view(centres);
  const steady::Indices indices = steady::r::from_r_indices(rows);
  std::vector<double> ratios;
  steady::r::run_job([&] {
    ratios = steady::compute_extent_ratios(data, indices, centre_view, radii.data());
  });
  return ratios;
}
