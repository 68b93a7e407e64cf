#include <string>
#include <vector>

#include "bindings/support.h"
#include "markers/markers.h"
#include "sparse/truncated_pca.h"

namespace {

namespace r = steady::r;
namespace sparse = steady::sparse;

sparse::ValueTransform parse_transform(const std::string& name) {
  if (name == "none") return sparse::ValueTransform::kNone;
  return name == "log" ? sparse::ValueTransform::kLog : sparse::ValueTransform::kAsinh;
}

// `x` has the fields of new_sparse_features(), and must outlive the result.
sparse::SparseFeatures view_sparse_features(const Rcpp::List& x) {
  const Rcpp::S4 storage = x["storage"];
  const Rcpp::IntegerVector dimensions = storage.slot("Dim");
  const SEXP row_factors = x["row_factors"];
  return {INTEGER_RO(storage.slot("p")),
          INTEGER_RO(storage.slot("i")),
          REAL_RO(storage.slot("x")),
          static_cast<std::size_t>(dimensions[1]),
          static_cast<std::size_t>(dimensions[0]),
          Rcpp::as<bool>(x["is_transposed"]),
          r::from_r_indices(x["columns"]),
          Rf_isNull(row_factors) ? nullptr : REAL_RO(row_factors),
          parse_transform(Rcpp::as<std::string>(x["transform"]))};
}

sparse::OffsetFeatures view_offset_features(const Rcpp::List& x) {
  return {view_sparse_features(x), REAL_RO(x["column_factors"]),
          r::as_matrix_view(x["row_terms"]), r::as_matrix_view(x["column_terms"])};
}

}  // namespace

// These two read the transformed entries, without the column factors and the terms.

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_sparse_row_sums(const Rcpp::List& x) {
  const sparse::SparseFeatures features = view_sparse_features(x);
  std::vector<double> sums;
  r::run_job([&] { sums = sparse::compute_row_sums(features); });
  return sums;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_sparse_moments(const Rcpp::List& x) {
  const sparse::SparseFeatures features = view_sparse_features(x);
  sparse::ColumnMoments moments;
  r::run_job([&] { moments = sparse::compute_column_moments(features); });
  return Rcpp::List::create(Rcpp::Named("means") = moments.means,
                            Rcpp::Named("square_sums") = moments.square_sums);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_densify_features(const Rcpp::List& x) {
  const sparse::OffsetFeatures data = view_offset_features(x);
  Rcpp::NumericMatrix result =
      r::allocate_r_matrix(data.x.get_row_count(), data.x.get_col_count());
  double* const out = result.begin();
  r::run_job([&] { sparse::write_offset_features(data, out); });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_transform_values(SEXP x, const std::vector<double>& row_factors,
                                         const std::string& transform) {
  const steady::MatrixView values = r::as_matrix_view(x);
  Rcpp::NumericMatrix result = r::allocate_r_matrix(values.row_count, values.col_count);
  double* const out = result.begin();
  r::run_job([&] {
    sparse::transform_dense(values, row_factors.data(), parse_transform(transform), out);
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_sparse_pca(const Rcpp::List& x, int rank) {
  const sparse::OffsetFeatures data = view_offset_features(x);
  Rcpp::NumericMatrix loadings = r::allocate_r_matrix(data.x.get_col_count(), rank);
  Rcpp::NumericMatrix scores = r::allocate_r_matrix(data.x.get_row_count(), rank);
  std::vector<double> singular_values;
  r::run_job([&] {
    singular_values =
        sparse::compute_truncated_pca(data, rank, loadings.begin(), scores.begin());
  });
  return Rcpp::List::create(Rcpp::Named("singular_values") = singular_values,
                            Rcpp::Named("loadings") = loadings,
                            Rcpp::Named("scores") = scores);
}

// [[Rcpp::export(rng = false)]]
double cpp_estimate_sparse_pca_memory(const Rcpp::List& x, int rank) {
  return sparse::estimate_truncated_pca_memory(view_sparse_features(x), rank);
}

// x %*% vectors, or with `transposed` crossprod(x, vectors).
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_multiply_sparse_features(const Rcpp::List& x, SEXP vectors,
                                                 bool transposed) {
  const sparse::OffsetFeatures data = view_offset_features(x);
  const steady::MatrixView right = r::as_matrix_view(vectors);
  Rcpp::NumericMatrix product = r::allocate_r_matrix(
      transposed ? data.x.get_col_count() : data.x.get_row_count(), right.col_count);
  r::run_job(
      [&] { sparse::multiply_features(data, transposed, right, product.begin()); });
  return product;
}

// `x` is a double matrix, or sparse features without factors or terms. `labels` are from
// 1 to `cluster_count`, or 0 for a row to leave out.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_marker_statistics(SEXP x, std::vector<int> labels,
                                         int cluster_count) {
  namespace markers = steady::markers;
  for (int& label : labels) --label;
  markers::MarkerStatistics statistics;
  r::run_job([&] {
    statistics = TYPEOF(x) == VECSXP ? markers::compute_marker_statistics(
                                           view_sparse_features(x), labels, cluster_count)
                                     : markers::compute_marker_statistics(
                                           r::as_matrix_view(x), labels, cluster_count);
  });
  const auto convert = [](const steady::Matrix& table) {
    return r::to_r_matrix(table.get_view());
  };
  return Rcpp::List::create(Rcpp::Named("mean_in") = convert(statistics.mean_in),
                            Rcpp::Named("mean_out") = convert(statistics.mean_out),
                            Rcpp::Named("auc") = convert(statistics.auc),
                            Rcpp::Named("share_in") = convert(statistics.share_in),
                            Rcpp::Named("share_out") = convert(statistics.share_out));
}
