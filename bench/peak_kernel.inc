// Independent chains of multiplications and of additions, in registers. Returns the bytes
// of their results.
template <std::size_t kProducts, std::size_t kSums>
double run_peak_arithmetic() {
  constexpr std::size_t kSteps = 1000;
  volatile double opaque = 1;
  const Vec one = broadcast(opaque);
  Vec chains[kProducts + kSums];
  STEADY_UNROLL
  for (Vec& chain : chains) chain = broadcast(opaque);
  for (std::size_t step = 0; step < kSteps; ++step) {
    STEADY_UNROLL
    for (std::size_t i = 0; i < kProducts + kSums; ++i) {
      chains[i] = i < kProducts ? chains[i] * one : chains[i] + one;
    }
  }
  STEADY_UNROLL
  for (const Vec& chain : chains) opaque = sum_lanes(chain);
  return kSteps * sizeof(chains);
}
