constexpr std::size_t kGowerRows = 4;

// kGowerRows rows against one vector of columns.
STEADY_INLINE void compute_gower_cells(const PairBlock& block,
                                       const GowerFeature* features, std::size_t row,
                                       std::size_t col) {
  const double* const rows = get_panel_point(block.row_panels, block.features, row);
  const double* const cols = get_panel_point(block.col_panels, block.features, col);
  Vec sums[kGowerRows] = {};
  Vec weights[kGowerRows] = {};
  for (std::size_t f = 0; f < block.features; ++f) {
    const Vec weight = broadcast(features[f].weight);
    const Vec max_difference = broadcast(features[f].max_difference);
    const Vec min_sum = broadcast(features[f].min_sum);
    const Vec b = load(cols + f * kPanel);
    STEADY_UNROLL
    for (std::size_t r = 0; r < kGowerRows; ++r) {
      const Vec a = broadcast(rows[f * kPanel + r]);
      // A missing value fails the comparison, and lane_min() keeps it out of the product.
      const Vec used_weight = a + b > min_sum ? weight : Vec{};
      sums[r] = host_mul_add(HostLanguage::kC, used_weight,
                             lane_min(lane_abs(a - b), max_difference), sums[r]);
      weights[r] += used_weight;
    }
  }
  STEADY_UNROLL
  for (std::size_t r = 0; r < kGowerRows; ++r) {
    store(block.sums + (row + r) * block.stride + col, sums[r] / weights[r]);
  }
}

void compute_gower_distances(const PairBlock& argument, const GowerFeature* features) {
  const PairBlock block = argument;
  for (std::size_t col = 0; col < block.col_count; col += kLanes) {
    const std::size_t rows =
        block.upper_only ? std::min(block.row_count, col + kLanes) : block.row_count;
    for (std::size_t row = 0; row < rows; row += kGowerRows) {
      compute_gower_cells(block, features, row, col);
    }
  }
}
