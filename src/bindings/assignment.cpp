#include <algorithm>
#include <vector>

#include "bindings/support.h"
#include "distance/cross_tiles.h"

// For each row of `centroids`, its distance to each of `points`, or NA if undefined.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_centroid_distances(SEXP centroids, const Rcpp::List& points) {
  const steady::MatrixView centres = steady::r::as_matrix_view(centroids);
  const steady::MatrixView x = steady::r::as_matrix_view(points["values"]);
  const steady::Metric metric = steady::r::parse_metric(points);
  Rcpp::List result(centres.row_count);
  std::vector<double*> columns;
  for (R_xlen_t i = 0; i < result.size(); ++i) {
    Rcpp::NumericVector column(Rcpp::no_init(static_cast<R_xlen_t>(x.row_count)));
    result[i] = column;
    columns.push_back(column.begin());
  }
  if (x.row_count == 0) return result;
  steady::r::run_job([&] {
    const steady::ComputedDistances from(centres, metric);
    const steady::ComputedDistances to(x, metric);
    steady::for_each_cross_row(
        from, to, [&](std::size_t i, steady::Range cols, const double* distances) {
          std::copy_n(distances, cols.size(), columns[i] + cols.begin);
        });
  });
  for (double* column : columns) steady::r::replace_nan_with_na(column, x.row_count);
  return result;
}
