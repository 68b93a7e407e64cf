constexpr std::size_t kRowTile = 4;
static_assert(kSquarePadding % kRowTile == 0 && kSquarePadding % kLanes == 0);

// Entry (i, k) of the left factor is at i * row_step + k * column_step.
template <std::size_t kVectors>
STEADY_INLINE void multiply_columns(SquareShape shape, const double* a,
                                    std::size_t row_step, std::size_t column_step,
                                    const double* b, double* out) {
  for (std::size_t i = 0; i < shape.size; i += kRowTile) {
    Vec sums[kRowTile][kVectors] = {};
    for (std::size_t k = 0; k < shape.size; ++k) {
      Vec right[kVectors];
      STEADY_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        right[v] = load(b + k * shape.stride + v * kLanes);
      }
      STEADY_UNROLL
      for (std::size_t r = 0; r < kRowTile; ++r) {
        const Vec left = broadcast(a[(i + r) * row_step + k * column_step]);
        STEADY_UNROLL
        for (std::size_t v = 0; v < kVectors; ++v) {
          sums[r][v] = mul_add(left, right[v], sums[r][v]);
        }
      }
    }
    STEADY_UNROLL
    for (std::size_t r = 0; r < kRowTile; ++r) {
      STEADY_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        store(out + (i + r) * shape.stride + v * kLanes, sums[r][v]);
      }
    }
  }
}

STEADY_INLINE void product(SquareShape shape, const double* a, bool transpose_a,
                           const double* b, double* out) {
  const std::size_t row_step = transpose_a ? 1 : shape.stride;
  const std::size_t column_step = transpose_a ? shape.stride : 1;
  std::size_t j = 0;
  for (; j + 2 * kLanes < shape.size; j += 3 * kLanes) {
    multiply_columns<3>(shape, a, row_step, column_step, b + j, out + j);
  }
  if (j + kLanes < shape.size) {
    multiply_columns<2>(shape, a, row_step, column_step, b + j, out + j);
  } else if (j < shape.size) {
    multiply_columns<1>(shape, a, row_step, column_step, b + j, out + j);
  }
}

// The padding is zero, so a matrix of nearly this size can be taken to have it, and the
// compiler can then unroll the loops.
constexpr SquareShape kSmallest{kSquarePadding, kSquarePadding};

STEADY_INLINE bool is_nearly_smallest(SquareShape shape) {
  return shape.stride == kSquarePadding && shape.size > kRowTile + 1;
}

void multiply(SquareShape shape, const double* a, bool transpose_a, const double* b,
              double* out) {
  if (is_nearly_smallest(shape) && !transpose_a) {
    product(kSmallest, a, false, b, out);
  } else {
    product(shape, a, transpose_a, b, out);
  }
}

void add_scaled_rows(SquareShape shape, const double* factors, std::size_t step,
                     const double* a, double* out) {
  for (std::size_t i = 0; i < shape.size; ++i) {
    const Vec factor = broadcast(factors[i * step]);
    for (std::size_t j = 0; j < shape.size; j += kLanes) {
      const std::size_t at = i * shape.stride + j;
      store(out + at, mul_add(factor, load(a + at), load(out + at)));
    }
  }
}

STEADY_INLINE double row_product(std::size_t size, const double* a, const double* b) {
  Vec sum{};
  for (std::size_t j = 0; j < size; j += kLanes)
    sum = mul_add(load(a + j), load(b + j), sum);
  return sum_lanes(sum);
}

void row_products(SquareShape shape, const double* a, const double* b, double* out) {
  for (std::size_t i = 0; i < shape.size; ++i) {
    out[i] = row_product(shape.size, a + i * shape.stride, b + i * shape.stride);
  }
}

STEADY_INLINE double find_root(double value) { return lane_sqrt(broadcast(value))[0]; }

STEADY_INLINE void rotate_rows(std::size_t size, double* first, double* second,
                               Vec cosine, Vec sine) {
  for (std::size_t j = 0; j < size; j += kLanes) {
    const Vec u = load(first + j);
    const Vec v = load(second + j);
    store(first + j, mul_add(cosine, u, -sine * v));
    store(second + j, mul_add(sine, u, cosine * v));
  }
}

// Pairs are taken by distance from the diagonal, so that neighbours in time mostly share
// no row and their square roots overlap.
double jacobi_sweep(SquareShape shape, double* a, double* axes) {
  constexpr double kNegligible = 1e-28;
  const std::size_t stride = shape.stride;
  double largest = 0;
  for (std::size_t gap = 1; gap < shape.size; ++gap) {
    for (std::size_t p = 0, q = gap; q < shape.size; ++p, ++q) {
      double* const row_p = a + p * stride;
      double* const row_q = a + q * stride;
      const double pp = row_p[p];
      const double qq = row_q[q];
      const double pq = row_p[q];
      const double scale = __builtin_fabs(pp * qq) + 1e-300;
      if (pq * pq <= kNegligible * scale) continue;
      largest = lane_max(pq * pq / scale, largest);

      const double half = (qq - pp) / 2;
      const double run =
          half + __builtin_copysign(find_root(half * half + pq * pq), half);
      const Vec inverse_length = 1.0 / lane_sqrt(broadcast(run * run + pq * pq));
      const Vec cosine = inverse_length * run;
      const Vec sine = inverse_length * pq;
      rotate_rows(shape.size, row_p, row_q, cosine, sine);
      rotate_rows(shape.size, axes + p * stride, axes + q * stride, cosine, sine);
      for (std::size_t j = 0; j < shape.size; ++j) {
        a[j * stride + p] = row_p[j];
        a[j * stride + q] = row_q[j];
      }
      const double moved = pq * (pq / run);
      row_p[p] = pp - moved;
      row_q[q] = qq + moved;
      row_p[q] = row_q[p] = 0;
    }
  }
  return largest;
}

// Gauss-Jordan exchange steps. Each row's pivot is its largest entry in an unused column,
// so the rows' scales do not matter, and nothing is swapped until the end.
bool invert_transposed(SquareShape shape, double* a, std::size_t* pivots, double* out) {
  const std::size_t size = shape.size;
  for (std::size_t k = 0; k < size; ++k) pivots[k] = k;
  for (std::size_t k = 0; k < size; ++k) {
    double* const pivot_row = a + k * shape.stride;
    std::size_t best = k;
    double largest = 0;
    for (std::size_t i = k; i < size; ++i) {
      const double magnitude = __builtin_fabs(pivot_row[pivots[i]]);
      best = magnitude > largest ? i : best;
      largest = lane_max(magnitude, largest);
    }
    if (!(largest > 0)) return false;
    const std::size_t column = pivots[best];
    pivots[best] = pivots[k];
    pivots[k] = column;

    // `out` holds the pivot column meanwhile.
    const Vec inverse = broadcast(1 / pivot_row[column]);
    for (std::size_t i = 0; i < size; ++i) out[i] = -a[i * shape.stride + column];
    for (std::size_t j = 0; j < size; j += kLanes) {
      const Mask others =
          make_lane_indices() + static_cast<double>(j) != static_cast<double>(column);
      const Vec scaled = others ? load(pivot_row + j) * inverse : inverse;
      for (std::size_t i = 0; i < size; ++i) {
        double* const at = a + i * shape.stride + j;
        store(at, mul_add(broadcast(out[i]), scaled, others ? load(at) : Vec{}));
      }
      store(pivot_row + j, scaled);
    }
  }
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t k = 0; k < size; ++k) {
      out[i * shape.stride + pivots[k]] = a[k * shape.stride + pivots[i]];
    }
  }
  return true;
}

// The largest sum of a column's absolute values.
STEADY_INLINE double column_norm(SquareShape shape, const double* a) {
  Vec largest{};
  for (std::size_t j = 0; j < shape.size; j += kLanes) {
    Vec sum{};
    for (std::size_t i = 0; i < shape.size; ++i)
      sum += lane_abs(load(a + i * shape.stride + j));
    largest = lane_max(sum, largest);
  }
  double result = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    result = lane_max(+largest[lane], result);
  return result;
}

// Newton-Schulz iteration, which needs only products, with the scaling of Chen and Chow
// (2014). Singular values stay at most 1, so the trace of x'x measures convergence.
STEADY_INLINE bool newton_schulz(SquareShape shape, double* x, double rank,
                                 double shortest, double* gram, double* cubed) {
  constexpr int kMostSteps = 200;
  product(shape, x, true, x, gram);

  double norm = find_root(1 / column_norm(shape, gram));
  double low = norm * shortest;
  for (int step = 0; step < kMostSteps; ++step) {
    double trace = 0;
    for (std::size_t i = 0; i < shape.size; ++i) trace += gram[i * shape.stride + i];
    const bool last = rank - trace * norm * norm < 1e-7;
    // Stretching by the full amount would send the largest singular value to zero.
    const double guarded = lane_max(lane_min(low, 1.0), 0.02);
    const double stretch = find_root(3 / (1 + guarded * (1 + guarded)));
    const double factor = last ? norm : stretch * norm;

    product(shape, x, false, gram, cubed);
    const Vec linear = broadcast(1.5 * factor);
    const Vec cubic = broadcast(-0.5 * factor * factor * factor);
    for (std::size_t at = 0; at < shape.size * shape.stride; at += kLanes) {
      store(x + at, mul_add(load(cubed + at), cubic, load(x + at) * linear));
    }
    if (last) return true;
    low *= stretch;
    low *= 1.5 - 0.5 * low * low;
    norm = 1;
    product(shape, x, true, x, gram);
  }
  return false;
}

bool orthogonalise(SquareShape shape, double* x, double shortest, double* first_scratch,
                   double* second_scratch) {
  const auto rank = static_cast<double>(shape.size);
  if (is_nearly_smallest(shape)) {
    return newton_schulz(kSmallest, x, rank, shortest, first_scratch, second_scratch);
  }
  return newton_schulz(shape, x, rank, shortest, first_scratch, second_scratch);
}

SquareKernels kernel_table() {
  return {multiply,     add_scaled_rows,   row_products,
          jacobi_sweep, invert_transposed, orthogonalise};
}
