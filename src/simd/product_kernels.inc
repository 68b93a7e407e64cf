// A tile of kTileVectors by kTileColumns sums takes three quarters of the registers.
constexpr std::size_t kTileVectors = 3;
constexpr std::size_t kTileColumns = kLanes == 2 ? 3 : kLanes;
constexpr std::size_t kWidth = kTileVectors * kLanes;
static_assert(kProductWidths % kWidth == 0 && kWidth % kTileColumns == 0);

void pack_rows(const PackSource source, double* panels) {
  constexpr std::size_t kPrefetchColumns = 4;
  const std::size_t full_rows = source.rows - source.rows % kWidth;
  for (std::size_t col = 0; col < source.cols; ++col) {
    const double* const source_values = source.values + col * source.stride;
    // The hardware prefetcher does not predict the jump from one column to the next.
    const double* const prefetched =
        source_values +
        (col + kPrefetchColumns < source.cols ? kPrefetchColumns * source.stride : 0);
    const double centre = source.centres[col];
    const double factor = source.factors[col];
    double* destination = panels + col * kWidth;
    for (std::size_t row = 0; row < full_rows;
         row += kWidth, destination += kWidth * source.cols) {
      STEADY_UNROLL
      for (std::size_t offset = 0; offset < kWidth; offset += kLanes) {
        if (offset % 8 == 0) __builtin_prefetch(prefetched + row + offset);
        store(destination + offset,
              (load(source_values + row + offset) - centre) * factor);
      }
    }
    if (full_rows == source.rows) continue;
    for (std::size_t offset = 0; offset < kWidth; ++offset) {
      destination[offset] = full_rows + offset < source.rows
                                ? (source_values[full_rows + offset] - centre) * factor
                                : 0;
    }
  }
}

// Gathers one vector of neighbouring columns at a time.
void pack_columns(const PackSource source, double* panels) {
  const std::size_t padded = (source.cols + kWidth - 1) / kWidth * kWidth;
  for (std::size_t first = 0; first < padded; first += kLanes) {
    const double* source_values[kLanes];
    Vec centres = {};
    Vec factors = {};
    STEADY_UNROLL
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::size_t col = std::min(first + lane, source.cols - 1);
      source_values[lane] = source.values + col * source.stride;
      centres[lane] = source.centres[col];
      factors[lane] = first + lane < source.cols ? source.factors[col] : 0;
    }
    const std::size_t prefetch_offset =
        first + 2 * kLanes <= source.cols ? kLanes * source.stride : 0;
    double* const destination =
        panels + (first - first % kWidth) * source.rows + first % kWidth;
    for (std::size_t row = 0; row < source.rows; ++row) {
      if (row % 8 == 0) {
        STEADY_UNROLL
        for (const double* const column : source_values)
          __builtin_prefetch(column + prefetch_offset + row);
      }
      Vec values = {};
      STEADY_UNROLL
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        values[lane] = source_values[lane][row];
      store(destination + row * kWidth, (values - centres) * factors);
    }
  }
}

template <bool kFused>
STEADY_INLINE void multiply_tile(const double* left, const double* right,
                                 std::size_t steps, bool accumulate, double* sums,
                                 std::size_t stride) {
  Vec tile[kTileColumns][kTileVectors];
  STEADY_UNROLL
  for (std::size_t col = 0; col < kTileColumns; ++col) {
    __builtin_prefetch(sums + col * stride);
    __builtin_prefetch(sums + col * stride + kWidth - 1);
    STEADY_UNROLL
    for (std::size_t part = 0; part < kTileVectors; ++part) tile[col][part] = Vec{};
  }
  for (std::size_t step = 0; step < steps; ++step, left += kWidth, right += kWidth) {
    Vec left_values[kTileVectors];
    STEADY_UNROLL
    for (std::size_t part = 0; part < kTileVectors; ++part) {
      left_values[part] = load(left + part * kLanes);
    }
    STEADY_UNROLL
    for (std::size_t col = 0; col < kTileColumns; ++col) {
      const Vec weight = broadcast(right[col]);
      STEADY_UNROLL
      for (std::size_t part = 0; part < kTileVectors; ++part) {
        tile[col][part] = kFused ? mul_add(left_values[part], weight, tile[col][part])
                                 : left_values[part] * weight + tile[col][part];
      }
    }
  }
  STEADY_UNROLL
  for (std::size_t col = 0; col < kTileColumns; ++col) {
    STEADY_UNROLL
    for (std::size_t part = 0; part < kTileVectors; ++part) {
      double* const destination = sums + col * stride + part * kLanes;
      store(destination,
            accumulate ? load(destination) + tile[col][part] : tile[col][part]);
    }
  }
}

template <bool kFused>
void multiply_panels(const PanelProduct product) {
  for (std::size_t panel = 0; panel < product.right_count; panel += kWidth) {
    const std::size_t cols = std::min(kWidth, product.right_count - panel);
    for (std::size_t row = product.lower_only ? panel : 0; row < product.left_count;
         row += kWidth) {
      for (std::size_t col = 0; col < cols; col += kTileColumns) {
        multiply_tile<kFused>(product.left + row * product.steps,
                              product.right + panel * product.steps + col, product.steps,
                              product.accumulate,
                              product.sums + (panel + col) * product.stride + row,
                              product.stride);
      }
    }
  }
}
