#include "resample/split_null.h"

#include <algorithm>
#include <cmath>

#include "kmeans/kmeans.h"
#include "resample/simulation_random.h"
#include "support/job.h"
#include "support/matrix.h"

namespace steady::resample {

namespace {

void fill_normal(SimulationRandom& random, double deviation, double* begin, double* end) {
  check_interrupt();
  std::generate(begin, end, [&] { return deviation * random.draw_normal(); });
}

// K-means depends on the rows only through their Gram matrix. That of the noise is
// Wishart, so its triangular Bartlett factor, of at most row_count columns, replaces the
// noise_dimensions independent columns without changing the distribution.
Matrix simulate_rows(const SplitNull& null, SimulationRandom& random) {
  const std::size_t row_count = null.row_count;
  const std::size_t signal_count = null.variances.size();
  const std::size_t factor_count = std::min(null.noise_dimensions, row_count);
  Matrix x(row_count, signal_count + factor_count);
  for (std::size_t j = 0; j < signal_count; ++j) {
    double* const column = x.get_column(j);
    fill_normal(random, std::sqrt(null.variances[j]), column, column + row_count);
  }
  const double deviation = std::sqrt(null.noise_variance);
  for (std::size_t j = 0; j < factor_count; ++j) {
    double* const column = x.get_column(signal_count + j);
    const auto degrees = static_cast<double>(null.noise_dimensions - j);
    std::fill_n(column, j, 0.0);
    column[j] = deviation * std::sqrt(random.draw_chi_squared(degrees));
    fill_normal(random, deviation, column + j + 1, column + row_count);
  }
  return x;
}

}  // namespace

double simulate_cluster_index(const SplitNull& null, std::uint64_t seed) {
  SimulationRandom random(seed);
  const Matrix x = simulate_rows(null, random);
  kmeans::KmeansOptions options;
  options.start_count = null.start_count;
  const kmeans::StartSampler sampler(make_index_sequence(null.row_count));
  const kmeans::KmeansData data(x.get_view());
  const kmeans::StartDraws starts = sampler.draw_starts(random, 2, options);
  return kmeans::fit_best_start(data, starts, options).objective /
         data.get_total_squares();
}

}  // namespace steady::resample
