#pragma once

#include <cmath>
#include <cstddef>
#include <random>

#include "support/job.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::test {

class TestRandom final : public Random {
 public:
  explicit TestRandom(unsigned seed) : engine_(seed) {}

  double draw_uniform() override { return std::uniform_real_distribution<>()(engine_); }
  double draw_normal() override { return std::normal_distribution<>()(engine_); }
  std::size_t draw_index(std::size_t size) override { return engine_() % size; }

 private:
  std::mt19937 engine_;
};

inline Job make_job(std::size_t thread_count) {
  return {thread_count, [](const char*, double) {}};
}

// Standard normal values, or integers below `level_count` if that is positive.
inline Matrix make_random_matrix(std::size_t row_count, std::size_t col_count,
                                 unsigned seed, std::size_t level_count = 0) {
  TestRandom random(seed);
  Matrix x(row_count, col_count);
  for (std::size_t i = 0; i < row_count * col_count; ++i) {
    x.get_column(0)[i] = level_count == 0
                             ? random.draw_normal()
                             : static_cast<double>(random.draw_index(level_count));
  }
  return x;
}

inline double compute_naive_distance(MatrixView a, std::size_t i, MatrixView b,
                                     std::size_t j) {
  double sum = 0;
  for (std::size_t col = 0; col < a.col_count; ++col) {
    sum += (a(i, col) - b(j, col)) * (a(i, col) - b(j, col));
  }
  return std::sqrt(sum);
}

inline bool is_close(double actual, double expected) {
  return std::abs(actual - expected) <= 1e-11 * (1 + std::abs(expected));
}

}  // namespace steady::test
