// kLanes rows against one panel of columns keep eight sums in registers.
constexpr std::size_t kPanelVectors = kPanel / kLanes;
constexpr std::size_t kCells = kLanes * kPanelVectors;

// One row against the kLanes columns from `col` on.
Vec compute_exact_squares(const PairBlock& block, std::size_t row, std::size_t col) {
  const double* const a = get_panel_point(block.row_panels, block.features, row);
  const double* const b = get_panel_point(block.col_panels, block.features, col);
  Vec sums = {};
  for (std::size_t offset = 0; offset < block.features * kPanel; offset += kPanel) {
    const Vec difference = broadcast(a[offset]) - load(b + offset);
    sums = add_square(sums, difference);
  }
  return sums;
}

STEADY_INLINE void compute_dot_cells(const PairBlock& block, const CentredBlock& centred,
                                     std::size_t row, std::size_t col, std::size_t first,
                                     std::size_t last) {
  const double* const rows = get_panel_point(centred.row_panels, block.features, row);
  const double* const cols = centred.col_panels + col * block.features;
  double* const out = block.sums + row * block.stride + col;
  Vec sums[kCells];
  STEADY_UNROLL
  for (std::size_t cell = 0; cell < kCells; ++cell) {
    const std::size_t offset =
        cell / kPanelVectors * block.stride + cell % kPanelVectors * kLanes;
    sums[cell] = first == 0 ? Vec{} : load(out + offset);
  }
  for (std::size_t offset = first * kPanel; offset < last * kPanel; offset += kPanel) {
    STEADY_UNROLL
    for (std::size_t cell = 0; cell < kCells; ++cell) {
      sums[cell] =
          mul_add(broadcast(rows[offset + cell / kPanelVectors]),
                  load(cols + offset + cell % kPanelVectors * kLanes), sums[cell]);
    }
  }
  unsigned cancelled = 0;
  STEADY_UNROLL
  for (std::size_t cell = 0; cell < kCells; ++cell) {
    const std::size_t r = cell / kPanelVectors;
    const std::size_t c = cell % kPanelVectors * kLanes;
    if (last == block.features) {
      const Vec half_norms =
          centred.row_half_norms[row + r] + load(centred.col_half_norms + col + c);
      const Vec half_square = half_norms - sums[cell];
      cancelled |= static_cast<unsigned>(
                       to_lane_bits(half_square <
                                    half_norms * centred.cancellation_threshold) != 0)
                   << cell;
      sums[cell] = lane_sqrt(half_square + half_square);
    }
    store(out + r * block.stride + c, sums[cell]);
  }
  for (std::size_t cell = 0; cancelled != 0; ++cell, cancelled >>= 1) {
    if ((cancelled & 1) == 0) continue;
    const std::size_t r = cell / kPanelVectors;
    const std::size_t c = cell % kPanelVectors * kLanes;
    store(out + r * block.stride + c,
          lane_sqrt(compute_exact_squares(block, row + r, col + c)));
  }
}

void compute_dot_distances(const PairBlock& argument,
                           const CentredBlock& centred_argument) {
  const PairBlock block = argument;
  const CentredBlock centred = centred_argument;
  // Features are taken this many at a time, so that a panel stays in the L1 cache.
  constexpr std::size_t kChunk = 128;
  for (std::size_t first = 0; first < block.features; first += kChunk) {
    const std::size_t last = std::min(block.features, first + kChunk);
    for (std::size_t col = 0; col < block.col_count; col += kPanel) {
      const std::size_t rows =
          block.upper_only ? std::min(block.row_count, col + kPanel) : block.row_count;
      for (std::size_t row = 0; row < rows; row += kLanes) {
        compute_dot_cells(block, centred, row, col, first, last);
      }
    }
  }
}
