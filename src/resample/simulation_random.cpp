#include "resample/simulation_random.h"

#include <cmath>
#include <utility>

namespace steady::resample {

std::uint64_t draw_seed(Random& random) {
  constexpr int kBitsPerDraw = 30;
  const std::uint64_t high = random.draw_index(std::size_t{1} << kBitsPerDraw);
  return (high << kBitsPerDraw) | random.draw_index(std::size_t{1} << kBitsPerDraw);
}

// In the open interval (0, 1).
double SimulationRandom::draw_uniform() {
  return (static_cast<double>(static_cast<std::int64_t>(engine_() >> 12)) + 0.5) *
         0x1p-52;
}

// Marsaglia's polar method, which yields two variates per accepted point.
double SimulationRandom::draw_normal() {
  if (cached_normal_) return *std::exchange(cached_normal_, std::nullopt);
  while (true) {
    const double u = 2 * draw_uniform() - 1;
    const double v = 2 * draw_uniform() - 1;
    const double squared_radius = u * u + v * v;
    if (squared_radius >= 1) continue;
    const double factor = std::sqrt(-2 * std::log(squared_radius) / squared_radius);
    cached_normal_ = v * factor;
    return u * factor;
  }
}

// The modulo bias is below size / 2^64.
std::size_t SimulationRandom::draw_index(std::size_t size) { return engine_() % size; }

// Twice a gamma variate of shape degrees / 2 (Marsaglia and Tsang 2000), whose method
// requires a shape of at least 1.
double SimulationRandom::draw_chi_squared(double degrees) {
  if (degrees < 2) {
    const double variate = draw_chi_squared(degrees + 2);
    return variate * std::pow(draw_uniform(), 2 / degrees);
  }
  const double shift = degrees / 2 - 1.0 / 3;
  while (true) {
    const double normal = draw_normal();
    const double root = 1 + normal / std::sqrt(9 * shift);
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double bound = normal * normal / 2 + shift * (1 - cube + std::log(cube));
    if (std::log(draw_uniform()) < bound) return 2 * shift * cube;
  }
}

}  // namespace steady::resample
