// Multiply-adds that round as the host R's compiled code does. A fused multiply-add
// rounds once instead of twice, which changes the last bit of a distance and so decides
// ties. Compilers usually fuse on arm64 and not on x86-64, and R's C and Fortran
// compilers can differ, so Makevars runs probe_host_arithmetic.R to define the macros
// below.
#pragma once

#ifndef STEADY_HOST_C_FUSES
#define STEADY_HOST_C_FUSES 0
#endif
#ifndef STEADY_HOST_FORTRAN_FUSES
#define STEADY_HOST_FORTRAN_FUSES 0
#endif

namespace steady {

// The language of a reference routine: Fortran for hclust() and Hartigan-Wong k-means,
// and C for distances, neighbour searches and the other k-means algorithms.
enum class HostLanguage { kC, kFortran };

constexpr bool is_fused(HostLanguage language) {
  constexpr bool kFuses[] = {STEADY_HOST_C_FUSES == 1, STEADY_HOST_FORTRAN_FUSES == 1};
  return kFuses[static_cast<int>(language)];
}

// a * b + c.
inline double host_mul_add(HostLanguage language, double a, double b, double c) {
  return is_fused(language) ? __builtin_fma(a, b, c) : a * b + c;
}

}  // namespace steady
