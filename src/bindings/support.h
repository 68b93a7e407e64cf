// Shared by all bindings: conversions of R objects, R's generator, and run_job().
#pragma once

#include <Rcpp/Lightest>
#include <functional>
#include <memory>

#include "distance/distances.h"
#include "distance/metric.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::r {

// Runs core code with the user's threads, interrupts and progress bar, and turns its
// exceptions into classed R errors. `work` must call R only through Rcpp, and only
// outside parallel loops.
void run_job(const std::function<void()>& work);

// A double matrix, without the copy that asking R for a writable pointer can make.
MatrixView as_matrix_view(SEXP x);

// The metric of what as_points() returned for data, unless it is Gower's.
Metric parse_metric(const Rcpp::List& points);

// What as_points() returned, which must outlive the result. Call it inside run_job().
std::unique_ptr<Distances> make_distances(const Rcpp::List& points);

// Convert between R's 1-based indices and 0-based indices.
Indices from_r_indices(const Rcpp::IntegerVector& r_indices);
Rcpp::IntegerVector to_r_indices(const Indices& indices);

// Not initialised, and on huge pages where it is large.
Rcpp::NumericMatrix allocate_r_matrix(std::size_t rows, std::size_t cols);

Rcpp::NumericMatrix to_r_matrix(MatrixView x);

void replace_nan_with_na(double* values, std::size_t count);

// Reads .Random.seed on construction and writes it back on destruction.
class HostRandom final : public Random {
 public:
  double draw_uniform() override;
  double draw_normal() override;
  std::size_t draw_index(std::size_t size) override;
  void fill_indices(std::size_t size, Indices& draws) override;

 private:
  Rcpp::RNGScope scope_;
};

}  // namespace steady::r
