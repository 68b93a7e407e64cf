// Samples from a mixture, drawn as mclust's sim() draws them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mixture/data.h"
#include "mixture/model.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::mixture {

struct SamplingModel {
  // The components from the heaviest down, and their cumulative weights in that order.
  Indices order;
  Values cumulative;
  Values means;
  // A row is its mean plus standard normals times a root of its covariance: a matrix by
  // columns for each component, or just its diagonal.
  Values roots;
  Values probabilities;  // as in Parameters
  // Whether the generator makes normals by inversion, R's default. The host then draws
  // only their probabilities, and the slower half of the work goes to any thread.
  bool by_inversion = false;
};

struct SampleDraws {
  Indices labels;
  Values normals;
  std::uint64_t seed = 0;  // of the items' answers
};

SampleDraws draw_sample(Random& random, const SamplingModel& population,
                        std::size_t row_count);

// The sample has the size of `like`, and its missing values. It uses up the draws.
Matrix make_sample(const SamplingModel& population, SampleDraws& draws, MatrixView like,
                   const ColumnSummary& summary);

// The Cholesky factors of the scatters under `parameters`, one if `pooled`, built by
// rotating in a row at a time. That gives their rows the signs that mclust's have, on
// which its samples depend.
std::vector<SquareMatrix> compute_rotated_factors(const Data& data,
                                                  const Parameters& parameters,
                                                  bool pooled);

}  // namespace steady::mixture
