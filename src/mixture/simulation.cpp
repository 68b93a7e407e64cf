#include "mixture/simulation.h"

#include <cmath>

#include "mixture/classification.h"
#include "mixture/expectation.h"
#include "mixture/seeded_random.h"
#include "mixture/triangular_factor.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady::mixture {

namespace {

// The probability that rnorm() inverts: two uniforms, for precision in the tails.
double draw_fine_uniform(Random& random) {
  constexpr double kSteps = 1 << 27;
  const auto step = static_cast<int>(kSteps * random.draw_uniform());
  return (step + random.draw_uniform()) / kSteps;
}

void simulate_items(const SamplingModel& population, const SampleDraws& draws,
                    MatrixView like, const ColumnSummary& summary, Matrix& sample) {
  SeededRandom random(draws.seed);
  const std::size_t level_count = summary.get_level_count();
  for (const ItemColumn& item : summary.items) {
    for (std::size_t i = 0; i < like.row_count; ++i) {
      const double* const probabilities =
          &population.probabilities[draws.labels[i] * level_count + item.first_level];
      double remainder = random.draw_uniform();
      double code = 1;
      for (std::size_t level = 0; level + 1 < item.level_count; ++level) {
        remainder -= probabilities[level];
        code += remainder > 0 ? 1 : 0;
      }
      sample(i, item.column) = std::isnan(like(i, item.column)) ? kUndefined : code;
    }
  }
}

}  // namespace

SampleDraws draw_sample(Random& random, const SamplingModel& population,
                        std::size_t rows) {
  const std::size_t component_count = population.order.size();
  const std::size_t count = rows * (population.means.size() / component_count);
  SampleDraws draws{Indices(rows), Values(round_up(count, simd::kWidestLanes), 0.5)};
  for (std::size_t& label : draws.labels) {
    const double uniform = random.draw_uniform();
    std::size_t rank = 0;
    for (std::size_t k = 0; k + 1 < component_count; ++k)
      rank += uniform > population.cumulative[k];
    label = population.order[rank];
  }
  for (std::size_t i = 0; i < count; ++i) {
    draws.normals[i] =
        population.by_inversion ? draw_fine_uniform(random) : random.draw_normal();
  }
  return draws;
}

// The normals are a matrix by columns for each component in turn.
Matrix make_sample(const SamplingModel& population, SampleDraws& draws, MatrixView like,
                   const ColumnSummary& summary) {
  if (population.by_inversion) {
    simd::mixture_kernels().normal_quantiles(draws.normals.data(), draws.normals.size());
  }
  const std::size_t p = summary.continuous_columns.size();
  const bool diagonal = population.roots.size() == population.means.size();
  std::vector<Indices> members(population.order.size());
  for (std::size_t i = 0; i < like.row_count; ++i) members[draws.labels[i]].push_back(i);

  Matrix sample(like.row_count, like.col_count);
  simulate_items(population, draws, like, summary, sample);
  Values values;
  const double* normals = draws.normals.data();
  for (std::size_t k = 0; k < members.size(); ++k) {
    const std::size_t count = members[k].size();
    for (std::size_t j = 0; j < p; ++j) {
      values.assign(count, population.means[k * p + j]);
      for (std::size_t a = diagonal ? j : 0; a < (diagonal ? j + 1 : p); ++a) {
        const double factor =
            population.roots[diagonal ? k * p + j : (k * p + j) * p + a];
        if (factor == 0) continue;
        for (std::size_t i = 0; i < count; ++i)
          values[i] += factor * normals[a * count + i];
      }
      const std::size_t col = summary.continuous_columns[j];
      for (std::size_t i = 0; i < count; ++i) {
        const double original = like(members[k][i], col);
        sample(members[k][i], col) = std::isnan(original) ? original : values[i];
      }
    }
    normals += count * p;
  }
  return sample;
}

std::vector<SquareMatrix> compute_rotated_factors(const Data& data,
                                                  const Parameters& parameters,
                                                  bool pooled) {
  const std::size_t component_count = parameters.get_component_count();
  const std::size_t p = data.get_continuous_count();
  Matrix z(data.get_row_count(), component_count);
  classify_rows(data, parameters, {z.get_column(0)});
  Moments moments;
  Expectation(data, component_count, true).run_step(parameters, moments);

  std::vector<SquareMatrix> factors;
  TriangularFactor factor(p);
  Values row(p);
  for (std::size_t k = 0; k < component_count; ++k) {
    for (std::size_t i = 0; i < data.get_row_count(); ++i) {
      if (i % simd::kBlockRows == 0) check_interrupt();
      if (z(i, k) == 0) continue;
      const double* const x =
          data.get_block(i / simd::kBlockRows).values + i % simd::kBlockRows;
      for (std::size_t j = 0; j < p; ++j) {
        row[j] =
            (x[j * simd::kBlockRows] - moments.means[k * p + j]) * std::sqrt(z(i, k));
      }
      factor.add(row.data());
    }
    if (pooled && k + 1 < component_count) continue;
    SquareMatrix& square = factors.emplace_back(p);
    for (std::size_t a = 0; a < factor.get_row_count(); ++a)
      std::copy_n(factor.get_row(a), p, square.get_row(a));
    factor = TriangularFactor(p);
  }
  return factors;
}

}  // namespace steady::mixture
