// The vector types and operations of one instruction set; see each_level.h. Arithmetic,
// comparisons and `mask ? a : b` come with the types.

using Vec = double __attribute__((vector_size(STEADY_VECTOR_BYTES)));
using FloatVec = float __attribute__((vector_size(STEADY_VECTOR_BYTES)));
// What comparisons give: each lane is all ones or zero. Also the integer vectors.
using Mask = decltype(Vec{} < Vec{1});
using FloatMask = decltype(FloatVec{} < FloatVec{1});

[[maybe_unused]] constexpr std::size_t kLanes = sizeof(Vec) / sizeof(double);
[[maybe_unused]] constexpr std::size_t kFloatLanes = sizeof(FloatVec) / sizeof(float);

#if STEADY_VECTOR_BYTES == 64 && !defined(STEADY_EMULATE_AVX512)
#define STEADY_X86(name) _mm512_##name
#elif STEADY_VECTOR_BYTES == 32
#define STEADY_X86(name) _mm256_##name
#elif STEADY_VECTOR_BYTES == 16 && defined(__x86_64__)
#define STEADY_X86(name) _mm_##name
#endif

// Loads and stores need no alignment.
template <typename V>
STEADY_INLINE V load_as(const void* from) {
  V value;
  std::memcpy(&value, from, sizeof(V));
  return value;
}
STEADY_INLINE Vec load(const double* from) { return load_as<Vec>(from); }
STEADY_INLINE FloatVec load(const float* from) { return load_as<FloatVec>(from); }

template <typename V>
STEADY_INLINE void store(void* to, V value) {
  std::memcpy(to, &value, sizeof(V));
}

STEADY_INLINE Vec broadcast(double value) { return value - Vec{}; }
STEADY_INLINE FloatVec broadcast(float value) { return value - FloatVec{}; }

// Both give `b` where either is NaN.
template <typename V>
STEADY_INLINE V lane_min(V a, V b) {
  return a < b ? a : b;
}
template <typename V>
STEADY_INLINE V lane_max(V a, V b) {
  return a > b ? a : b;
}

STEADY_INLINE Vec lane_abs(Vec value) {
  return reinterpret_cast<Vec>(reinterpret_cast<Mask>(value) & INT64_MAX);
}

STEADY_INLINE Vec lane_sqrt(Vec value) {
#if defined(STEADY_X86) && STEADY_VECTOR_BYTES == 64
  // The unmasked form trips a false warning in GCC 12 (GCC bug 105593).
  return _mm512_maskz_sqrt_pd(0xFF, value);
#elif defined(STEADY_X86)
  return STEADY_X86(sqrt_pd)(value);
#elif defined(__aarch64__)
  return vsqrtq_f64(value);
#else
  for (std::size_t lane = 0; lane < kLanes; ++lane) value[lane] = std::sqrt(value[lane]);
  return value;
#endif
}

STEADY_INLINE FloatVec lane_sqrt(FloatVec value) {
#if defined(STEADY_X86) && STEADY_VECTOR_BYTES == 64
  return _mm512_maskz_sqrt_ps(0xFFFF, value);
#elif defined(STEADY_X86)
  return STEADY_X86(sqrt_ps)(value);
#elif defined(__aarch64__)
  return vsqrtq_f32(value);
#else
  for (std::size_t lane = 0; lane < kFloatLanes; ++lane) {
    value[lane] = std::sqrt(value[lane]);
  }
  return value;
#endif
}

// a * b + c, fused where the instruction set allows: the last bit depends on the level.
#if defined(STEADY_X86) && STEADY_VECTOR_BYTES > 16
STEADY_INLINE Vec mul_add(Vec a, Vec b, Vec c) { return STEADY_X86(fmadd_pd)(a, b, c); }
STEADY_INLINE FloatVec mul_add(FloatVec a, FloatVec b, FloatVec c) {
  return STEADY_X86(fmadd_ps)(a, b, c);
}
#elif defined(__aarch64__)
STEADY_INLINE Vec mul_add(Vec a, Vec b, Vec c) { return vfmaq_f64(c, a, b); }
STEADY_INLINE FloatVec mul_add(FloatVec a, FloatVec b, FloatVec c) {
  return vfmaq_f32(c, a, b);
}
#else
template <typename V>
STEADY_INLINE V mul_add(V a, V b, V c) {
  return a * b + c;
}
#endif

// host_mul_add() for each lane: the same bits at every level.
using steady::host_mul_add;
STEADY_INLINE Vec host_mul_add(HostLanguage language, Vec a, Vec b, Vec c) {
  if (!is_fused(language)) return a * b + c;
#if defined(__aarch64__)
  return vfmaq_f64(c, a, b);
#else
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    c[lane] = __builtin_fma(a[lane], b[lane], c[lane]);
  }
  return c;
#endif
}

// sum + difference^2, rounded as in stats::dist().
STEADY_INLINE Vec add_square(Vec sum, Vec difference) {
  return host_mul_add(HostLanguage::kC, difference, difference, sum);
}

// The same bits as a + b, but from the multiply units where they are separate from the
// adders, which lets a kernel bound by additions use both.
STEADY_INLINE Vec add_on_multiplier(Vec a, Vec b, [[maybe_unused]] Vec one) {
#if defined(STEADY_X86) && STEADY_VECTOR_BYTES > 16
  return mul_add(a, one, b);
#else
  return a + b;
#endif
}

// Bit i says whether lane i of a comparison holds.
#if defined(STEADY_X86) && STEADY_VECTOR_BYTES == 64
STEADY_INLINE unsigned to_lane_bits(Mask mask) {
  return _mm512_movepi64_mask(reinterpret_cast<__m512i>(mask));
}
STEADY_INLINE unsigned to_lane_bits(FloatMask mask) {
  return _mm512_movepi32_mask(reinterpret_cast<__m512i>(mask));
}
#elif defined(STEADY_X86)
STEADY_INLINE unsigned to_lane_bits(Mask mask) {
  return STEADY_X86(movemask_pd)(reinterpret_cast<Vec>(mask));
}
STEADY_INLINE unsigned to_lane_bits(FloatMask mask) {
  return STEADY_X86(movemask_ps)(reinterpret_cast<FloatVec>(mask));
}
#else
template <typename M>
STEADY_INLINE unsigned to_lane_bits(M mask) {
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < sizeof(M) / sizeof(mask[0]); ++lane) {
    bits |= static_cast<unsigned>(mask[lane] != 0) << lane;
  }
  return bits;
}
#endif

// 0, 1, 2, ...
STEADY_INLINE Vec make_lane_indices() {
  static constexpr double kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(kNumbers);
}

STEADY_INLINE double sum_lanes(Vec value) {
  double sum = value[0];
  STEADY_UNROLL
  for (std::size_t lane = 1; lane < kLanes; ++lane) sum += value[lane];
  return sum;
}

#undef STEADY_X86
