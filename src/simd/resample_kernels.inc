using CodeVec = std::uint8_t __attribute__((vector_size(STEADY_VECTOR_BYTES)));

// The maximum of a byte counter before it must be flushed.
constexpr std::size_t kMaxLayersPerBatch = 255;

// The layers in which a point has a code. The others can match nothing, and are skipped.
struct CodedLayers {
  const std::uint8_t* starts[kMaxLayersPerBatch];
  std::size_t count;
};

template <std::size_t kVectors>
STEADY_INLINE void add_matches(const CodedLayers& coded, std::size_t point,
                               std::size_t first, std::uint32_t* __restrict matches) {
  CodeVec counts[kVectors] = {};
  for (std::size_t layer = 0; layer < coded.count; ++layer) {
    const std::uint8_t* const codes = coded.starts[layer];
    const CodeVec own = codes[point] - CodeVec{};
    STEADY_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      const CodeVec others = load_as<CodeVec>(codes + first + v * sizeof(CodeVec));
      counts[v] -= reinterpret_cast<CodeVec>(others == own);
    }
  }
  std::uint8_t bytes[sizeof(counts)];
  STEADY_UNROLL
  for (std::size_t v = 0; v < kVectors; ++v)
    store(bytes + v * sizeof(CodeVec), counts[v]);
  for (std::size_t j = 0; j < sizeof(bytes); ++j) matches[j] += bytes[j];
}

void count_matches(const CodeLayers& layers, std::size_t point, std::size_t first,
                   std::size_t count, std::uint32_t* matches) {
  constexpr std::size_t kStep = 64;
  constexpr std::size_t kStepVectors = kStep / sizeof(CodeVec);
  // As many steps as the registers can count for at once.
  constexpr std::size_t kStepsPerPass = kStepVectors > 2 ? 2 : 4;
  std::memset(matches, 0, kMatchWidth * sizeof(*matches));
  for (std::size_t layer = 0; layer < layers.layers;) {
    CodedLayers coded;
    std::size_t found = 0;
    const std::size_t last = std::min(layers.layers, layer + kMaxLayersPerBatch);
    for (; layer < last; ++layer) {
      const std::uint8_t* const codes = layers.codes + layer * layers.stride;
      coded.starts[found] = codes;
      found += codes[point] != kNoCode ? 1 : 0;
    }
    coded.count = found;
    std::size_t j = 0;
    for (; j + (kStepsPerPass - 1) * kStep < count; j += kStepsPerPass * kStep) {
      add_matches<kStepsPerPass * kStepVectors>(coded, point, first + j, matches + j);
    }
    for (; j < count; j += kStep) {
      add_matches<kStepVectors>(coded, point, first + j, matches + j);
    }
  }
}

STEADY_INLINE Vec load_counts(const std::uint32_t* counts) {
  using Counts = std::int32_t __attribute__((vector_size(STEADY_VECTOR_BYTES / 2)));
  return __builtin_convertvector(load_as<Counts>(counts), Vec);
}

void compute_ratios(const std::uint32_t* numerators, const std::uint32_t* denominators,
                    bool as_distance, double* result) {
  const Vec min_denominator = broadcast(as_distance ? 1.0 : 0.0);
  for (std::size_t j = 0; j < kMatchWidth; j += kLanes) {
    const Vec ratio = load_counts(numerators + j) /
                      lane_max(load_counts(denominators + j), min_denominator);
    store(result + j, as_distance ? 1 - ratio : ratio);
  }
}

void add_where_labels_match(const double* values, MatrixView labels, std::size_t point,
                            Range others, double* sums) {
  constexpr std::size_t kChains = 4;
  const std::size_t count = others.end - others.begin;
  for (std::size_t col = 0; col < labels.col_count; ++col) {
    const double own = labels.data[col * labels.row_count + point];
    const double* const other_labels =
        labels.data + col * labels.row_count + others.begin;
    Vec chains[kChains] = {};
    std::size_t j = 0;
    for (; j + kChains * kLanes <= count; j += kChains * kLanes) {
      STEADY_UNROLL
      for (std::size_t chain = 0; chain < kChains; ++chain) {
        const std::size_t offset = j + chain * kLanes;
        chains[chain] +=
            load(other_labels + offset) == own ? load(values + offset) : Vec{};
      }
    }
    for (; j + kLanes <= count; j += kLanes) {
      chains[0] += load(other_labels + j) == own ? load(values + j) : Vec{};
    }
    double sum = sum_lanes((chains[0] + chains[1]) + (chains[2] + chains[3]));
    for (; j < count; ++j) sum += other_labels[j] == own ? values[j] : 0;
    sums[col * labels.row_count + point] += sum;
  }
}
