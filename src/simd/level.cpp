#include "simd/level.h"

#include <cstdlib>
#include <cstring>

namespace steady::simd {

namespace {

constexpr const char* kNames[] = {"baseline", "avx2", "avx512"};

Level detect_processor_level() {
#ifdef STEADY_WIDE_LEVELS
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return Level::kBaseline;
  }
#ifdef STEADY_EMULATE_AVX512
  return Level::kAvx512;
#else
  const bool has_avx512 =
      __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return has_avx512 ? Level::kAvx512 : Level::kAvx2;
#endif
#else
  return Level::kBaseline;
#endif
}

Level choose_level() {
  const Level supported = detect_processor_level();
  const char* const requested = std::getenv("STEADYCLUST_SIMD");
  for (int lower = 0; requested != nullptr && lower < static_cast<int>(supported);
       ++lower) {
    if (std::strcmp(requested, kNames[lower]) == 0) return static_cast<Level>(lower);
  }
  return supported;
}

}  // namespace

Level get_level() {
  static const Level chosen = choose_level();
  return chosen;
}

const char* get_level_name() { return kNames[static_cast<int>(get_level())]; }

}  // namespace steady::simd
