#include <memory>
#include <string>
#include <vector>

#include "bindings/method_registry.h"
#include "bindings/support.h"
#include "medoids/adapter.h"
#include "medoids/medoid_search.h"
#include "medoids/memory.h"
#include "medoids/pam.h"
#include "validity/point_separation.h"

namespace {

using steady::Indices;
using steady::PamFit;
using steady::PointSeparation;

steady::PamOptions parse_pam_options(const Rcpp::List& settings) {
  return {steady::parse_pam_variant(Rcpp::as<std::string>(settings["variant"])),
          Rcpp::as<std::size_t>(settings["nstart"]),
          Rcpp::as<std::size_t>(settings["sample_size"])};
}

const steady::r::MethodRegistration kPamRegistration("medoids", parse_pam_options,
                                                     steady::resample::make_pam_adapter);

// The columns are the mean within-cluster distance, the mean distance to the neighbour
// cluster, its label, the maximum within-cluster and the minimum between-cluster
// distance.
Rcpp::NumericMatrix to_separation_matrix(
    const std::vector<PointSeparation>& separations) {
  Rcpp::NumericMatrix result(static_cast<int>(separations.size()), 5);
  for (std::size_t i = 0; i < separations.size(); ++i) {
    result(i, 0) = separations[i].silhouette.within_distance;
    result(i, 1) = separations[i].silhouette.between_distance;
    result(i, 2) = separations[i].silhouette.neighbour;
    result(i, 3) = separations[i].max_within_distance;
    result(i, 4) = separations[i].min_between_distance;
  }
  return result;
}

std::vector<Indices> draw_starts(std::size_t n, std::size_t k,
                                 steady::PamOptions options) {
  if (options.start_count == 0) return {};
  steady::r::HostRandom random;
  return steady::draw_pam_starts(random, n, k, options);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
double cpp_estimate_pam_memory(int row_count, int k, const Rcpp::List& settings) {
  return steady::medoids::estimate_memory(row_count, k, parse_pam_options(settings));
}

// `medoids` may be empty.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_pam(const Rcpp::List& points, int k, const Rcpp::List& settings,
                       const Rcpp::IntegerVector& medoids) {
  PamFit fit;
  std::vector<PointSeparation> separations;
  steady::r::run_job([&] {
    const steady::PamOptions options = parse_pam_options(settings);
    const std::unique_ptr<steady::Distances> distances =
        steady::r::make_distances(points);
    std::vector<Indices> draws = draw_starts(distances->size(), k, options);
    if (options.variant == steady::PamVariant::kSampled) {
      fit = steady::fit_sampled_pam(*distances, k, draws);
      steady::Labeling labels;
      for (const std::size_t point : fit.sample) labels.push_back(fit.labels[point]);
      separations =
          steady::compute_point_separations(*distances->make_subset(fit.sample), labels);
      return;
    }
    const steady::DistanceTable table(*distances);
    if (medoids.size() > 0) draws = {steady::r::from_r_indices(medoids)};
    const bool is_build_start = draws.empty();
    if (is_build_start) draws = {steady::build_medoids(table, k)};
    fit = steady::fit_pam(table, draws, options.variant, is_build_start);
    separations = steady::compute_point_separations(table, fit.labels);
  });
  return Rcpp::List::create(
      Rcpp::Named("medoids") = steady::r::to_r_indices(fit.medoids),
      Rcpp::Named("labels") = fit.labels, Rcpp::Named("distances") = fit.distances,
      Rcpp::Named("objective") = std::vector<double>{fit.start_cost, fit.cost},
      Rcpp::Named("sample") = steady::r::to_r_indices(fit.sample),
      Rcpp::Named("separations") = to_separation_matrix(separations));
}
