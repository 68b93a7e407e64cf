#include "linalg/symmetric_eigen.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "simd/eigen_kernels.h"
#include "simd/pair_kernels.h"
#include "support/parallel.h"

namespace steady {

SymmetricEigen::SymmetricEigen(Matrix lower, std::size_t size)
    : form_(std::move(lower), size),
      eigen_(form_.get_diagonal(), form_.get_subdiagonal()),
      order_(make_index_sequence(size)) {
  const std::vector<double>& values = eigen_.get_values();
  std::stable_sort(order_.begin(), order_.end(),
                   [&](std::size_t a, std::size_t b) { return values[a] > values[b]; });
}

std::vector<double> SymmetricEigen::get_values() const {
  std::vector<double> values(order_.size());
  for (std::size_t rank = 0; rank < values.size(); ++rank) {
    values[rank] = eigen_.get_values()[order_[rank]];
  }
  return values;
}

Matrix SymmetricEigen::compute_vectors(const Indices& ranks) const {
  constexpr std::size_t kMinParallelSize = 64;
  const std::size_t size = order_.size();
  const Indices indices = compose_indices(order_, ranks);
  Matrix vectors(size, indices.size());
  // A strip of adjacent indices can skip more rotations.
  Indices cols = make_index_sequence(indices.size());
  std::sort(cols.begin(), cols.end(),
            [&](std::size_t a, std::size_t b) { return indices[a] < indices[b]; });
  const auto write_strip = [&](std::size_t strip_index, std::size_t) {
    const std::size_t* const first = cols.data() + strip_index * simd::kStrip;
    const Indices strip_cols(
        first, first + std::min(simd::kStrip, cols.size() - strip_index * simd::kStrip));
    Buffer<double> strip(size * simd::kStrip);
    eigen_.write_vectors(compose_indices(indices, strip_cols), strip.data());
    form_.apply_reflections(strip.data());
    for (std::size_t i = 0; i < strip_cols.size(); ++i) {
      for (std::size_t row = 0; row < size; ++row) {
        vectors(row, strip_cols[i]) = strip[row * simd::kStrip + i];
      }
    }
  };
  const std::size_t strip_count = divide_up(indices.size(), simd::kStrip);
  if (size >= kMinParallelSize) {
    parallel_for(strip_count, write_strip);
  } else {
    for (std::size_t index = 0; index < strip_count; ++index) write_strip(index, 0);
  }
  return vectors;
}

double get_dominant_sign(const double* vector, std::size_t length) {
  constexpr double kTieTolerance = 1e-8;
  const simd::ValueRange range = simd::compute_value_range(vector, length);
  const double threshold = std::max(-range.minimum, range.maximum) * (1 - kTieTolerance);
  const double* const dominant =
      std::find_if(vector, vector + length - 1,
                   [threshold](double x) { return std::abs(x) >= threshold; });
  return *dominant < 0 ? -1 : 1;
}

}  // namespace steady
