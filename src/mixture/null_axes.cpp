// Under EEV and VEV a component takes its shape from all components and its axes from its
// own scatter. If that scatter is zero in two or more directions, the data does not
// determine those axes, and rounding would.

#include "mixture/maximisation.h"

namespace steady::mixture {

namespace {

// Rotates the `rows` of `axes` among themselves, to the principal axes of `scatter`.
void align_axes(const SquareMatrix& scatter, const Indices& rows, SquareMatrix& axes) {
  const std::size_t p = axes.size();
  SquareMatrix product(p);
  multiply(axes, scatter, product);
  SquareMatrix restricted(rows.size());
  for (std::size_t a = 0; a < rows.size(); ++a) {
    for (std::size_t b = 0; b < rows.size(); ++b) {
      for (std::size_t j = 0; j < p; ++j) {
        restricted(a, b) += product(rows[a], j) * axes(rows[b], j);
      }
    }
  }
  SquareMatrix rotation = SquareMatrix::make_identity(rows.size());
  Values eigenvalues(rows.size());
  Decomposer(rows.size()).compute_eigen(restricted, rotation, eigenvalues.data());
  const SquareMatrix original = axes;
  for (std::size_t a = 0; a < rows.size(); ++a) {
    for (std::size_t j = 0; j < p; ++j) {
      double& entry = axes(rows[a], j) = 0;
      for (std::size_t b = 0; b < rows.size(); ++b) {
        entry += rotation(a, b) * original(rows[b], j);
      }
    }
  }
}

}  // namespace

// A component that is merely too small takes those axes from the pooled scatter. Returns
// false for one that has enough rows, which then lie in a subspace: it is singular.
bool Maximisation::resolve_null_axes(const Moments& moments) {
  constexpr double kNullRatio = 1e-13;
  SquareMatrix& pooled = work_;
  pooled.clear();
  for (const SquareMatrix& scatter : moments.scatters) pooled.add(1, scatter);
  Indices null_axes;
  for (std::size_t k = 0; k < component_count_; ++k) {
    SquareMatrix& axes = parameters_.axes[k];
    const double* const spectrum = &spectra_[k * col_count_];
    null_axes.clear();
    for (std::size_t a = 0; a < col_count_; ++a) {
      double scale = 0;
      for (std::size_t j = 0; j < col_count_; ++j) {
        scale += axes(a, j) * axes(a, j) * pooled(j, j);
      }
      if (spectrum[a] <= kNullRatio * scale) null_axes.push_back(a);
    }
    if (null_axes.size() < 2) continue;
    if (moments.counts[k] > static_cast<double>(col_count_) + 0.5) return false;
    if (null_axes.size() < col_count_) {
      align_axes(pooled, null_axes, axes);
    } else {
      axes = SquareMatrix::make_identity(col_count_);  // as in mclust
    }
  }
  return true;
}

}  // namespace steady::mixture
