#pragma once

#include <cstddef>

#include "support/matrix.h"

namespace steady {

// The host's random number generator. Draw only on the host thread: see
// parallel_pipeline().
class Random {
 public:
  virtual ~Random() = default;

  virtual double draw_uniform() = 0;                     // runif(1)
  virtual double draw_normal() = 0;                      // rnorm(1)
  virtual std::size_t draw_index(std::size_t size) = 0;  // sample.int(size, 1) - 1
  // Calls draw_index() for each element of `draws`; overridden for speed.
  virtual void fill_indices(std::size_t size, Indices& draws) {
    for (std::size_t& draw : draws) draw = draw_index(size);
  }
};

// sample.int(size, count) - 1, with the same generator calls.
Indices sample_distinct(Random& random, std::size_t size, std::size_t count);

// sample.int(size, count, replace = TRUE) - 1, with the same generator calls.
Indices sample_with_replacement(Random& random, std::size_t size, std::size_t count);

}  // namespace steady
