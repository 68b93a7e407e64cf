#include "support/row_hashes.h"

#include "bindings/support.h"

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_hash_rows(SEXP x, int col_count) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  Rcpp::NumericVector hashes(Rcpp::no_init(static_cast<R_xlen_t>(data.row_count)));
  double* const output = hashes.begin();
  steady::r::run_job([&] { steady::hash_rounded_rows(data, col_count, output); });
  return hashes;
}
