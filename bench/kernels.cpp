// Times each hot kernel on one core, on data that stays in the cache, and prints a line
// for each: its name, and the fraction of its time that its arithmetic alone would take
// at the processor's peak. kernels.R builds and runs it.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <random>
#include <vector>

#include "simd/dot_kernels.h"
#include "simd/eigen_kernels.h"
#include "simd/fold_kernels.h"
#include "simd/linkage_kernels.h"
#include "simd/mixture_kernels.h"
#include "simd/nearest_kernels.h"
#include "simd/neighbour_kernels.h"
#include "simd/pair_kernels.h"
#include "simd/product_kernels.h"
#include "simd/resample_kernels.h"
#include "support/buffer.h"

#define STEADY_KERNELS "peak_kernel.inc"
#include "simd/each_level.h"

namespace steady::simd {
namespace {

constexpr std::size_t kFeatures = 48;

template <typename T = double>
Buffer<T> make_random_buffer(std::size_t count, double low = 0, double high = 1) {
  static std::mt19937 generator(1);
  std::uniform_real_distribution<double> uniform(low, high);
  Buffer<T> values(count);
  for (T& value : values) value = static_cast<T>(uniform(generator));
  return values;
}

// Calls per second, as the maximum over several attempts.
double measure_call_rate(const std::function<void()>& call) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kBatch = 50;
  double best = 0;
  for (int attempt = 0; attempt < 10; ++attempt) {
    const Clock::time_point start = Clock::now();
    std::chrono::duration<double> elapsed{};
    std::size_t calls = 0;
    for (; elapsed.count() < 0.02; calls += kBatch, elapsed = Clock::now() - start) {
      for (std::size_t i = 0; i < kBatch; ++i) call();
    }
    best = std::max(best, static_cast<double>(calls) / elapsed.count());
  }
  return best;
}

// Result bytes per second.
double measure_peak_rate(double (*arithmetic)()) {
  return arithmetic() * measure_call_rate([arithmetic] { arithmetic(); });
}

// Some processors have adders apart from their multipliers, so there are two peaks.
const double kMultiplyPeak =
    measure_peak_rate(STEADY_DISPATCH(run_peak_arithmetic<12, 0>));
const double kMixedPeak = std::max(
    kMultiplyPeak, measure_peak_rate(STEADY_DISPATCH(run_peak_arithmetic<7, 7>)));

// The operations per term. Comparisons and absolute values count as additions.
struct OperationCounts {
  std::size_t terms;
  double multiply_adds;
  double multiplications;
  double additions;
};

template <typename T = double>
void report_efficiency(const char* name, OperationCounts work,
                       const std::function<void()>& call) {
  const double products = work.multiply_adds + work.multiplications;
  const double unfused = get_level() == Level::kBaseline ? work.multiply_adds : 0;
  const double min_seconds = static_cast<double>(work.terms * sizeof(T)) *
                             std::max(products / kMultiplyPeak,
                                      (products + unfused + work.additions) / kMixedPeak);
  std::printf("%s\t%.3f\n", name, min_seconds * measure_call_rate(call));
}

void time_distances() {
  constexpr std::size_t kRows = 64;
  constexpr std::size_t kCols = 256;
  constexpr std::size_t kTerms = kRows * kCols * kFeatures;
  const Buffer<double> rows = make_random_buffer(kRows * kFeatures);
  const Buffer<double> cols = make_random_buffer(kCols * kFeatures);
  const Buffer<double> half_norms = make_random_buffer(kCols, kFeatures, 2 * kFeatures);
  Buffer<double> sums(kRows * (kCols + 8));
  const PairBlock block{rows.data(), cols.data(), kRows,       kCols,   kFeatures,
                        false,       2,           sums.data(), nullptr, kCols + 8};
  report_efficiency("exact Euclidean distances", {kTerms, 0, 1, 2},
                    [&] { compute_pair_sums(PairSum::kRootOfSquares, block); });
  report_efficiency("Manhattan distances", {kTerms, 0, 0, 3},
                    [&] { compute_pair_sums(PairSum::kAbsolute, block); });
  report_efficiency(
      "distances from dot products (silhouette, gap)", {kTerms, 1, 0, 0}, [&] {
        compute_dot_distances(
            block, {rows.data(), cols.data(), half_norms.data(), half_norms.data(), 0});
      });

  const Buffer<double> radii = make_random_buffer(kMaxBlock, 0, 0.001);
  const Buffer<double> offsets = make_random_buffer(kMaxBlock, 1e3, 2e3);
  const Buffer<float> sketch = make_random_buffer<float>(kMaxBlock * (kFeatures + 1));
  Matches matches;
  report_efficiency("neighbours, 4 columns", {kMaxBlock * (kMaxBlock / 2) * 4, 0, 1, 2},
                    [&] {
                      match_directly({rows.data(), 4, radii.data(), ~BitMask{0}},
                                     cols.data(), ~BitMask{0}, matches);
                    });
  report_efficiency<float>(
      "neighbour filter", {kMaxBlock * kMaxBlock * kFeatures, 1, 0, 0}, [&] {
        match_filtered({rows.data(), kFeatures, radii.data(), ~BitMask{0}},
                       {sketch.data(), offsets.data(), sketch.data(), 1}, cols.data(),
                       ~BitMask{0}, matches);
      });
}

void time_partitions() {
  constexpr std::size_t kCentres = 10;
  const Buffer<float> centres = make_random_buffer<float>(kCentres * kFeatures);
  const Buffer<float> weights = make_random_buffer<float>(16, 1, 1.01);
  const Buffer<float> tile = make_random_buffer<float>(kTile * kFeatures);
  const Buffer<std::int32_t> own = make_random_buffer<std::int32_t>(kTile, 0, kCentres);
  const RoundedCentres view{centres.data(), kCentres,       kFeatures, kFeatures,
                            weights.data(), weights.data(), 0};
  TileRanking ranking;
  report_efficiency<float>("k-means, ranking the centres",
                           {kTile * kCentres * kFeatures, 1, 0, 1},
                           [&] { rank_tile(view, tile.data(), own.data(), 0, ranking); });

  constexpr std::size_t kRows = 256;
  const Buffer<double> strip = make_random_buffer(kRows * kBlockSide);
  std::vector<CappedRow> capped(kRows);
  for (std::size_t row = 0; row < kRows; ++row) capped[row] = {row, 0.5, 0.1};
  Buffer<double> sums(kBlockSide);
  report_efficiency("PAM, cost of swaps", {kRows * kBlockSide, 0, 0, 3}, [&] {
    compute_capped_sums(strip.data(), capped.data(), kRows, sums.data());
  });

  constexpr std::size_t kSlots = 1024;
  Buffer<double> matrix = make_random_buffer(2 * kSlots);
  const Buffer<double> sizes = make_random_buffer(kSlots, 1, 5);
  double* const rows[] = {matrix.data(), matrix.data() + kSlots};
  report_efficiency(
      "trees, average linkage along a row (divides)", {kSlots, 0, 3, 1}, [&] {
        update_row({Recurrence::kAverage, rows, kSlots, sizes.data(), nullptr, 0, 1});
      });

  constexpr std::size_t kLayers = 80;
  const Buffer<std::uint8_t> codes =
      make_random_buffer<std::uint8_t>(kLayers * 2 * kMatchWidth, 1, 6);
  Buffer<std::uint32_t> counts(kMatchWidth);
  report_efficiency<std::uint8_t>(
      "consensus, matching labels", {kLayers * kMatchWidth, 0, 0, 2}, [&] {
        count_matches({codes.data(), kLayers, 2 * kMatchWidth}, 0, 0, kMatchWidth,
                      counts.data());
      });
}

void time_mixtures() {
  constexpr std::size_t kColumns = 10;
  constexpr std::size_t kTriangle = kColumns * (kColumns + 1) / 2;
  const MixtureKernels& kernels = mixture_kernels();
  const Buffer<double> values = make_random_buffer(kBlockRows * kColumns);
  const Buffer<double> matrix = make_random_buffer(kColumns * kColumns);
  const RowBlock x{values.data(), kBlockRows, kColumns};
  const Affine map{matrix.data(), kColumns, matrix.data()};
  Buffer<double> out = make_random_buffer(kBlockRows * kColumns);
  Buffer<double> lanes = make_random_buffer((1 + kColumns + kTriangle) * kWidestLanes);
  report_efficiency("mixtures, diagonal densities", {kBlockRows * kColumns, 2, 0, 0},
                    [&] { kernels.diagonal_scores(x, map, 0, out.data()); });
  report_efficiency("mixtures, full densities", {kBlockRows, kTriangle + kColumns, 0, 0},
                    [&] { kernels.triangular_scores(x, map, 0, out.data()); });
  report_efficiency(
      "mixtures, scatter matrices", {kBlockRows, kTriangle, kColumns, 2 * kColumns}, [&] {
        kernels.add_moments(x, values.data(), {matrix.data(), true, lanes.data()},
                            out.data());
      });
}

void time_components() {
  constexpr std::size_t kVectorCount = 4 * kProductWidths;
  constexpr std::size_t kSteps = 128;
  const Buffer<double> panels = make_random_buffer(kVectorCount * kSteps);
  Buffer<double> sums(kVectorCount * kVectorCount);
  report_efficiency(
      "PCA, matrix products", {kVectorCount * kVectorCount * kSteps, 1, 0, 0}, [&] {
        multiply_panels({panels.data(), panels.data(), kVectorCount, kVectorCount, kSteps,
                         false, false, sums.data(), kVectorCount});
      });

  constexpr std::size_t kSize = 200;
  Buffer<double> matrix = make_random_buffer(kSize * kSize);
  const Buffer<double> perturbation = make_random_buffer(kSize, 0, 1e-3);
  Buffer<double> y = make_random_buffer(kSize);
  report_efficiency(
      "PCA, reduction to tridiagonal form", {kSize * kSize / 2, 4, 0, 0}, [&] {
        reduce_blocks({matrix.data(), kSize, perturbation.data(), perturbation.data(),
                       perturbation.data(), y.data(), false},
                      0, kEigenBlock);
      });
  const std::vector<Rotation> rotations(kSize - 1, {0.6, 0.8});
  report_efficiency(
      "PCA, rotating eigenvectors", {rotations.size() * kStrip, 2, 2, 0},
      [&] { rotate_strip(rotations.data(), rotations.size(), matrix.data()); });
  report_efficiency("PCA, reflecting eigenvectors", {kSize * kStrip, 2, 0, 0}, [&] {
    reflect_strip(perturbation.data(), perturbation.data(), 1, kSize, y.data(),
                  matrix.data());
  });
}

}  // namespace
}  // namespace steady::simd

int main() {
  using namespace steady::simd;
  time_distances();
  time_partitions();
  time_mixtures();
  time_components();
  std::printf("peak\t%g\n", kMixedPeak / sizeof(double));
}
