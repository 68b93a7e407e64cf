// SplitMix64 (Steele, Lea and Flood 2014).
#pragma once

#include <cstdint>

namespace steady::split_mix {

inline constexpr std::uint64_t kIncrement = 0x9E3779B97F4A7C15U;

inline std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

// Advances `state` by one step.
inline std::uint64_t draw_bits(std::uint64_t& state) {
  return mix_bits(state += kIncrement);
}

}  // namespace steady::split_mix
