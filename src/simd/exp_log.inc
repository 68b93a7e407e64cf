// Exponentials and logarithms of whole vectors, good to a few units in the last place.

using LaneBits = std::uint64_t __attribute__((vector_size(sizeof(Vec))));

constexpr double kLog2High = 0x1.62e42fee00000p-1;
constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
constexpr int kMantissaBits = 52;

// c[0] + c[1] x + ..., as an even and an odd part so that two chains run side by side.
template <std::size_t kTerms>
STEADY_INLINE Vec polynomial(Vec x, const double (&c)[kTerms]) {
  static_assert(kTerms % 2 == 0);
  const Vec square = x * x;
  Vec even = broadcast(c[kTerms - 2]);
  Vec odd = broadcast(c[kTerms - 1]);
  STEADY_UNROLL
  for (std::size_t i = kTerms - 2; i > 0; i -= 2) {
    even = mul_add(even, square, broadcast(c[i - 2]));
    odd = mul_add(odd, square, broadcast(c[i - 1]));
  }
  return mul_add(odd, x, even);
}

// For x <= 0. It is zero below -600, so that products with it are never subnormal.
STEADY_INLINE Vec lane_exp(Vec x) {
  static constexpr double kSeries[] = {
      1.0,       1.0,        1.0 / 2,     1.0 / 6,      1.0 / 24,      1.0 / 120,
      1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800};
  // Adding this leaves the nearest integer in the low bits.
  const Vec rounder = broadcast(0x1.8p52);
  const Vec rounded = mul_add(x, broadcast(0x1.71547652b82fep0), rounder);
  const Vec power = rounded - rounder;
  const Vec rest =
      mul_add(power, broadcast(-kLog2Low), mul_add(power, broadcast(-kLog2High), x));
  const LaneBits scaled = reinterpret_cast<LaneBits>(polynomial(rest, kSeries)) +
                          (reinterpret_cast<LaneBits>(rounded) << kMantissaBits);
  return reinterpret_cast<Vec>(scaled &
                               reinterpret_cast<LaneBits>(x >= broadcast(-600.0)));
}

// For positive, normal x. Zero gives a finite value.
STEADY_INLINE Vec lane_log(Vec x) {
  static constexpr double kSeries[] = {2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                       2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
  constexpr std::uint64_t kOne = 0x3FF0000000000000;
  constexpr std::uint64_t kRootHalf = 0x3FE6A09E667F3BCD;
  constexpr std::uint64_t kTwoTo52 = 0x4330000000000000;
  // x = m 2^e with m between sqrt(1/2) and sqrt(2), and log m = 2 atanh((m - 1)/(m + 1)).
  const LaneBits bits = reinterpret_cast<LaneBits>(x);
  const LaneBits biased = (bits + (kOne - kRootHalf)) >> kMantissaBits;
  const Vec m = reinterpret_cast<Vec>(bits + kOne - (biased << kMantissaBits));
  const Vec exponent = reinterpret_cast<Vec>(biased | kTwoTo52) - (0x1p52 + 1023);
  const Vec s = (m - 1.0) / (m + 1.0);
  return mul_add(exponent, broadcast(kLog2High + kLog2Low),
                 s * polynomial(s * s, kSeries));
}
