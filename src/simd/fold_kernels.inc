void transpose_block(const double* source, std::size_t stride, double* destination) {
  using DoublePair = double __attribute__((vector_size(16)));
  constexpr std::size_t kBand = 8;
  for (std::size_t band = 0; band < kBlockSide; band += kBand) {
    for (std::size_t col = 0; col < kBlockSide; col += 2) {
      STEADY_UNROLL
      for (std::size_t offset = 0; offset < kBand; offset += 2) {
        const std::size_t row = band + offset;
        const DoublePair upper = load_as<DoublePair>(source + row * stride + col);
        const DoublePair lower = load_as<DoublePair>(source + (row + 1) * stride + col);
        store(destination + col * kBlockSide + row, DoublePair{upper[0], lower[0]});
        store(destination + (col + 1) * kBlockSide + row, DoublePair{upper[1], lower[1]});
      }
    }
  }
}

template <Fold kFold>
STEADY_INLINE Vec apply_fold(Vec result, Vec value) {
  if constexpr (kFold == Fold::kSum) {
    return result + value;
  } else if constexpr (kFold == Fold::kSquares) {
    return result + value * value;
  } else if constexpr (kFold == Fold::kMinimum) {
    return lane_min(result, value);
  } else {
    return lane_max(result, value);
  }
}

template <Fold kFold>
void fold_rows_by(const FoldBlock block) {
  constexpr std::size_t kVectors = 8;
  for (std::size_t col = 0; col < kBlockSide; col += kVectors * kLanes) {
    const std::uint8_t* row = block.rows;
    for (std::size_t run = 0; run < block.run_count; ++run) {
      double* const table = block.table + block.runs[run].group * kBlockSide + col;
      Vec results[kVectors];
      STEADY_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) results[v] = load(table + v * kLanes);
      for (const std::uint8_t* const end = row + block.runs[run].count; row < end;
           ++row) {
        const double* const values = block.values + *row * block.stride + col;
        STEADY_UNROLL
        for (std::size_t v = 0; v < kVectors; ++v) {
          results[v] = apply_fold<kFold>(results[v], load(values + v * kLanes));
        }
      }
      STEADY_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) store(table + v * kLanes, results[v]);
    }
  }
}

void fold_rows(Fold fold, const FoldBlock& block) {
  switch (fold) {
    case Fold::kSum:
      return fold_rows_by<Fold::kSum>(block);
    case Fold::kSquares:
      return fold_rows_by<Fold::kSquares>(block);
    case Fold::kMinimum:
      return fold_rows_by<Fold::kMinimum>(block);
    case Fold::kMaximum:
      return fold_rows_by<Fold::kMaximum>(block);
  }
}

void compute_capped_sums(const double* strip, const CappedRow* rows, std::size_t count,
                         double* sums) {
  constexpr std::size_t kVectors = 8;
  // Rows are taken this many at a time, so that each is read whole while it is cached.
  constexpr std::size_t kRun = 16;
  std::fill_n(sums, kBlockSide, 0);
  for (std::size_t first = 0; first < count; first += kRun) {
    const std::size_t last = std::min(count, first + kRun);
    for (std::size_t col = 0; col < kBlockSide; col += kVectors * kLanes) {
      Vec totals[kVectors];
      STEADY_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v)
        totals[v] = load(sums + col + v * kLanes);
      for (std::size_t index = first; index < last; ++index) {
        const double* const values = strip + rows[index].row * kBlockSide + col;
        const double* const prefetched =
            strip + rows[std::min(index + kRun, count - 1)].row * kBlockSide + col;
        const Vec cap = broadcast(rows[index].cap);
        const Vec base = broadcast(rows[index].base);
        STEADY_UNROLL
        for (std::size_t v = 0; v < kVectors; ++v) {
          if (v * kLanes % 8 == 0) __builtin_prefetch(prefetched + v * kLanes);
          totals[v] += lane_min(cap, load(values + v * kLanes)) - base;
        }
      }
      STEADY_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v)
        store(sums + col + v * kLanes, totals[v]);
    }
  }
}

void add_moments(const double* block, const TreeRow* rows, std::size_t count,
                 double origin, CopheneticMoments& moments) {
  constexpr std::size_t kVectors = 2;
  for (std::size_t col = 0; col < kBlockSide; col += kVectors * kLanes) {
    Vec distances[kVectors] = {};
    Vec squares[kVectors] = {};
    Vec products[kVectors] = {};
    for (std::size_t row = 0; row < count; ++row) {
      const TreeRow& path = rows[row];
      STEADY_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        const std::size_t index = col + v * kLanes;
        const Vec distance = load(block + row * kBlockSide + index) - origin;
        const Vec height = load(path.steps + index) > path.step
                               ? load(path.heights + index)
                               : broadcast(path.height);
        distances[v] += distance;
        squares[v] += distance * distance;
        products[v] += distance * height;
      }
    }
    STEADY_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t index = col + v * kLanes;
      store(moments.distances + index, load(moments.distances + index) + distances[v]);
      store(moments.squares + index, load(moments.squares + index) + squares[v]);
      store(moments.products + index, load(moments.products + index) + products[v]);
    }
  }
}
