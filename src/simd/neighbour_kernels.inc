BitMask find_balls_intersecting_box(const Balls& balls, const double* low,
                                    const double* high) {
  constexpr std::size_t kStep = 2 * kPanel;
  constexpr std::size_t kVectors = kStep / kLanes;
  const std::size_t features = balls.features;
  BitMask intersecting = 0;
  for (BitMask remaining = balls.rows; remaining != 0;) {
    const std::size_t first = find_lowest_bit(remaining) / kStep * kStep;
    remaining &= ~(make_low_bits_mask(kStep) << first);
    const double* const panels = balls.panels + first * features;
    Vec sums[kVectors] = {};
    for (std::size_t feature = 0; feature < features; ++feature) {
      const Vec lower = broadcast(low[feature]);
      const Vec upper = broadcast(high[feature]);
      STEADY_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        const Vec value =
            load(get_panel_point(panels, features, v * kLanes) + feature * kPanel);
        const Vec difference = value - lane_min(lane_max(value, lower), upper);
        sums[v] = add_square(sums[v], difference);
      }
    }
    STEADY_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t offset = first + v * kLanes;
      intersecting |= BitMask{to_lane_bits(sums[v] <= load(balls.radii + offset))}
                      << offset;
    }
  }
  return intersecting & balls.rows;
}

// One row against the kCount columns from `first` on.
template <std::size_t kCount>
STEADY_INLINE BitMask compute_exact_keys(const Balls& balls, std::size_t row,
                                         const double* col_panels, std::size_t first,
                                         Matches& matches) {
  constexpr std::size_t kVectors = kCount / kLanes;
  const std::size_t features = balls.features;
  const double* const point = get_panel_point(balls.panels, features, row);
  const double* const cols = col_panels + first * features;
  Vec sums[kVectors];
  STEADY_UNROLL
  for (std::size_t v = 0; v < kVectors; ++v) {
    const Vec difference =
        broadcast(*point) - load(get_panel_point(cols, features, v * kLanes));
    sums[v] = difference * difference;
  }
  for (std::size_t offset = kPanel; offset < features * kPanel; offset += kPanel) {
    const Vec value = broadcast(point[offset]);
    STEADY_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      const Vec difference =
          value - load(get_panel_point(cols, features, v * kLanes) + offset);
      sums[v] = add_square(sums[v], difference);
    }
  }
  const Vec radius = broadcast(balls.radii[row]);
  double* const keys = &matches.keys[row * kMaxBlock + first];
  BitMask found = 0;
  STEADY_UNROLL
  for (std::size_t v = 0; v < kVectors; ++v) {
    store(keys + v * kLanes, sums[v]);
    found |= BitMask{to_lane_bits(sums[v] <= radius)} << (v * kLanes);
  }
  return found << first;
}

// As many columns as keep their sums in registers.
constexpr std::size_t kRunLength = std::min(kMaxBlock / 2, 8 * kLanes);

void match_directly(const Balls& argument, const double* col_panels, BitMask cols,
                    Matches& matches) {
  const Balls balls = argument;
  BitMask rows = 0;
  for (const std::size_t row : SetBitRange{balls.rows}) {
    BitMask found = 0;
    for (std::size_t first = 0; first < kMaxBlock / 2; first += kRunLength) {
      found |= compute_exact_keys<kRunLength>(balls, row, col_panels, first, matches);
    }
    matches.cols[row] = found & cols;
    rows |= BitMask{(found & cols) != 0} << row;
  }
  matches.rows = rows;
}

// Twelve sums, three rows and one column fill the sixteen registers of AVX2.
constexpr std::size_t kSketchRows = kLanes == 8 ? 6 : 3;
constexpr std::size_t kSketchVectors = 4;
constexpr std::size_t kSketchCols = kSketchVectors * kFloatLanes;

// Adds to `candidates` those of the kSketchCols columns from `first` on.
STEADY_INLINE void filter_columns(const Sketches& sketches, std::size_t features,
                                  const std::uint8_t* rows, const float* thresholds,
                                  std::size_t first, BitMask* candidates) {
  const float* const cols = sketches.cols + first;
  const float* points[kSketchRows];
  FloatVec sums[kSketchRows][kSketchVectors];
  STEADY_UNROLL
  for (std::size_t r = 0; r < kSketchRows; ++r) {
    points[r] = sketches.rows + rows[r] * features;
    STEADY_UNROLL
    for (std::size_t v = 0; v < kSketchVectors; ++v) {
      sums[r][v] = load(cols + features * kMaxBlock + v * kFloatLanes);
    }
  }
  std::size_t feature = 0;
  do {
    FloatVec values[kSketchRows];
    STEADY_UNROLL
    for (std::size_t r = 0; r < kSketchRows; ++r) {
      values[r] = broadcast(points[r][feature]);
    }
    STEADY_UNROLL
    for (std::size_t v = 0; v < kSketchVectors; ++v) {
      const FloatVec col = load(cols + feature * kMaxBlock + v * kFloatLanes);
      STEADY_UNROLL
      for (std::size_t r = 0; r < kSketchRows; ++r) {
        sums[r][v] = mul_add(values[r], col, sums[r][v]);
      }
    }
  } while (++feature < features);
  STEADY_UNROLL
  for (std::size_t r = 0; r < kSketchRows; ++r) {
    const FloatVec threshold = broadcast(thresholds[r]);
    BitMask found = 0;
    STEADY_UNROLL
    for (std::size_t v = 0; v < kSketchVectors; ++v) {
      found |= BitMask{to_lane_bits(sums[r][v] >= threshold)} << (v * kFloatLanes);
    }
    candidates[r] |= found << first;
  }
}

// Runs filter_columns() over all columns, for the first `count` entries of `rows`.
STEADY_INLINE void filter_block(const Sketches& sketches, std::size_t features,
                                const std::uint8_t* rows, const float* thresholds,
                                std::size_t count, BitMask* candidates) {
  std::fill_n(candidates, count + kSketchRows, 0);
  for (std::size_t first = 0; first < kMaxBlock; first += kSketchCols) {
    for (std::size_t row = 0; row < count; row += kSketchRows) {
      filter_columns(sketches, features, rows + row, thresholds + row, first,
                     candidates + row);
    }
  }
}

BitMask filter_sketches(const float* rows, const float* cols, std::size_t feature_count,
                        const float* thresholds, BitMask selected, BitMask* candidates) {
  std::uint8_t indices[kPaddedSketchRows] = {};
  float packed_thresholds[kPaddedSketchRows];
  BitMask packed_candidates[kPaddedSketchRows];
  std::size_t count = 0;
  for (const std::size_t row : SetBitRange{selected}) {
    indices[count] = static_cast<std::uint8_t>(row);
    packed_thresholds[count++] = thresholds[row];
  }
  std::fill_n(packed_thresholds + count, kSketchRows, 0.0F);
  filter_block({rows, nullptr, cols, 0}, feature_count, indices, packed_thresholds, count,
               packed_candidates);
  BitMask found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    candidates[indices[i]] = packed_candidates[i];
    found |= BitMask{packed_candidates[i] != 0} << indices[i];
  }
  return found;
}

STEADY_INLINE BitMask confirm_candidates(const Balls& balls, std::size_t row,
                                         const double* col_panels, BitMask candidates,
                                         Matches& matches) {
  BitMask found = 0;
  for (BitMask remaining = candidates; remaining != 0;) {
    const std::size_t lower = find_lowest_bit(remaining);
    const BitMask panel = make_low_bits_mask(kPanel) << (lower / kPanel * kPanel);
    const BitMask run = make_low_bits_mask(kRunLength)
                        << (lower / kRunLength * kRunLength);
    if (count_bits(remaining & run & ~panel) > 2) {
      found |= compute_exact_keys<kRunLength>(balls, row, col_panels,
                                              lower / kRunLength * kRunLength, matches);
      remaining &= ~run;
    } else {
      found |= compute_exact_keys<kPanel>(balls, row, col_panels, lower / kPanel * kPanel,
                                          matches);
      remaining &= ~panel;
    }
  }
  return found & candidates;
}

void match_filtered(const Balls& argument, const Sketches& sketches,
                    const double* col_panels, BitMask cols, Matches& matches) {
  const Balls balls = argument;
  constexpr double kMinThreshold = std::numeric_limits<float>::lowest();
  std::uint8_t rows[kPaddedSketchRows] = {};
  float thresholds[kPaddedSketchRows];
  BitMask candidates[kPaddedSketchRows];
  std::size_t count = 0;
  for (const std::size_t row : SetBitRange{balls.rows}) {
    const double threshold =
        sketches.row_offsets[row] - balls.radii[row] * sketches.radius_factor;
    rows[count] = static_cast<std::uint8_t>(row);
    thresholds[count++] =
        static_cast<float>(threshold > kMinThreshold ? threshold : kMinThreshold);
  }
  std::fill_n(thresholds + count, kSketchRows, 0.0F);
  filter_block(sketches, balls.features, rows, thresholds, count, candidates);

  BitMask candidate_rows = 0;
  for (std::size_t offset = 0; offset < count; ++offset) {
    candidate_rows |= BitMask{(candidates[offset] & cols) != 0} << offset;
  }
  matches.rows = 0;
  for (const std::size_t offset : SetBitRange{candidate_rows}) {
    const std::size_t row = rows[offset];
    matches.cols[row] =
        confirm_candidates(balls, row, col_panels, candidates[offset] & cols, matches);
    matches.rows |= BitMask{matches.cols[row] != 0} << row;
  }
}
