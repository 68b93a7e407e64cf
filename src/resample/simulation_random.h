// A generator for simulations that need too many variates to draw on the host thread.
// Its seed is drawn from the host's generator, so set.seed() still determines the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>

#include "support/random.h"

namespace steady::resample {

std::uint64_t draw_seed(Random& random);

// The distributions are implemented here because those of <random> differ between
// standard libraries.
class SimulationRandom final : public Random {
 public:
  explicit SimulationRandom(std::uint64_t seed) : engine_(seed) {}

  double draw_uniform() override;
  double draw_normal() override;
  std::size_t draw_index(std::size_t size) override;

  // `degrees` is at least 1.
  double draw_chi_squared(double degrees);

 private:
  std::mt19937_64 engine_;
  std::optional<double> cached_normal_;
};

}  // namespace steady::resample
