#include "simd/exp_log.inc"

// Scores are worked out for this many vectors of rows at once, in registers.
constexpr std::size_t kTile = 4;
constexpr std::size_t kTileRows = kTile * kLanes;
static_assert(kBlockRows % kTileRows == 0 && kLanes <= kWidestLanes);

STEADY_INLINE void store_scores(const Vec (&squares)[kTile], double offset, double* to) {
  STEADY_UNROLL
  for (std::size_t v = 0; v < kTile; ++v) {
    // The cap keeps a row that is too far away to square from becoming NaN.
    const Vec capped = lane_min(squares[v], broadcast(1e300));
    store(to + v * kLanes, mul_add(capped, broadcast(-0.5), broadcast(offset)));
  }
}

void diagonal_scores(RowBlock x, Affine map, double offset, double* scores) {
  for (std::size_t row = 0; row < x.rows; row += kTileRows) {
    Vec squares[kTile] = {};
    for (std::size_t j = 0; j < x.columns; ++j) {
      const Vec scale = broadcast(map.matrix[j]);
      const Vec shift = broadcast(map.shift[j]);
      STEADY_UNROLL
      for (std::size_t v = 0; v < kTile; ++v) {
        const Vec y =
            mul_add(load(x.values + j * kBlockRows + row + v * kLanes), scale, shift);
        squares[v] = mul_add(y, y, squares[v]);
      }
    }
    store_scores(squares, offset, scores + row);
  }
}

// kCount entries of y from `first`, using the first `columns` columns of a tile.
template <std::size_t kCount>
STEADY_INLINE void map_tile(const double* tile, Affine map, std::size_t first,
                            std::size_t columns, Vec (&y)[kCount][kTile]) {
  STEADY_UNROLL
  for (std::size_t r = 0; r < kCount; ++r) {
    STEADY_UNROLL
    for (std::size_t v = 0; v < kTile; ++v) y[r][v] = broadcast(map.shift[first + r]);
  }
  const double* const entries = map.matrix + first * map.stride;
  for (std::size_t j = 0; j < columns; ++j) {
    Vec factors[kCount];
    STEADY_UNROLL
    for (std::size_t r = 0; r < kCount; ++r) {
      factors[r] = broadcast(entries[r * map.stride + j]);
    }
    STEADY_UNROLL
    for (std::size_t v = 0; v < kTile; ++v) {
      const Vec value = load(tile + j * kBlockRows + v * kLanes);
      STEADY_UNROLL
      for (std::size_t r = 0; r < kCount; ++r)
        y[r][v] = mul_add(factors[r], value, y[r][v]);
    }
  }
}

template <std::size_t kCount>
STEADY_INLINE void add_squares(const double* tile, Affine map, std::size_t first,
                               Vec (&squares)[kTile]) {
  Vec y[kCount][kTile];
  map_tile<kCount>(tile, map, first, first + kCount, y);
  STEADY_UNROLL
  for (std::size_t r = 0; r < kCount; ++r) {
    STEADY_UNROLL
    for (std::size_t v = 0; v < kTile; ++v)
      squares[v] = mul_add(y[r][v], y[r][v], squares[v]);
  }
}

void triangular_scores(RowBlock x, Affine map, double offset, double* scores) {
  for (std::size_t row = 0; row < x.rows; row += kTileRows) {
    Vec squares[kTile] = {};
    if (x.columns % 2 == 1) add_squares<1>(x.values + row, map, 0, squares);
    for (std::size_t j = x.columns % 2; j < x.columns; j += 2) {
      add_squares<2>(x.values + row, map, j, squares);
    }
    store_scores(squares, offset, scores + row);
  }
}

template <std::size_t kCount>
STEADY_INLINE void transform_columns(RowBlock x, Affine map, std::size_t first,
                                     double* out) {
  for (std::size_t row = 0; row < x.rows; row += kTileRows) {
    Vec y[kCount][kTile];
    map_tile<kCount>(x.values + row, map, first, x.columns, y);
    STEADY_UNROLL
    for (std::size_t r = 0; r < kCount; ++r) {
      STEADY_UNROLL
      for (std::size_t v = 0; v < kTile; ++v) {
        store(out + (first + r) * kBlockRows + row + v * kLanes, y[r][v]);
      }
    }
  }
}

void transform(RowBlock x, Affine map, double* out) {
  if (x.columns % 2 == 1) transform_columns<1>(x, map, 0, out);
  for (std::size_t j = x.columns % 2; j < x.columns; j += 2) {
    transform_columns<2>(x, map, j, out);
  }
}

// Replaces scores by the exponentials of their shortfall from each row's largest. Each
// stage is a loop of independent vectors, which keeps the processor's queue full.
STEADY_INLINE void exponentiate(double* scores, std::size_t rows, std::size_t components,
                                double* largest, double* sums) {
  const Vec one = broadcast(1.0);
  if (components <= 2) {
    // The largest needs no exponential, which is most of the work here.
    for (std::size_t row = 0; row < rows; row += kLanes) {
      const Vec first = load(scores + row);
      const Vec second = load(scores + (components - 1) * kBlockRows + row);
      const Vec lesser = components == 1 ? Vec{} : lane_exp(-lane_abs(first - second));
      store(largest + row, lane_max(first, second));
      store(sums + row, one + lesser);
      store(scores + (components - 1) * kBlockRows + row, first < second ? one : lesser);
      store(scores + row, first < second ? lesser : one);
    }
    return;
  }
  for (std::size_t row = 0; row < rows; row += kLanes) {
    Vec most = load(scores + row);
    for (std::size_t k = 1; k < components; ++k) {
      most = lane_max(most, load(scores + k * kBlockRows + row));
    }
    store(largest + row, most);
    store(sums + row, Vec{});
  }
  for (std::size_t k = 0; k < components; ++k) {
    double* const column = scores + k * kBlockRows;
    for (std::size_t row = 0; row < rows; row += kLanes) {
      const Vec density = lane_exp(load(column + row) - load(largest + row));
      store(column + row, density);
      store(sums + row, load(sums + row) + density);
    }
  }
}

double softmax(double* scores, std::size_t rows, std::size_t components,
               const double* weights, double* log_densities) {
  alignas(Vec) double largest[kBlockRows];
  alignas(Vec) double sums[kBlockRows];
  exponentiate(scores, rows, components, largest, sums);
  Vec total{};
  Vec product = broadcast(1.0);
  for (std::size_t row = 0; row < rows; row += kLanes) {
    const Vec sum = load(sums + row);
    const Vec weight = load(weights + row);
    Vec log_density = load(largest + row);
    if (log_densities == nullptr) {
      product *= weight > 0 ? sum : broadcast(1.0);
    } else {
      log_density += lane_log(sum);
      store(log_densities + row, log_density);
    }
    total = mul_add(weight, log_density, total);
    store(sums + row, weight / sum);
  }
  for (std::size_t k = 0; k < components; ++k) {
    double* const column = scores + k * kBlockRows;
    for (std::size_t row = 0; row < rows; row += kLanes) {
      store(column + row, load(column + row) * load(sums + row));
    }
  }
  return sum_lanes(total + lane_log(product));
}

STEADY_INLINE void add_to(double* lanes, std::size_t index, Vec value) {
  store(lanes + index * kLanes, load(lanes + index * kLanes) + value);
}

// The sums of t and of t * (x - centre), or t itself for the products, in kCount columns.
template <std::size_t kCount, bool kFull>
STEADY_INLINE void add_deviations(RowBlock x, const double* memberships, MomentSums sums,
                                  std::size_t first, double* scratch) {
  Vec centres[kCount];
  STEADY_UNROLL
  for (std::size_t c = 0; c < kCount; ++c) centres[c] = broadcast(sums.centre[first + c]);
  Vec count{};
  Vec firsts[kCount] = {};
  Vec seconds[kCount] = {};
  for (std::size_t row = 0; row < x.rows; row += kLanes) {
    const Vec z = load(memberships + row);
    count += z;
    STEADY_UNROLL
    for (std::size_t c = 0; c < kCount; ++c) {
      const std::size_t at = (first + c) * kBlockRows + row;
      const Vec deviation = load(x.values + at) - centres[c];
      const Vec t = z * deviation;
      firsts[c] += t;
      if constexpr (kFull) {
        store(scratch + at, t);
      } else {
        seconds[c] = mul_add(t, deviation, seconds[c]);
      }
    }
  }
  if (first == 0) add_to(sums.lanes, 0, count);
  STEADY_UNROLL
  for (std::size_t c = 0; c < kCount; ++c) {
    add_to(sums.lanes, 1 + first + c, firsts[c]);
    if constexpr (!kFull) add_to(sums.lanes, 1 + x.columns + first + c, seconds[c]);
  }
}

constexpr std::size_t kBand = 3;

// The products of kCount columns of t from `a` with a band of columns of x from `b`.
template <std::size_t kCount, bool kOnDiagonal>
STEADY_INLINE void add_products(RowBlock x, const double* t, std::size_t a, std::size_t b,
                                double* lanes) {
  constexpr std::size_t kWidth = kOnDiagonal ? kCount : kBand;
  Vec products[kCount][kWidth] = {};
  for (std::size_t row = 0; row < x.rows; row += kLanes) {
    Vec left[kCount];
    STEADY_UNROLL
    for (std::size_t r = 0; r < kCount; ++r)
      left[r] = load(t + (a + r) * kBlockRows + row);
    STEADY_UNROLL
    for (std::size_t c = 0; c < kWidth; ++c) {
      const Vec right = load(x.values + (b + c) * kBlockRows + row);
      STEADY_UNROLL
      for (std::size_t r = 0; r < kCount; ++r) {
        if (!kOnDiagonal || c <= r)
          products[r][c] = mul_add(left[r], right, products[r][c]);
      }
    }
  }
  STEADY_UNROLL
  for (std::size_t r = 0; r < kCount; ++r) {
    STEADY_UNROLL
    for (std::size_t c = 0; c < kWidth; ++c) {
      if (kOnDiagonal && c > r) continue;
      add_to(lanes, (a + r) * (a + r + 1) / 2 + b + c, products[r][c]);
    }
  }
}

template <std::size_t kCount>
STEADY_INLINE void add_band(RowBlock x, const double* memberships, MomentSums sums,
                            std::size_t first, double* scratch) {
  if (!sums.full) {
    add_deviations<kCount, false>(x, memberships, sums, first, scratch);
    return;
  }
  add_deviations<kCount, true>(x, memberships, sums, first, scratch);
  double* const lanes = sums.lanes + (1 + x.columns) * kLanes;
  for (std::size_t b = 0; b < first; b += kBand) {
    add_products<kCount, false>(x, scratch, first, b, lanes);
  }
  add_products<kCount, true>(x, scratch, first, first, lanes);
}

void add_moments(RowBlock x, const double* memberships, MomentSums sums,
                 double* scratch) {
  std::size_t first = 0;
  for (; first + kBand <= x.columns; first += kBand) {
    add_band<kBand>(x, memberships, sums, first, scratch);
  }
  if (x.columns - first == 2) add_band<2>(x, memberships, sums, first, scratch);
  if (x.columns - first == 1) add_band<1>(x, memberships, sums, first, scratch);
}

void fold_lanes(double* lanes, std::size_t count, double* totals) {
  for (std::size_t i = 0; i < count; ++i) {
    totals[i] += sum_lanes(load(lanes + i * kLanes));
    store(lanes + i * kLanes, Vec{});
  }
}

Certainty certainty(RowBlock memberships, double* largest, double* column) {
  Vec entropy{};
  Vec log_largest{};
  for (std::size_t row = 0; row < memberships.rows; row += kLanes) {
    Vec most{};
    Vec most_log{};
    Vec best{};
    Vec index{};
    for (std::size_t k = 0; k < memberships.columns; ++k, index += 1.0) {
      const Vec z = load(memberships.values + k * kBlockRows + row);
      const Vec log_z = lane_log(z);
      entropy = mul_add(-z, log_z, entropy);
      best = z > most ? index : best;
      most_log = z > most ? log_z : most_log;
      most = lane_max(z, most);
    }
    log_largest += most_log;
    store(largest + row, most);
    store(column + row, best);
  }
  return {sum_lanes(entropy), sum_lanes(log_largest)};
}

#include "simd/merge_kernels.inc"
#include "simd/normal_kernels.inc"

MixtureKernels kernel_table() {
  return {diagonal_scores, triangular_scores, transform, softmax,
          add_moments,     fold_lanes,        certainty, merge_bounds,
          next_at_most,    normal_quantiles};
}
