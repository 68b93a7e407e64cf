// Features are taken this many at a time, so that a panel stays in the first-level cache.
constexpr std::size_t kFeatureChunk = 128;
constexpr std::size_t kPanelVectors = kPanel / kLanes;

STEADY_INLINE Mask is_number(Vec value) { return lane_abs(value) <= kInfinity; }

STEADY_INLINE Mask is_finite(Vec value) { return lane_abs(value) < kInfinity; }

constexpr bool is_sum_of_squares(PairSum kind) {
  return kind == PairSum::kSquares || kind == PairSum::kRootOfSquares;
}

// If true, the term is the difference, and is squared as it is added.
constexpr bool has_fused_square(PairSum kind) {
  return is_sum_of_squares(kind) && is_fused(HostLanguage::kC);
}

// One feature's contribution; NaN where the pair cannot use the feature.
template <PairSum kKind>
STEADY_INLINE Vec compute_term(Vec a, Vec b, const PairBlock& block) {
  const Vec unusable = broadcast(kUndefined);
  const Vec difference = a - b;
  if constexpr (has_fused_square(kKind)) {
    return difference;
  } else if constexpr (is_sum_of_squares(kKind)) {
    return difference * difference;
  } else if constexpr (kKind == PairSum::kPowers) {
    Vec powers = lane_abs(difference);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      powers[lane] = block.pow_function(powers[lane], block.power);
    }
    return powers;
  } else if constexpr (kKind == PairSum::kCanberra) {
    const Vec absolute_difference = lane_abs(difference);
    const Vec size = lane_abs(a) + lane_abs(b);
    const Vec ratio =
        absolute_difference == size ? broadcast(1.0) : absolute_difference / size;
    return size > std::numeric_limits<double>::min() ? ratio : unusable;
  } else if constexpr (kKind == PairSum::kBinary) {
    const Mask usable = is_finite(a) & is_finite(b) & ((a != 0) | (b != 0));
    return usable ? (((a != 0) & (b != 0)) ? Vec{} : broadcast(1.0)) : unusable;
  } else {
    return lane_abs(difference);
  }
}

// kRows rows against one panel of columns, over features [first, last).
template <PairSum kKind, bool kCounted, std::size_t kRows>
STEADY_INLINE void accumulate_cells(const PairBlock& block, std::size_t row,
                                    std::size_t col, std::size_t first, std::size_t last,
                                    Vec one) {
  constexpr std::size_t kCells = kRows * kPanelVectors;
  const double* const rows = get_panel_point(block.row_panels, block.features, row);
  const double* const cols = block.col_panels + col * block.features;
  const std::size_t stride = block.stride;
  double* const sums_out = block.sums + row * stride + col;
  double* const counts_out = kCounted ? block.counts + row * stride + col : nullptr;

  Vec sums[kCells];
  Vec counts[kCells];
  STEADY_UNROLL
  for (std::size_t cell = 0; cell < kCells; ++cell) {
    const std::size_t offset =
        cell / kPanelVectors * stride + cell % kPanelVectors * kLanes;
    sums[cell] = first == 0 ? Vec{} : load(sums_out + offset);
    if constexpr (kCounted) counts[cell] = first == 0 ? Vec{} : load(counts_out + offset);
  }

  for (std::size_t feature = first; feature < last; ++feature) {
    STEADY_UNROLL
    for (std::size_t cell = 0; cell < kCells; ++cell) {
      Vec value = compute_term<kKind>(
          broadcast(rows[feature * kPanel + cell / kPanelVectors]),
          load(cols + feature * kPanel + cell % kPanelVectors * kLanes), block);
      if constexpr (kCounted) {
        const Mask usable = is_number(value);
        counts[cell] += usable ? one : Vec{};
        value = usable ? value : Vec{};
      }
      if constexpr (kKind == PairSum::kLargest) {
        sums[cell] = lane_max(value, sums[cell]);
      } else if constexpr (has_fused_square(kKind)) {
        sums[cell] = add_square(sums[cell], value);
      } else if (cell % 2 == 0) {
        sums[cell] = add_on_multiplier(value, sums[cell], one);
      } else {
        sums[cell] += value;
      }
    }
  }

  const bool take_root =
      kKind == PairSum::kRootOfSquares && !kCounted && last == block.features;
  STEADY_UNROLL
  for (std::size_t cell = 0; cell < kCells; ++cell) {
    const std::size_t offset =
        cell / kPanelVectors * stride + cell % kPanelVectors * kLanes;
    store(sums_out + offset, take_root ? lane_sqrt(sums[cell]) : sums[cell]);
    if constexpr (kCounted) store(counts_out + offset, counts[cell]);
  }
}

template <PairSum kKind, bool kCounted>
void sweep_block(const PairBlock block) {
  // Eight accumulators at every level hide the latency of an addition.
  constexpr std::size_t kRows = kCounted ? kLanes / 2 : kLanes;
  // Hidden from the compiler, which would turn a * 1 + b back into an addition.
  const volatile double opaque_one = 1;
  const Vec one = broadcast(opaque_one);
  for (std::size_t first = 0; first < block.features; first += kFeatureChunk) {
    const std::size_t last = std::min(block.features, first + kFeatureChunk);
    for (std::size_t col = 0; col < block.col_count; col += kPanel) {
      const std::size_t rows =
          block.upper_only ? std::min(block.row_count, col + kPanel) : block.row_count;
      for (std::size_t row = 0; row < rows; row += kRows) {
        accumulate_cells<kKind, kCounted, kRows>(block, row, col, first, last, one);
      }
    }
  }
}

template <PairSum kKind>
void dispatch_sweep(const PairBlock& block) {
  if (block.counts == nullptr) return sweep_block<kKind, false>(block);
  sweep_block<kKind, true>(block);
}

void compute_pair_sums(PairSum kind, const PairBlock& block) {
  switch (kind) {
    case PairSum::kSquares:
      return dispatch_sweep<PairSum::kSquares>(block);
    case PairSum::kRootOfSquares:
      return dispatch_sweep<PairSum::kRootOfSquares>(block);
    case PairSum::kAbsolute:
      return dispatch_sweep<PairSum::kAbsolute>(block);
    case PairSum::kLargest:
      return dispatch_sweep<PairSum::kLargest>(block);
    case PairSum::kPowers:
      return dispatch_sweep<PairSum::kPowers>(block);
    case PairSum::kCanberra:
      return sweep_block<PairSum::kCanberra, true>(block);
    case PairSum::kBinary:
      return sweep_block<PairSum::kBinary, true>(block);
  }
}

ValueRange compute_value_range(const double* values, std::size_t count) {
  Vec minimum = broadcast(kInfinity);
  Vec maximum = -minimum;
  Mask missing = {};
  for (std::size_t offset = 0; offset < count; offset += kLanes) {
    Vec value = broadcast(values[offset]);
    if (offset + kLanes <= count) {
      value = load(values + offset);
    } else {
      for (std::size_t lane = 1; offset + lane < count; ++lane)
        value[lane] = values[offset + lane];
    }
    minimum = lane_min(value, minimum);
    maximum = lane_max(value, maximum);
    missing |= ~is_number(value);
  }
  ValueRange result{kInfinity, -kInfinity, to_lane_bits(missing) != 0};
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    result.minimum = std::fmin(result.minimum, minimum[lane]);
    result.maximum = std::fmax(result.maximum, maximum[lane]);
  }
  return result;
}
