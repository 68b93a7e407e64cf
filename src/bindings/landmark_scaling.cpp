#include "linalg/landmark_scaling.h"

#include "bindings/support.h"

// Scales the points at `rows`. `landmarks` indexes `rows`, and has at least
// `dimension_count` entries. See linalg/landmark_scaling.h for the fields of the result.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_landmark_scaling(const Rcpp::List& points,
                                        const Rcpp::IntegerVector& rows,
                                        const Rcpp::IntegerVector& landmarks,
                                        int dimension_count, bool are_squared) {
  namespace r = steady::r;
  if (dimension_count < 1 || dimension_count > landmarks.size()) {
    Rcpp::stop("`dimension_count` must be from 1 to the number of landmarks.");
  }
  steady::LandmarkScaling scaling;
  r::run_job([&] {
    scaling = steady::compute_landmark_scaling(
        *r::make_distances(points)->make_subset(r::from_r_indices(rows)),
        r::from_r_indices(landmarks),
        {static_cast<std::size_t>(dimension_count), are_squared});
  });
  return Rcpp::List::create(
      Rcpp::Named("coordinates") = r::to_r_matrix(scaling.coordinates.get_view()),
      Rcpp::Named("eigenvalues") = scaling.eigenvalues,
      Rcpp::Named("max_distance") = scaling.max_distance,
      Rcpp::Named("min_distance") = scaling.min_distance,
      Rcpp::Named("min_distance_count") =
          static_cast<double>(scaling.min_distance_count));
}
