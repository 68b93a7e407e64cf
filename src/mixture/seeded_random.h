// Random streams for worker threads, which cannot call the host's generator.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "support/random.h"
#include "support/split_mix.h"

namespace steady::mixture {

// Below 2^52, so that a double holds it exactly.
inline std::uint64_t draw_seed(Random& host) {
  constexpr std::size_t kHalfRange = std::size_t{1} << 26;
  const std::uint64_t high = host.draw_index(kHalfRange);
  return high * kHalfRange + host.draw_index(kHalfRange);
}

// A stream depends only on its seed and keys, so the order in which threads consume
// streams cannot change a result.
class SeededRandom final : public Random {
 public:
  explicit SeededRandom(std::uint64_t seed) : state_(seed) {}

  // An independent stream for each `key`.
  SeededRandom derive_stream(std::uint64_t key) const {
    return SeededRandom(split_mix::mix_bits(state_ + split_mix::draw_bits(key)));
  }

  // In the open interval (0, 1).
  double draw_uniform() override {
    return (static_cast<double>(split_mix::draw_bits(state_) >> 12) + 0.5) * 0x1p-52;
  }
  double draw_normal() override {
    constexpr double kTwoPi = 6.28318530717958647693;
    const double radius = std::sqrt(-2 * std::log(draw_uniform()));
    return radius * std::cos(kTwoPi * draw_uniform());
  }
  std::size_t draw_index(std::size_t size) override {
    return static_cast<std::size_t>(draw_uniform() * static_cast<double>(size));
  }

 private:
  std::uint64_t state_;
};

}  // namespace steady::mixture
