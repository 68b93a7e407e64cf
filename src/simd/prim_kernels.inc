double relax_keys(const double* distances, const double* floors, std::size_t count,
                  double* keys) {
  constexpr std::size_t kChains = 2;
  constexpr std::size_t kPrefetchDistance = 192;
  Vec minima[kChains] = {broadcast(kInfinity), broadcast(kInfinity)};
  Mask is_missing = {};
  std::size_t i = 0;
  for (; i + kChains * kLanes <= count; i += kChains * kLanes) {
    // The hardware prefetcher stops at each page boundary.
    __builtin_prefetch(distances + std::min(i + kPrefetchDistance, count - 1));
    STEADY_UNROLL
    for (std::size_t chain = 0; chain < kChains; ++chain) {
      const std::size_t offset = i + chain * kLanes;
      const Vec distance = load(distances + offset);
      const Vec key = lane_min(distance, load(keys + offset));
      store(keys + offset, key);
      minima[chain] = lane_min(minima[chain], lane_max(key, load(floors + offset)));
      is_missing |= ~(distance <= kInfinity);
    }
  }
  bool has_missing = to_lane_bits(is_missing) != 0;
  double minimum = kInfinity;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    minimum = lane_min(minimum, lane_min<double>(minima[0][lane], minima[1][lane]));
  }
  for (; i < count; ++i) {
    keys[i] = lane_min(distances[i], keys[i]);
    minimum = lane_min(minimum, lane_max(keys[i], floors[i]));
    has_missing |= std::isnan(distances[i]);
  }
  return has_missing ? kUndefined : minimum;
}
