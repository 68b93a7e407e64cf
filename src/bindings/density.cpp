#include <memory>
#include <vector>

#include "bindings/hclust.h"
#include "bindings/method_registry.h"
#include "bindings/support.h"
#include "density/adapter.h"
#include "density/dbscan.h"
#include "density/hdbscan.h"
#include "density/point_set.h"

namespace {

// The result borrows the weights of the settings list.
steady::DbscanOptions parse_dbscan_options(const Rcpp::List& settings) {
  const SEXP weights = settings["weights"];
  return {Rcpp::as<double>(settings["eps"]), Rcpp::as<double>(settings["minPts"]),
          Rf_isNull(weights) ? nullptr : REAL_RO(weights),
          Rcpp::as<bool>(settings["borderPoints"])};
}

steady::HdbscanOptions parse_hdbscan_options(const Rcpp::List& settings) {
  const bool is_by_row = Rcpp::as<std::string>(settings["ties"]) == "row";
  return {Rcpp::as<std::size_t>(settings["minPts"]),
          is_by_row ? steady::TiedMerges::kByRow : steady::TiedMerges::kAsReached,
          {Rcpp::as<double>(settings["cluster_selection_epsilon"]),
           Rcpp::as<bool>(settings["allow_single_cluster"])}};
}

const steady::r::MethodRegistration kDbscanRegistration(
    "dbscan", parse_dbscan_options, steady::resample::make_dbscan_adapter);
const steady::r::MethodRegistration kHdbscanRegistration(
    "hdbscan", parse_hdbscan_options, steady::resample::make_hdbscan_adapter);

// `points` is a result of as_points(), and must outlive the result.
steady::PointSet make_point_set(const Rcpp::List& points) {
  if (Rcpp::as<bool>(points["stored"]) ||
      Rcpp::as<std::string>(points["metric"]) == "gower") {
    return steady::PointSet(steady::r::make_distances(points));
  }
  return {steady::r::as_matrix_view(points["values"]), steady::r::parse_metric(points)};
}

steady::PointSetShape get_shape(const Rcpp::List& points, double row_count) {
  if (Rcpp::as<bool>(points["stored"])) return {row_count};
  return {row_count, static_cast<double>(Rf_ncols(points["values"])),
          Rcpp::as<std::string>(points["metric"]) == "euclidean"};
}

// Cluster indices are 1-based, and the root's parent is 0.
Rcpp::List to_r_condensed_tree(const std::vector<steady::CondensedCluster>& clusters) {
  const auto get_column = [&](auto field) {
    std::vector<decltype(field(clusters.front()))> values;
    values.reserve(clusters.size());
    for (const auto& cluster : clusters) values.push_back(field(cluster));
    return values;
  };
  std::vector<int> parents = get_column(
      [](const auto& cluster) { return static_cast<int>(cluster.parent + 1); });
  parents.front() = 0;
  return Rcpp::List::create(
      Rcpp::Named("parent") = parents,
      Rcpp::Named("size") =
          get_column([](const auto& cluster) { return static_cast<int>(cluster.size); }),
      Rcpp::Named("lambda_birth") =
          get_column([](const auto& cluster) { return 1 / cluster.birth; }),
      Rcpp::Named("lambda_death") =
          get_column([](const auto& cluster) { return 1 / cluster.death; }),
      Rcpp::Named("stability") =
          get_column([](const auto& cluster) { return cluster.stability; }),
      Rcpp::Named("label") =
          get_column([](const auto& cluster) { return cluster.label; }));
}

}  // namespace

// One fit for each element of `settings_list`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_dbscan(const Rcpp::List& points, const Rcpp::List& settings_list) {
  std::vector<steady::DbscanOptions> options;
  for (R_xlen_t i = 0; i < settings_list.size(); ++i) {
    options.push_back(parse_dbscan_options(settings_list[i]));
  }
  std::vector<steady::DbscanFit> fits;
  steady::r::run_job([&] { fits = steady::fit_dbscan(make_point_set(points), options); });
  Rcpp::List result(settings_list.size());
  for (R_xlen_t i = 0; i < result.size(); ++i) {
    const steady::DbscanFit fit = std::move(fits[i]);
    result[i] = Rcpp::List::create(Rcpp::Named("cluster") = fit.labels,
                                   Rcpp::Named("cluster_count") = fit.cluster_count,
                                   Rcpp::Named("core") = Rcpp::LogicalVector(
                                       fit.is_core.begin(), fit.is_core.end()));
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_hdbscan(const Rcpp::List& points, const Rcpp::List& settings) {
  const steady::HdbscanOptions options = parse_hdbscan_options(settings);
  steady::HdbscanFit fit;
  steady::r::run_job([&] { fit = steady::fit_hdbscan(make_point_set(points), options); });
  const steady::CondensedTree& condensed = fit.condensed;
  return Rcpp::List::create(
      Rcpp::Named("cluster") = fit.labels, Rcpp::Named("coredist") = fit.core_distances,
      Rcpp::Named("membership_prob") = steady::compute_membership_strengths(fit),
      Rcpp::Named("outlier_scores") = fit.outlier_scores,
      Rcpp::Named("tree") = steady::r::to_r_tree(fit.tree),
      Rcpp::Named("condensed") = to_r_condensed_tree(condensed.clusters),
      Rcpp::Named("last_cluster") = steady::r::to_r_indices(condensed.last_clusters),
      Rcpp::Named("exit_radius") = condensed.exit_radii);
}

// The bytes for `row_count` of the `points`. With `fit_count` 0, those of the neighbour
// search alone.
// [[Rcpp::export(rng = false)]]
double cpp_estimate_dbscan_memory(const Rcpp::List& points, double row_count,
                                  double fit_count) {
  return steady::estimate_dbscan_memory(get_shape(points, row_count), fit_count);
}

// [[Rcpp::export(rng = false)]]
double cpp_estimate_hdbscan_memory(const Rcpp::List& points, double row_count) {
  return steady::estimate_hdbscan_memory(get_shape(points, row_count));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_compute_neighbour_distances(const Rcpp::List& points,
                                                    const Rcpp::IntegerVector& ranks,
                                                    int step) {
  steady::Matrix distances;
  steady::r::run_job([&] {
    distances = steady::compute_neighbour_distances(make_point_set(points),
                                                    {ranks.begin(), ranks.end()}, step);
  });
  return steady::r::to_r_matrix(distances.get_view());
}

// For each of the `queries`, a result of as_points(): the 1-based index of the nearest
// row of `x`, or NA if none is within `radius`, and its distance.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_nearest_rows(SEXP x, const Rcpp::List& queries, double radius) {
  std::vector<steady::Neighbour> nearest;
  steady::r::run_job([&] {
    nearest = steady::find_nearest_rows(steady::r::as_matrix_view(x),
                                        steady::r::as_matrix_view(queries["values"]),
                                        steady::r::parse_metric(queries), radius);
  });
  const auto query_count = static_cast<R_xlen_t>(nearest.size());
  Rcpp::IntegerVector rows(Rcpp::no_init(query_count));
  Rcpp::NumericVector distances(Rcpp::no_init(query_count));
  for (R_xlen_t i = 0; i < query_count; ++i) {
    const bool is_found = nearest[i].row != steady::Neighbour::kNone;
    rows[i] = is_found ? static_cast<int>(nearest[i].row + 1) : NA_INTEGER;
    distances[i] = nearest[i].distance;
  }
  return Rcpp::List::create(Rcpp::Named("row") = rows,
                            Rcpp::Named("distance") = distances);
}
