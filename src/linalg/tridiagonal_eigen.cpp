#include "linalg/tridiagonal_eigen.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/constants.h"
#include "support/error.h"
#include "support/job.h"

namespace steady {

TridiagonalEigen::TridiagonalEigen(std::vector<double> diagonal,
                                   std::vector<double> subdiagonal)
    : values_(std::move(diagonal)), subdiagonal_(std::move(subdiagonal)) {
  constexpr std::size_t kMaxSweepsPerValue = 30;
  constexpr std::size_t kSweepsPerCheck = 64;
  // The matrix has a norm of at least about 1.
  constexpr double kNegligible = kEpsilon / 2;
  const std::size_t size = values_.size();
  const auto splits_after = [this](std::size_t row) {
    const double neighbours = std::abs(values_[row]) + std::abs(values_[row + 1]);
    return std::abs(subdiagonal_[row]) <= kNegligible * std::max(neighbours, 1.0);
  };
  for (std::size_t first = 0; first < size;) {
    std::size_t last = first;
    while (last + 1 < size && !splits_after(last)) ++last;
    subdiagonal_[last] = 0;
    if (last == first) {
      ++first;
      continue;
    }
    if (sweeps_.size() > kMaxSweepsPerValue * size) {
      throw Error("convergence", "The QL eigenvalue iteration did not converge.");
    }
    if (sweeps_.size() % kSweepsPerCheck == 0) check_interrupt();
    run_sweep(first, last);
  }
}

// Factors T - shift = QL from the bottom up, and forms LQ + shift one row behind.
void TridiagonalEigen::run_sweep(std::size_t first, std::size_t last) {
  double* const diagonal = values_.data();
  double* const off_diagonal = subdiagonal_.data();
  const double slope =
      (diagonal[first + 1] - diagonal[first]) / (2 * off_diagonal[first]);
  const double shift =
      diagonal[first] -
      off_diagonal[first] / (slope + std::copysign(std::sqrt(slope * slope + 1), slope));

  simd::Rotation* const rotations = allocate_rotations(last - first);
  sweeps_.push_back({first, last - first, rotations});
  double pivot = diagonal[last] - shift;
  double cosine = 1;
  double sine = 0;
  for (std::size_t row = last; row-- > first;) {
    const double entry = diagonal[row] - shift;
    const double coupling = off_diagonal[row];
    const double rotated_coupling = cosine * coupling;
    const double rotated_pivot = cosine * pivot;
    const double squared = pivot * pivot + coupling * coupling;
    const double length = std::sqrt(squared);
    // The rows form a dependency chain, so this division is made independent of the root.
    const double inverse_squared = 1 / squared;
    off_diagonal[row + 1] = sine * length;
    cosine = pivot * inverse_squared * length;
    sine = coupling * inverse_squared * length;
    pivot = (pivot * entry - coupling * rotated_coupling) * inverse_squared * length;
    diagonal[row + 1] =
        rotated_pivot + sine * (cosine * rotated_coupling + sine * entry) + shift;
    rotations[row - first] = {cosine, sine};
  }
  off_diagonal[first] = sine * pivot;
  diagonal[first] = cosine * pivot + shift;
}

// There are about as many rotations in all as the matrix has entries.
simd::Rotation* TridiagonalEigen::allocate_rotations(std::size_t count) {
  if (storage_.empty() || stored_ + count > storage_.back().size()) {
    storage_.emplace_back(values_.size() * (values_.size() / 2 + 1));
    stored_ = 0;
  }
  stored_ += count;
  return storage_.back().data() + stored_ - count;
}

void TridiagonalEigen::write_vectors(const Indices& indices, double* strip) const {
  // Entries that grew out of exact zeros would pass through the subnormal numbers, on
  // which some processors are a hundred times slower.
  constexpr double kAlmostZero = 1e-100;
  const std::size_t cells = values_.size() * simd::kStrip;
  std::fill_n(strip, cells, kAlmostZero);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    strip[indices[i] * simd::kStrip + i] = 1;
  }
  // A sweep that starts below every one of these rows meets only zeros.
  const std::size_t max_row = *std::max_element(indices.begin(), indices.end());
  for (auto sweep = sweeps_.rbegin(); sweep != sweeps_.rend(); ++sweep) {
    if (sweep->first > max_row) continue;
    simd::rotate_strip(sweep->rotations, sweep->count,
                       strip + sweep->first * simd::kStrip);
  }
  std::replace_if(
      strip, strip + cells,
      [](double value) { return std::abs(value) < 1e10 * kAlmostZero; }, 0.0);
}

}  // namespace steady
