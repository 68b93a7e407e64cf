// The part of mixture_kernels.inc that searches for the clusters to join.

double merge_bounds(const ClusterArrays& clusters, std::size_t with, double ridge,
                    double* bounds) {
  const std::size_t count = clusters.count;
  const Vec size = broadcast(clusters.sizes[with]);
  for (std::size_t i = 0; i < count; i += kTileRows) {
    Vec squares[kTile] = {};
    for (std::size_t j = 0; j < clusters.columns; ++j) {
      const double* const means = clusters.means + j * clusters.stride;
      const Vec mean = broadcast(means[with]);
      STEADY_UNROLL
      for (std::size_t v = 0; v < kTile; ++v) {
        const Vec difference = load(means + i + v * kLanes) - mean;
        squares[v] = mul_add(difference, difference, squares[v]);
      }
    }
    STEADY_UNROLL
    for (std::size_t v = 0; v < kTile; ++v) store(bounds + i + v * kLanes, squares[v]);
  }

  const Vec trace = broadcast(clusters.traces[with] + ridge);
  const Vec term = broadcast(clusters.terms[with]);
  const Vec end = broadcast(static_cast<double>(count));
  Vec position = make_lane_indices();
  Vec least = broadcast(kInfinity);
  for (std::size_t i = 0; i < count;
       i += kLanes, position += static_cast<double>(kLanes)) {
    const Vec sizes = load(clusters.sizes + i);
    const Vec joined = sizes + size;
    const Vec share = 1.0 / joined;
    Vec bound = load(bounds + i) * (sizes * size * share);
    if (ridge > 0) {
      bound = joined * lane_log((bound + load(clusters.traces + i) + trace) * share);
    }
    bound -= load(clusters.terms + i) + term;
    store(bounds + i, bound);
    least = lane_min(position < end ? bound : least, least);
  }
  double result = least[0];
  for (std::size_t lane = 1; lane < kLanes; ++lane)
    result = lane_min(result, +least[lane]);
  return result;
}

std::size_t next_at_most(const double* values, std::size_t from, std::size_t count,
                         double limit) {
  for (; from < count; from += kLanes) {
    const unsigned found = to_lane_bits(load(values + from) <= broadcast(limit));
    if (found != 0) return lane_min<std::size_t>(from + __builtin_ctz(found), count);
  }
  return count;
}
