using Quad = float __attribute__((vector_size(16)));

constexpr std::size_t kTileVectors = kTile / kFloatLanes;
// As many centres at once as leave their sums in registers.
constexpr std::size_t kCentreGroup = 10 / kTileVectors;
constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();

std::size_t get_float_lane_count() { return kFloatLanes; }

// A lower bound on `larger - smaller`, for one distance or a vector of them.
template <typename T, typename Error>
STEADY_INLINE T compute_margin(T larger, T smaller, float tolerance,
                               Error absolute_error) {
  return larger * (1 - tolerance) - (smaller * (1 + tolerance) + absolute_error);
}

// Weighted squared distances of one vector of points.
struct NearestState {
  FloatVec best;
  FloatVec second;
  FloatVec own;
  FloatMask best_index;
};

template <bool kHasOwn>
STEADY_INLINE void add_centre(NearestState& state, const RoundedCentres& centres,
                              std::size_t centre, FloatVec squares,
                              const std::int32_t* own) {
  const FloatMask index = FloatMask{} + static_cast<std::int32_t>(centre);
  if constexpr (kHasOwn) {
    const FloatMask is_own = load_as<FloatMask>(own) == index;
    state.own = is_own ? squares * centres.leave_weight[centre] : state.own;
    squares = is_own ? broadcast(kFloatInfinity) : squares * centres.join_weight[centre];
  }
  state.best_index = squares < state.best ? index : state.best_index;
  state.second = lane_min(state.second, lane_max(state.best, squares));
  state.best = lane_min(squares, state.best);
}

// Adds `count` centres, at most kCount, from `first` on.
template <bool kHasOwn, std::size_t kCount>
STEADY_INLINE void add_centre_group(NearestState* state, const RoundedCentres& centres,
                                    std::size_t first, std::size_t count,
                                    const float* tile, const std::int32_t* own) {
  if constexpr (kCount > 1) {
    if (count < kCount) {
      add_centre_group<kHasOwn, kCount - 1>(state, centres, first, count, tile, own);
      return;
    }
  }
  const std::size_t stride = centres.stride;
  const float* const values = centres.values + first * stride;
  FloatVec sums[kCount][kTileVectors] = {};
  for (std::size_t feature = 0; feature < centres.features; ++feature) {
    STEADY_UNROLL
    for (std::size_t centre = 0; centre < kCount; ++centre) {
      const FloatVec value = broadcast(values[centre * stride + feature]);
      STEADY_UNROLL
      for (std::size_t part = 0; part < kTileVectors; ++part) {
        const FloatVec difference =
            load(tile + feature * kTile + part * kFloatLanes) - value;
        sums[centre][part] = mul_add(difference, difference, sums[centre][part]);
      }
    }
  }
  STEADY_UNROLL
  for (std::size_t part = 0; part < kTileVectors; ++part) {
    STEADY_UNROLL
    for (std::size_t centre = 0; centre < kCount; ++centre) {
      add_centre<kHasOwn>(state[part], centres, first + centre, sums[centre][part],
                          kHasOwn ? own + part * kFloatLanes : nullptr);
    }
  }
}

// A square that overflowed is only known to be large.
STEADY_INLINE FloatVec compute_root_lower_bound(FloatVec squares) {
  return lane_sqrt(lane_min(squares, broadcast(std::numeric_limits<float>::max())));
}

template <bool kHasOwn>
void rank_tile(const RoundedCentres& centres, const float* tile, const std::int32_t* own,
               float absolute_error, TileRanking& ranking) {
  NearestState state[kTileVectors];
  STEADY_UNROLL
  for (std::size_t part = 0; part < kTileVectors; ++part) {
    state[part] = {broadcast(kFloatInfinity), broadcast(kFloatInfinity), FloatVec{},
                   FloatMask{}};
  }
  for (std::size_t first = 0; first < centres.count;) {
    // The last two groups are balanced, since a group of one would be latency-bound.
    const std::size_t remaining = centres.count - first;
    const std::size_t count = remaining <= kCentreGroup      ? remaining
                              : remaining < 2 * kCentreGroup ? (remaining + 1) / 2
                                                             : kCentreGroup;
    add_centre_group<kHasOwn, kCentreGroup>(state, centres, first, count, tile, own);
    first += count;
  }
  const float tolerance = centres.tolerance;
  STEADY_UNROLL
  for (std::size_t part = 0; part < kTileVectors; ++part) {
    const std::size_t offset = part * kFloatLanes;
    const FloatVec best = lane_sqrt(state[part].best);
    const FloatVec second = compute_root_lower_bound(state[part].second);
    store(ranking.best + offset, state[part].best_index);
    store(ranking.best_margin + offset,
          compute_margin(second, best, tolerance, absolute_error));
    if constexpr (kHasOwn) {
      const FloatVec own_distance = lane_sqrt(state[part].own);
      store(ranking.stay_margin + offset,
            compute_margin(best, own_distance, tolerance, absolute_error));
      store(ranking.transfer_margin + offset,
            compute_margin(own_distance, best, tolerance, absolute_error));
    }
  }
}

STEADY_INLINE Quad zip_low(Quad a, Quad b) { return Quad{a[0], b[0], a[1], b[1]}; }
STEADY_INLINE Quad zip_high(Quad a, Quad b) { return Quad{a[2], b[2], a[3], b[3]}; }

void gather_tile(const float* rows, std::size_t stride, const std::size_t* points,
                 float* tile) {
  for (std::size_t lane = 0; lane < kTile; lane += 4) {
    const float* const source[] = {
        rows + points[lane] * stride, rows + points[lane + 1] * stride,
        rows + points[lane + 2] * stride, rows + points[lane + 3] * stride};
    for (std::size_t feature = 0; feature < stride; feature += 4) {
      const Quad a = load_as<Quad>(source[0] + feature);
      const Quad b = load_as<Quad>(source[1] + feature);
      const Quad c = load_as<Quad>(source[2] + feature);
      const Quad d = load_as<Quad>(source[3] + feature);
      float* const destination = tile + feature * kTile + lane;
      store(destination, zip_low(zip_low(a, c), zip_low(b, d)));
      store(destination + kTile, zip_high(zip_low(a, c), zip_low(b, d)));
      store(destination + 2 * kTile, zip_low(zip_high(a, c), zip_high(b, d)));
      store(destination + 3 * kTile, zip_high(zip_high(a, c), zip_high(b, d)));
    }
  }
}

STEADY_INLINE Quad fold_to_quad(FloatVec value) {
  Quad sum = {value[0], value[1], value[2], value[3]};
  STEADY_UNROLL
  for (std::size_t offset = 4; offset < kFloatLanes; offset += 4) {
    sum += Quad{value[offset], value[offset + 1], value[offset + 2], value[offset + 3]};
  }
  return sum;
}

// The squared distances from a row to two centres, in lanes 0 and 1.
STEADY_INLINE Quad compute_pair_squares(const float* row, const float* first,
                                        const float* second, std::size_t stride) {
  FloatVec first_sum = {};
  FloatVec second_sum = {};
  for (std::size_t offset = 0; offset < stride; offset += kFloatLanes) {
    const FloatVec values = load(row + offset);
    const FloatVec first_difference = values - load(first + offset);
    const FloatVec second_difference = values - load(second + offset);
    first_sum = mul_add(first_difference, first_difference, first_sum);
    second_sum = mul_add(second_difference, second_difference, second_sum);
  }
  const Quad a = fold_to_quad(first_sum);
  const Quad b = fold_to_quad(second_sum);
  const Quad both = zip_low(a, b) + zip_high(a, b);
  return both + Quad{both[2], both[3], both[2], both[3]};
}

// Unlike std::sqrt, this has no library call to set errno.
STEADY_INLINE FloatVec compute_roots(float first, float second, float third = 0) {
  return lane_sqrt(FloatVec{first, second, third});
}

using QuadMask = decltype(Quad{} < Quad{1});

// The minimum of the four lanes, in every lane.
STEADY_INLINE Quad compute_quad_minimum(Quad value) {
  value = lane_min(value, Quad{value[2], value[3], value[0], value[1]});
  return lane_min(value, Quad{value[1], value[0], value[3], value[2]});
}

// A lane for every fourth centre, since branches on distances cannot be predicted.
Ranking rank_row(const RoundedCentres& centres, const float* row, std::int32_t own,
                 float absolute_error) {
  const auto centre = [&centres](std::size_t index) {
    return centres.values + std::min(index, centres.count - 1) * centres.stride;
  };
  const Quad infinity = {kFloatInfinity, kFloatInfinity, kFloatInfinity, kFloatInfinity};
  Quad best = infinity;
  Quad second = infinity;
  Quad own_distance = infinity;
  QuadMask best_index = {};
  for (std::size_t first = 0; first < centres.count; first += 4) {
    const Quad low =
        compute_pair_squares(row, centre(first), centre(first + 1), centres.stride);
    const Quad high = first + 2 < centres.count
                          ? compute_pair_squares(row, centre(first + 2),
                                                 centre(first + 3), centres.stride)
                          : infinity;
    const Quad squares = {low[0], low[1], high[0], high[1]};
    const QuadMask index = QuadMask{0, 1, 2, 3} + static_cast<std::int32_t>(first);
    const QuadMask is_candidate =
        (index != own) & (index < static_cast<std::int32_t>(centres.count));
    const Quad joined =
        is_candidate ? squares * load_as<Quad>(centres.join_weight + first) : infinity;
    own_distance = index == own ? squares * load_as<Quad>(centres.leave_weight + first)
                                : own_distance;
    best_index = joined < best ? index : best_index;
    second = lane_min(second, lane_max(best, joined));
    best = lane_min(joined, best);
  }
  const Quad minimum = compute_quad_minimum(best);
  const QuadMask is_minimum = best == minimum;
  const int lane =
      __builtin_ctz((is_minimum[0] & 1) | (is_minimum[1] & 2) | (is_minimum[2] & 4) | 8);
  const Quad second_nearest =
      compute_quad_minimum(QuadMask{0, 1, 2, 3} == lane ? second : best);
  const FloatVec root = compute_roots(
      minimum[0], lane_min(second_nearest[0], std::numeric_limits<float>::max()),
      compute_quad_minimum(own_distance)[0]);
  const float tolerance = centres.tolerance;
  return {best_index[lane], compute_margin(root[1], root[0], tolerance, absolute_error),
          compute_margin(root[0], root[2], tolerance, absolute_error),
          compute_margin(root[2], root[0], tolerance, absolute_error)};
}

#if defined(__GNUC__) && !defined(__clang__) && STEADY_VECTOR_BYTES > 16
constexpr bool kHasVariableShuffle = true;
#else
constexpr bool kHasVariableShuffle = false;
#endif

// table[index], where the table fills kTableVectors registers, or is longer if that is 0.
template <std::size_t kTableVectors>
STEADY_INLINE FloatVec look_up_table(const float* table, const std::int32_t* index) {
#if defined(__GNUC__) && !defined(__clang__) && STEADY_VECTOR_BYTES > 16
  if constexpr (kTableVectors == 1) {
    return __builtin_shuffle(load(table), load_as<FloatMask>(index));
  } else if constexpr (kTableVectors == 2) {
    return __builtin_shuffle(load(table), load(table + kFloatLanes),
                             load_as<FloatMask>(index));
  }
#endif
  FloatVec values = {};
  STEADY_UNROLL
  for (std::size_t lane = 0; lane < kFloatLanes; ++lane)
    values[lane] = table[index[lane]];
  return values;
}

// table[first] + table[second], for a table with a value for each of `count` clusters.
STEADY_INLINE FloatVec sum_table_values(const float* table, std::size_t count,
                                        const std::int32_t* first,
                                        const std::int32_t* second) {
  if (count <= kFloatLanes) {
    return look_up_table<1>(table, first) + look_up_table<1>(table, second);
  }
  if (count <= 2 * kFloatLanes) {
    return look_up_table<2>(table, first) + look_up_table<2>(table, second);
  }
  return look_up_table<0>(table, first) + look_up_table<0>(table, second);
}

std::size_t record_stable_points(const TileRanking& ranking, const PairScan& scan,
                                 std::size_t cluster_count, std::size_t first,
                                 std::size_t max_count, bool may_change_alternative) {
  static constexpr std::int32_t kLaneIndices[kTile] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                       8, 9, 10, 11, 12, 13, 14, 15};
  std::int32_t* const alternative = scan.alternative + first;
  float* const expiry = scan.expiry + first;
  BitMask stable = 0;
  STEADY_UNROLL
  for (std::size_t lane = 0; lane < kTile; lane += kFloatLanes) {
    FloatMask is_stable =
        (load(ranking.best_margin + lane) > 0) & (load(ranking.stay_margin + lane) > 0);
    if (!may_change_alternative) {
      is_stable &= load_as<FloatMask>(ranking.best + lane) ==
                   load_as<FloatMask>(alternative + lane);
    }
    stable |= BitMask{to_lane_bits(is_stable)} << lane;
  }
  const std::size_t count = std::min(max_count, find_lowest_bit(~stable));
  STEADY_UNROLL
  for (std::size_t lane = 0; lane < kTile; lane += kFloatLanes) {
    const FloatMask is_recorded =
        load_as<FloatMask>(kLaneIndices + lane) < static_cast<std::int32_t>(count);
    const FloatVec drift = sum_table_values(scan.min_drift, cluster_count,
                                            scan.own + first + lane, ranking.best + lane);
    store(alternative + lane, is_recorded ? load_as<FloatMask>(ranking.best + lane)
                                          : load_as<FloatMask>(alternative + lane));
    store(expiry + lane,
          is_recorded ? load(ranking.stay_margin + lane) + drift : load(expiry + lane));
  }
  return count;
}

// Bit i is set if the margin of point block + i has expired, and the point is below
// `end`.
STEADY_INLINE BitMask find_expired_points(const PairScan& scan, std::size_t cluster_count,
                                          std::size_t block, std::size_t end) {
  BitMask unexpired = 0;
  STEADY_UNROLL
  for (std::size_t offset = 0; offset < kScanBlock; offset += kFloatLanes) {
    const std::size_t point = block + offset;
    const FloatVec drift = sum_table_values(scan.max_drift, cluster_count,
                                            scan.own + point, scan.alternative + point);
    unexpired |= BitMask{to_lane_bits(load(scan.expiry + point) > drift)} << offset;
  }
  return ~unexpired & make_low_bits_mask(std::min(kScanBlock, end - block));
}

constexpr std::size_t kBatch = TransferCandidates::kCapacity;

// Lane i is the sum of the lanes of values[i].
STEADY_INLINE Quad sum_each_vector(const FloatVec (&values)[kBatch]) {
  const Quad a = fold_to_quad(values[0]);
  const Quad b = fold_to_quad(values[1]);
  const Quad c = fold_to_quad(values[2]);
  const Quad d = fold_to_quad(values[3]);
  const Quad even = zip_low(a, c) + zip_high(a, c);
  const Quad odd = zip_low(b, d) + zip_high(b, d);
  return zip_low(even, odd) + zip_high(even, odd);
}

STEADY_INLINE Quad gather_quad(const float* table, const std::size_t* indices) {
  return Quad{table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]]};
}

STEADY_INLINE Quad compute_roots(Quad squares) {
  const FloatVec roots =
      lane_sqrt(FloatVec{squares[0], squares[1], squares[2], squares[3]});
  return Quad{roots[0], roots[1], roots[2], roots[3]};
}

// Renews the expiry of kBatch `points`, and appends the candidates among the first
// `count` to `found`. A batch overlaps the latencies of its reductions and square roots.
STEADY_INLINE void evaluate_batch(const RoundedCentres& centres, const PairScan& scan,
                                  const std::size_t* points, std::size_t count,
                                  TransferCandidates& found) {
  const std::size_t stride = centres.stride;
  std::size_t own[kBatch];
  std::size_t other[kBatch];
  STEADY_UNROLL
  for (std::size_t i = 0; i < kBatch; ++i) {
    own[i] = scan.own[points[i]];
    other[i] = scan.alternative[points[i]];
  }
  FloatVec own_sums[kBatch] = {};
  FloatVec other_sums[kBatch] = {};
  for (std::size_t offset = 0; offset < stride; offset += kFloatLanes) {
    STEADY_UNROLL
    for (std::size_t i = 0; i < kBatch; ++i) {
      const FloatVec values = load(scan.rows + points[i] * stride + offset);
      const FloatVec to_own = values - load(centres.values + own[i] * stride + offset);
      const FloatVec to_other =
          values - load(centres.values + other[i] * stride + offset);
      own_sums[i] = mul_add(to_own, to_own, own_sums[i]);
      other_sums[i] = mul_add(to_other, to_other, other_sums[i]);
    }
  }
  const Quad own_distances =
      compute_roots(sum_each_vector(own_sums) * gather_quad(centres.leave_weight, own));
  const Quad other_distances = compute_roots(sum_each_vector(other_sums) *
                                             gather_quad(centres.join_weight, other));
  const std::size_t tiles[kBatch] = {points[0] / kTile, points[1] / kTile,
                                     points[2] / kTile, points[3] / kTile};
  const Quad errors = gather_quad(scan.tile_errors, tiles);
  const Quad stay_margins =
      compute_margin(other_distances, own_distances, centres.tolerance, errors);
  const Quad expiries = stay_margins + (gather_quad(scan.min_drift, own) +
                                        gather_quad(scan.min_drift, other));
  STEADY_UNROLL
  for (std::size_t i = 0; i < kBatch; ++i) scan.expiry[points[i]] = expiries[i];
  const BitMask stable = to_lane_bits(
      FloatVec{stay_margins[0], stay_margins[1], stay_margins[2], stay_margins[3]} > 0);
  for (const std::size_t i : SetBitRange{~stable & make_low_bits_mask(count)}) {
    scan.expiry[points[i]] = -kFloatInfinity;
    found.points[found.count] = points[i];
    found.transfer_margins[found.count++] = compute_margin(
        own_distances[i], other_distances[i], centres.tolerance, errors[i]);
  }
}

// The expired points pass through a queue, so that their rows are prefetched.
void find_transfer_candidates(const RoundedCentres& centres_argument,
                              const PairScan& scan_argument, std::size_t begin,
                              std::size_t end, TransferCandidates& found) {
  constexpr std::size_t kQueueSize = 2 * kBatch;
  // Copies, which the stores below cannot alias.
  const RoundedCentres centres = centres_argument;
  const PairScan scan = scan_argument;
  std::size_t queue[kQueueSize];
  std::size_t head = 0;
  std::size_t tail = 0;
  std::size_t block = begin - begin % kScanBlock;
  BitMask pending = find_expired_points(scan, centres.count, block, end) &
                    ~make_low_bits_mask(begin - block);
  found.count = 0;
  found.end = end;
  for (; found.count == 0; head += kBatch) {
    while (tail < head + kQueueSize && (pending != 0 || block + kScanBlock < end)) {
      if (pending == 0) {
        block += kScanBlock;
        pending = find_expired_points(scan, centres.count, block, end);
        continue;
      }
      const std::size_t point = block + find_lowest_bit(pending);
      pending &= pending - 1;
      queue[tail++ % kQueueSize] = point;
      __builtin_prefetch(scan.rows + point * centres.stride);
      __builtin_prefetch(scan.rows + (point + 1) * centres.stride - 1);
    }
    if (tail <= head) return;
    std::size_t* const points = queue + head % kQueueSize;
    const std::size_t count = std::min(kBatch, tail - head);
    for (std::size_t i = count; i < kBatch; ++i) points[i] = points[0];
    evaluate_batch(centres, scan, points, count, found);
    if (found.count > 0) found.end = points[count - 1] + 1;
  }
}

bool prefers_direct_scan(std::size_t centre_count, std::size_t feature_count) {
  return kHasVariableShuffle && centre_count <= kFloatLanes &&
         feature_count <= kFloatLanes / 2;
}

void find_transfer_candidates_directly(const RoundedCentres& centres,
                                       const DirectScan& scan, std::size_t begin,
                                       std::size_t end, TransferCandidates& found) {
  // A positive margin follows from a test on the squares, which needs no square root:
  // (a + noise)^2 <= a^2 (1 + 1 / kRatio) + noise^2 (1 + kRatio).
  constexpr float kRatio = 4096;
  const float tolerance = centres.tolerance;
  const float square_factor = (1 + 1 / kRatio) * (1 + 8 * tolerance);
  const std::size_t features = centres.features;
  unsigned lanes = ~0U << (begin % kFloatLanes);
  for (std::size_t first = begin - begin % kFloatLanes; first < end;
       first += kFloatLanes, lanes = ~0U) {
    const float* const values =
        scan.tiles + (first - first % kTile) * features + first % kTile;
    const std::int32_t* const own = scan.own + first;
    const std::int32_t* const alternative = scan.alternative + first;
    FloatVec own_squares = {};
    FloatVec alternative_squares = {};
    for (std::size_t offset = 0; offset < features * kTile; offset += kTile) {
      const FloatVec value = load(values + offset);
      const FloatVec to_own = value - look_up_table<1>(scan.centre_tile + offset, own);
      const FloatVec to_alternative =
          value - look_up_table<1>(scan.centre_tile + offset, alternative);
      own_squares = mul_add(to_own, to_own, own_squares);
      alternative_squares = mul_add(to_alternative, to_alternative, alternative_squares);
    }
    own_squares *= look_up_table<1>(centres.leave_weight, own);
    alternative_squares *= look_up_table<1>(centres.join_weight, alternative);
    const float absolute_error = scan.tile_errors[first / kTile];
    const FloatVec limit =
        mul_add(own_squares, broadcast(square_factor),
                broadcast(2 * kRatio * absolute_error * absolute_error));
    lanes &= to_lane_bits(~(alternative_squares > limit));
    for (; lanes != 0; lanes &= lanes - 1) {
      const std::size_t lane = __builtin_ctz(lanes);
      if (first + lane >= end) break;
      const FloatVec root = compute_roots(own_squares[lane], alternative_squares[lane]);
      if (compute_margin(root[1], root[0], tolerance, absolute_error) > 0) continue;
      found.end = first + lane + 1;
      found.count = 1;
      found.points[0] = first + lane;
      found.transfer_margins[0] =
          compute_margin(root[0], root[1], tolerance, absolute_error);
      return;
    }
  }
  found.end = end;
  found.count = 0;
}
