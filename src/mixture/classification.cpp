#include "mixture/classification.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "mixture/density.h"
#include "mixture/expectation.h"
#include "support/parallel.h"

namespace steady::mixture {

using simd::kBlockRows;

namespace {

simd::Certainty compute_weighted_certainty(simd::RowBlock memberships,
                                           const double* largest, const double* weights) {
  simd::Certainty certainty{0, 0};
  for (std::size_t i = 0; i < memberships.rows; ++i) {
    certainty.log_largest += weights[i] * std::log(largest[i]);
    for (std::size_t k = 0; k < memberships.columns; ++k) {
      const double z = memberships.values[k * kBlockRows + i];
      if (z > 0) certainty.entropy -= weights[i] * z * std::log(z);
    }
  }
  return certainty;
}

void classify_blocks(const Data& data, const Density& density, Range blocks,
                     const RowResults& results, Classification& sums) {
  const simd::MixtureKernels& kernels = simd::mixture_kernels();
  const std::size_t component_count = sums.sizes.size();
  Density::Scratch scratch(data, component_count);
  Buffer<double> z(component_count * kBlockRows);
  std::array<double, kBlockRows> mask{}, log_densities{}, largest{}, classes{};
  for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
    check_interrupt();
    const std::size_t row_count = data.get_block(block).rows;
    const std::size_t first = block * kBlockRows;
    const double* const weights = data.get_weights(block);
    std::fill(std::fill_n(mask.begin(), row_count, 1.0), mask.end(), 0.0);
    density.score_block(block, scratch, z.data());
    kernels.softmax(z.data(), row_count, component_count, mask.data(),
                    results.log_densities != nullptr ? log_densities.data() : nullptr);
    const simd::RowBlock memberships{z.data(), row_count, component_count};
    simd::Certainty certainty =
        kernels.certainty(memberships, largest.data(), classes.data());
    if (data.is_weighted()) {
      certainty = compute_weighted_certainty(memberships, largest.data(), weights);
    }
    sums.entropy += certainty.entropy;
    sums.log_largest += certainty.log_largest;
    for (std::size_t i = 0; i < row_count; ++i) {
      const auto label = static_cast<std::size_t>(static_cast<int>(classes[i]));
      sums.sizes[label] += weights[i];
      sums.largest_sums[label] += weights[i] * largest[i];
      if (results.labels != nullptr) results.labels[first + i] = label;
    }
    if (results.largest != nullptr) {
      std::copy_n(largest.begin(), row_count, results.largest + first);
    }
    if (results.log_densities != nullptr) {
      std::copy_n(log_densities.begin(), row_count, results.log_densities + first);
    }
    for (std::size_t k = 0; k < component_count && results.z != nullptr; ++k) {
      std::copy_n(&z[k * kBlockRows], row_count,
                  results.z + k * data.get_row_count() + first);
    }
  }
}

}  // namespace

Classification classify_rows(const Data& data, const Parameters& parameters,
                             const RowResults& results) {
  const std::size_t component_count = parameters.get_component_count();
  Density density;
  density.set_parameters(parameters, data);
  const std::size_t grain = get_blocks_per_chunk(data);
  Classification total{0, 0, Values(component_count), Values(component_count)};
  std::vector<Classification> chunks(divide_up(data.get_block_count(), grain), total);
  parallel_ranges(data.get_block_count(), grain, [&](Range blocks, std::size_t) {
    classify_blocks(data, density, blocks, results, chunks[blocks.begin / grain]);
  });
  for (const Classification& chunk : chunks) {
    total.entropy += chunk.entropy;
    total.log_largest += chunk.log_largest;
    for (std::size_t k = 0; k < component_count; ++k) {
      total.sizes[k] += chunk.sizes[k];
      total.largest_sums[k] += chunk.largest_sums[k];
    }
  }
  return total;
}

}  // namespace steady::mixture
