using NarrowedVec = float __attribute__((vector_size(STEADY_VECTOR_BYTES / 2)));

STEADY_INLINE void store_rounded(float* destination, Vec centred, double scale) {
  store(destination, __builtin_convertvector(centred * scale, NarrowedVec));
}

// Summing offsets from the first value gives a constant column its exact mean.
ColumnTotals summarise_column(const double* values, std::size_t count) {
  constexpr std::size_t kChains = 4;
  const double first = values[0];
  Vec sums[kChains] = {};
  Vec max_offsets[kChains] = {};
  std::size_t offset = 0;
  for (; offset + kChains * kLanes <= count; offset += kChains * kLanes) {
    STEADY_UNROLL
    for (std::size_t chain = 0; chain < kChains; ++chain) {
      const Vec deviation = load(values + offset + chain * kLanes) - first;
      sums[chain] += deviation;
      max_offsets[chain] = lane_max(max_offsets[chain], lane_abs(deviation));
    }
  }
  double sum = sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
  const Vec lane_maxima = lane_max(lane_max(max_offsets[0], max_offsets[1]),
                                   lane_max(max_offsets[2], max_offsets[3]));
  double max_offset = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    max_offset = lane_max(max_offset, lane_maxima[lane]);
  for (; offset < count; ++offset) {
    sum += values[offset] - first;
    max_offset = lane_max(max_offset, std::fabs(values[offset] - first));
  }
  return {first + sum / static_cast<double>(count), max_offset};
}

double round_row(const Rounding& argument, const double* row, float* rounded) {
  const Rounding rounding = argument;
  Vec squares = {};
  for (std::size_t offset = 0; offset < rounding.stride; offset += kLanes) {
    const Vec centred = load(row + offset) - load(rounding.origin + offset);
    squares = mul_add(centred, centred, squares);
    store_rounded(rounded + offset, centred, rounding.scale);
  }
  return sum_lanes(squares);
}

void round_tile(const Rounding& argument, const double* columns,
                std::size_t column_stride, std::size_t features, float* tile) {
  const Rounding rounding = argument;
  for (std::size_t feature = 0; feature < features; ++feature) {
    const double origin = rounding.origin[feature];
    STEADY_UNROLL
    for (std::size_t offset = 0; offset < kTile; offset += kLanes) {
      store_rounded(tile + feature * kTile + offset,
                    load(columns + feature * column_stride + offset) - origin,
                    rounding.scale);
    }
  }
}

void add_rows(const double* rows, std::size_t stride, const std::int32_t* labels,
              const std::uint32_t* selected, std::size_t count, double* sums) {
  for (std::size_t i = 0; i < count; ++i) {
    const double* const row = rows + selected[i] * stride;
    double* const sum = sums + labels[selected[i]] * stride;
    for (std::size_t offset = 0; offset < stride; offset += kLanes) {
      store(sum + offset, load(sum + offset) + load(row + offset));
    }
  }
}

void add_squares(const double* rows, std::size_t stride, const std::int32_t* labels,
                 std::size_t count, const double* centres, double* totals) {
  for (std::size_t i = 0; i < count; ++i) {
    const double* const row = rows + i * stride;
    const double* const centre = centres + labels[i] * stride;
    Vec squares = {};
    for (std::size_t offset = 0; offset < stride; offset += kLanes) {
      const Vec difference = load(row + offset) - load(centre + offset);
      squares = mul_add(difference, difference, squares);
    }
    totals[labels[i]] += sum_lanes(squares);
  }
}

void compute_squared_distances(const double* columns, std::size_t column_stride,
                               std::size_t features, std::size_t count,
                               const double* point, double* squares) {
  std::fill_n(squares, count, 0.0);
  for (std::size_t feature = 0; feature < features; ++feature) {
    const double* const column = columns + feature * column_stride;
    const double value = point[feature];
    std::size_t offset = 0;
    for (; offset + kLanes <= count; offset += kLanes) {
      const Vec difference = load(column + offset) - value;
      store(squares + offset, load(squares + offset) + difference * difference);
    }
    for (; offset < count; ++offset)
      squares[offset] += (column[offset] - value) * (column[offset] - value);
  }
}

template <MeanUpdate kUpdate, bool kMeasured = true>
Displacement move_centre(const Rounding& rounding_argument, const double* row,
                         const CentreMove& move_argument) {
  // Copies, which the stores below cannot alias.
  const Rounding rounding = rounding_argument;
  const CentreMove move = move_argument;
  const Vec sign = broadcast(move.new_size - move.old_size);
  Vec from_previous = {};
  Vec from_anchor = {};
  Vec from_origin = {};
  for (std::size_t offset = 0; offset < rounding.stride; offset += kLanes) {
    const Vec previous = load(move.centre + offset);
    // Multiplying by the sign is exact, so fusing it changes no bit.
    const Vec next =
        kUpdate == MeanUpdate::kMacQueen
            ? mul_add((load(row + offset) - previous) / move.new_size, sign, previous)
            : host_mul_add(HostLanguage::kFortran, previous, broadcast(move.old_size),
                           load(row + offset) * sign) /
                  move.new_size;
    const Vec centred = next - load(rounding.origin + offset);
    if constexpr (kMeasured) {
      const Vec step = next - previous;
      const Vec drift = next - load(move.anchor + offset);
      from_previous = mul_add(step, step, from_previous);
      from_anchor = mul_add(drift, drift, from_anchor);
      from_origin = mul_add(centred, centred, from_origin);
    }
    store(move.centre + offset, next);
    store_rounded(move.rounded + offset, centred, rounding.scale);
  }
  return {sum_lanes(from_previous), sum_lanes(from_anchor), sum_lanes(from_origin)};
}
