#pragma once

#include <cstddef>

namespace steady::simd {

// Products and eigenproblems up to this dimension use unfused arithmetic in a fixed
// order, so they are bit-identical at every level. Discrete data has tied distances in
// its component scores, and the last bits decide how a clustering breaks those ties.
// Larger problems use fused multiply-adds, which are up to twice as fast.
constexpr std::size_t kMaxReproducibleSize = 128;

}  // namespace steady::simd
