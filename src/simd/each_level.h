// Builds the file named by STEADY_KERNELS once per instruction set, with internal
// linkage, and defines STEADY_DISPATCH(name) as that kernel's build for this processor:
//
//   #define STEADY_KERNELS "simd/pair_kernels.inc"
//   #include "simd/each_level.h"
//
// A kernel file includes nothing, uses the operations of vector.inc and no intrinsics,
// and passes no vector to a lambda or to a function from elsewhere.
//
// -DSTEADY_EMULATE_AVX512 builds the widest kernels from AVX2 instructions, so that a
// machine without AVX-512 can test them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "simd/level.h"
#include "support/constants.h"
#include "support/host_arithmetic.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define STEADY_INLINE inline __attribute__((always_inline))
#define STEADY_PRAGMA(text) _Pragma(#text)

// STEADY_UNROLL keeps a small array of vectors in registers at -O2.
#if defined(__clang__)
#if __has_feature(address_sanitizer)
#define STEADY_UNROLL  // Unrolled and instrumented, the kernels take minutes to compile.
#else
#define STEADY_UNROLL STEADY_PRAGMA(unroll)
#endif
#define STEADY_BEGIN_TARGET(features) \
  STEADY_PRAGMA(                      \
      clang attribute push(__attribute__((target(features))), apply_to = function))
#define STEADY_END_TARGET STEADY_PRAGMA(clang attribute pop)
#else
#define STEADY_UNROLL STEADY_PRAGMA(GCC unroll 16)
#define STEADY_BEGIN_TARGET(features) \
  STEADY_PRAGMA(GCC push_options) STEADY_PRAGMA(GCC target(features))
#define STEADY_END_TARGET STEADY_PRAGMA(GCC pop_options)
#endif

namespace steady::simd {
namespace {

namespace baseline {
#define STEADY_VECTOR_BYTES 16
#include "simd/vector.inc"
#include STEADY_KERNELS
#undef STEADY_VECTOR_BYTES
}  // namespace baseline

#ifdef STEADY_WIDE_LEVELS

STEADY_BEGIN_TARGET("avx2,fma")
namespace avx2 {
#define STEADY_VECTOR_BYTES 32
#include "simd/vector.inc"
#include STEADY_KERNELS
#undef STEADY_VECTOR_BYTES
}  // namespace avx2
STEADY_END_TARGET

#ifdef STEADY_EMULATE_AVX512
STEADY_BEGIN_TARGET("avx2,fma")
#else
STEADY_BEGIN_TARGET("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma")
#endif
namespace avx512 {
#define STEADY_VECTOR_BYTES 64
#include "simd/vector.inc"
#include STEADY_KERNELS
#undef STEADY_VECTOR_BYTES
}  // namespace avx512
STEADY_END_TARGET

#define STEADY_DISPATCH(...) \
  select_kernel(&baseline::__VA_ARGS__, &avx2::__VA_ARGS__, &avx512::__VA_ARGS__)

#else

#define STEADY_DISPATCH(...) baseline::__VA_ARGS__

#endif

}  // namespace
}  // namespace steady::simd
