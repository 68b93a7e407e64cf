#include <cmath>
#include <memory>
#include <vector>

#include "bindings/hclust.h"
#include "bindings/support.h"
#include "validity/cophenetic.h"
#include "validity/level_moments.h"
#include "validity/quality.h"
#include "validity/silhouette.h"

namespace {

double nan_to_na(double value) { return std::isnan(value) ? NA_REAL : value; }

// The distances between `rows`, which are ascending.
std::unique_ptr<steady::Distances> make_row_distances(const Rcpp::List& points,
                                                      const Rcpp::IntegerVector& rows) {
  std::unique_ptr<steady::Distances> distances = steady::r::make_distances(points);
  if (distances->size() == static_cast<std::size_t>(rows.size())) return distances;
  return distances->make_subset(steady::r::from_r_indices(rows));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_silhouette(const Rcpp::List& points,
                                  const Rcpp::IntegerVector& rows,
                                  const std::vector<int>& labels) {
  std::vector<steady::Silhouette> scores;
  steady::r::run_job([&] {
    scores = steady::compute_silhouettes(*make_row_distances(points, rows), labels);
  });
  Rcpp::NumericVector width(rows.size());
  Rcpp::IntegerVector neighbour(rows.size());
  for (R_xlen_t i = 0; i < rows.size(); ++i) {
    width[i] = nan_to_na(scores[i].get_width());
    neighbour[i] = scores[i].neighbour > 0 ? scores[i].neighbour : NA_INTEGER;
  }
  return Rcpp::List::create(Rcpp::Named("width") = width,
                            Rcpp::Named("neighbour") = neighbour);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_mean_silhouettes(
    const Rcpp::List& points, const Rcpp::IntegerVector& rows,
    const std::vector<std::vector<int>>& labelings) {
  std::vector<double> means;
  steady::r::run_job([&] {
    means =
        steady::compute_mean_silhouettes(*make_row_distances(points, rows), labelings);
  });
  for (double& mean : means) mean = nan_to_na(mean);
  return means;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_cluster_quality(const Rcpp::List& points,
                                                const Rcpp::IntegerVector& rows,
                                                const std::vector<int>& labels) {
  steady::Quality quality{};
  steady::r::run_job([&] {
    quality = steady::compute_cluster_quality(*make_row_distances(points, rows), labels);
  });
  return {quality.within_squares, nan_to_na(quality.silhouette),
          nan_to_na(quality.calinski_harabasz), nan_to_na(quality.davies_bouldin),
          nan_to_na(quality.dunn)};
}

// [[Rcpp::export(rng = false)]]
double cpp_compute_cophenetic_correlation(const Rcpp::List& points,
                                          const Rcpp::IntegerVector& rows,
                                          const Rcpp::List& tree) {
  const steady::Dendrogram dendrogram = steady::r::parse_dendrogram(tree);
  double correlation = 0;
  steady::r::run_job([&] {
    correlation = steady::compute_cophenetic_correlation(
        *make_row_distances(points, rows), dendrogram);
  });
  return nan_to_na(correlation);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_level_moments(SEXP x, const Rcpp::IntegerVector& labels,
                                     int levels) {
  const steady::MatrixView data = steady::r::as_matrix_view(x);
  steady::LevelMoments moments;
  steady::r::run_job(
      [&] { moments = steady::compute_level_moments(data, labels.begin(), levels); });
  const auto by_level = [&](const std::vector<double>& values) {
    return steady::r::to_r_matrix(
        {values.data(), static_cast<std::size_t>(levels), data.col_count});
  };
  return Rcpp::List::create(Rcpp::Named("n") = by_level(moments.counts),
                            Rcpp::Named("shift") = by_level(moments.shifts),
                            Rcpp::Named("squares") = by_level(moments.squares),
                            Rcpp::Named("centre") = moments.centres);
}
