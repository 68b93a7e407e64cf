// Columns that share one reading of v, w, u and y.
constexpr std::size_t kColumns = 4;
constexpr std::size_t kStripVectors = kStrip / kLanes;

struct ColumnGroup {
  double* values[kColumns];
  Vec minus_v[kColumns];
  Vec minus_w[kColumns];
  Vec u[kColumns];
  Vec sums[kColumns];
};

// Below the diagonal block an entry also stands for its mirror image.
template <bool kMirrored>
STEADY_INLINE void reduce_rows(const ReductionPass& pass, std::size_t row,
                               ColumnGroup& group) {
  const Vec v = load(pass.v + row);
  const Vec w = load(pass.w + row);
  const Vec u = load(pass.u + row);
  Vec y = load(pass.y + row);
  STEADY_UNROLL
  for (std::size_t col = 0; col < kColumns; ++col) {
    double* const entry_address = group.values[col] + row;
    const Vec entries = mul_add(v, group.minus_w[col],
                                mul_add(w, group.minus_v[col], load(entry_address)));
    store(entry_address, entries);
    group.sums[col] = mul_add(entries, u, group.sums[col]);
    y = mul_add(entries, group.u[col], y);
  }
  if constexpr (kMirrored) store(pass.y + row, y);
}

void reduce_blocks(const ReductionPass pass, std::size_t first, std::size_t step) {
  const std::size_t count = (pass.size + step - 1 - first) / step;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t block = first + step * (pass.backwards ? count - 1 - i : i);
    const std::size_t below = block + kEigenBlock;
    for (std::size_t start = block; start < below; start += kColumns) {
      ColumnGroup group;
      STEADY_UNROLL
      for (std::size_t col = 0; col < kColumns; ++col) {
        group.values[col] = pass.matrix + (start + col) * pass.size;
        group.minus_v[col] = broadcast(-pass.v[start + col]);
        group.minus_w[col] = broadcast(-pass.w[start + col]);
        group.u[col] = broadcast(pass.u[start + col]);
        group.sums[col] = Vec{};
      }
      for (std::size_t row = block; row < below; row += kLanes) {
        reduce_rows<false>(pass, row, group);
      }
      for (std::size_t row = below; row < pass.size; row += kLanes) {
        reduce_rows<true>(pass, row, group);
      }
      STEADY_UNROLL
      for (std::size_t col = 0; col < kColumns; ++col) {
        pass.y[start + col] += sum_lanes(group.sums[col]);
      }
    }
  }
}

void rotate_strip(const Rotation* rotations, std::size_t count, double* strip) {
  Vec upper[kStripVectors];
  STEADY_UNROLL
  for (std::size_t part = 0; part < kStripVectors; ++part) {
    upper[part] = load(strip + part * kLanes);
  }
  for (std::size_t i = 0; i < count; ++i, strip += kStrip) {
    const Vec cosine = broadcast(rotations[i].cosine);
    const Vec sine = broadcast(rotations[i].sine);
    const Vec minus_sine = -sine;
    STEADY_UNROLL
    for (std::size_t part = 0; part < kStripVectors; ++part) {
      const Vec lower = load(strip + kStrip + part * kLanes);
      store(strip + part * kLanes, mul_add(cosine, upper[part], sine * lower));
      upper[part] = mul_add(minus_sine, upper[part], cosine * lower);
    }
  }
  STEADY_UNROLL
  for (std::size_t part = 0; part < kStripVectors; ++part) {
    store(strip + part * kLanes, upper[part]);
  }
}

void reflect_strip(const double* v, const double* next, double scale, std::size_t rows,
                   double* weights, double* strip) {
  Vec minus_weights[kStripVectors];
  Vec sums[kStripVectors];
  STEADY_UNROLL
  for (std::size_t part = 0; part < kStripVectors; ++part) {
    minus_weights[part] = -load(weights + part * kLanes);
    sums[part] = Vec{};
  }
  for (std::size_t row = 0; row < rows; ++row, strip += kStrip) {
    const Vec v_value = broadcast(v[row]);
    const Vec next_value = broadcast(next[row]);
    STEADY_UNROLL
    for (std::size_t part = 0; part < kStripVectors; ++part) {
      const Vec values =
          mul_add(v_value, minus_weights[part], load(strip + part * kLanes));
      store(strip + part * kLanes, values);
      sums[part] = mul_add(next_value, values, sums[part]);
    }
  }
  STEADY_UNROLL
  for (std::size_t part = 0; part < kStripVectors; ++part) {
    store(weights + part * kLanes, sums[part] * scale);
  }
}
