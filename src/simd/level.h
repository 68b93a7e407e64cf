#pragma once

// GCC on Windows misaligns spilled AVX registers (GCC bug 54412), which is safe only with
// the assembler option that Makevars.win sets.
#if defined(__x86_64__) && \
    (!defined(_WIN32) || defined(__clang__) || defined(STEADY_UNALIGNED_VECTOR_MOVES))
#define STEADY_WIDE_LEVELS
#endif

namespace steady::simd {

enum class Level { kBaseline, kAvx2, kAvx512 };

// The widest instruction set of this processor, capped by STEADYCLUST_SIMD. The result is
// cached.
Level get_level();
const char* get_level_name();

template <typename Kernel>
Kernel select_kernel(Kernel baseline, Kernel avx2, Kernel avx512) {
  const Level chosen = get_level();
  return chosen == Level::kAvx512 ? avx512 : chosen == Level::kAvx2 ? avx2 : baseline;
}

}  // namespace steady::simd
