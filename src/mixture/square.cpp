// Eigen does the Cholesky factors. The rest is called too often on matrices too small for
// it, the more so as it is fixed to the baseline instruction set. At 7 by 7 on AVX2,
// Eigen takes 9.5 microseconds for a polar factor (by JacobiSVD) against 0.7 here, and
// 0.22 for a product against 0.04; these two are a quarter of a default fit. Its
// eigensolver takes 3 against under 2, and lacks the relative accuracy that mclust has on
// unscaled columns.
#include "mixture/square.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>

#include "support/constants.h"
#include "support/job.h"

namespace steady::mixture {

SquareMatrix SquareMatrix::make_identity(std::size_t size) {
  SquareMatrix result(size);
  for (std::size_t i = 0; i < size; ++i) result(i, i) = 1;
  return result;
}

void SquareMatrix::add_scaled_rows(const double* factors, const SquareMatrix& other) {
  simd::square_kernels().add_scaled_rows(shape_, factors, 1, other.get_row(0),
                                         get_row(0));
}

void SquareMatrix::add(double factor, const SquareMatrix& other) {
  simd::square_kernels().add_scaled_rows(shape_, &factor, 0, other.get_row(0),
                                         get_row(0));
}

void multiply(const SquareMatrix& a, const SquareMatrix& b, SquareMatrix& out) {
  simd::square_kernels().multiply(a.get_shape(), a.get_row(0), false, b.get_row(0),
                                  out.get_row(0));
}

void cross_multiply(const SquareMatrix& a, const SquareMatrix& b, SquareMatrix& out) {
  simd::square_kernels().multiply(a.get_shape(), a.get_row(0), true, b.get_row(0),
                                  out.get_row(0));
}

void compute_row_products(const SquareMatrix& a, const SquareMatrix& b, double* out) {
  simd::square_kernels().row_products(a.get_shape(), a.get_row(0), b.get_row(0), out);
}

// Eigen reads a SquareMatrix by columns, and so sees its transpose.
bool invert_cholesky(const SquareMatrix& a, SquareMatrix& whitener) {
  using Stride = Eigen::OuterStride<>;
  const auto size = static_cast<Eigen::Index>(a.size());
  const Stride stride(static_cast<Eigen::Index>(a.get_shape().stride));
  const Eigen::LLT<Eigen::MatrixXd> factor(
      Eigen::Map<const Eigen::MatrixXd, 0, Stride>(a.get_row(0), size, size, stride));
  if (factor.info() != Eigen::Success || !factor.matrixLLT().diagonal().allFinite())
    return false;
  Eigen::Map<Eigen::MatrixXd, 0, Stride> inverse(whitener.get_row(0), size, size, stride);
  inverse.setIdentity();
  factor.matrixU().solveInPlace(inverse);
  return true;
}

Decomposer::Decomposer(std::size_t size)
    : first_(size),
      second_(size),
      third_(size),

      lengths_(size),
      order_(size) {}

void Decomposer::compute_eigen(const SquareMatrix& a, SquareMatrix& axes,
                               double* values) {
  // A sweep squares the correlations, which leaves them near rounding after this.
  constexpr double kTolerance = 1e-12;
  constexpr int kMaxSweeps = 50;
  constexpr std::size_t kInterruptCheckSize = 64;
  const std::size_t size = a.size();
  double scale = 1e-300;
  for (std::size_t i = 0; i < size; ++i) scale = std::max(scale, a(i, i));
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) first_(j, i) = axes(i, j) * (1 / scale);
  }
  multiply(a, first_, second_);
  multiply(axes, second_, first_);

  third_ = axes;
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    if (size > kInterruptCheckSize) check_interrupt();
    const double largest = simd::square_kernels().jacobi_sweep(
        a.get_shape(), first_.get_row(0), third_.get_row(0));
    if (largest < kTolerance) break;
  }

  std::iota(order_.begin(), order_.end(), 0);
  std::sort(order_.begin(), order_.end(), [this](std::size_t i, std::size_t j) {
    return first_(i, i) > first_(j, j) || (first_(i, i) == first_(j, j) && i < j);
  });
  for (std::size_t i = 0; i < size; ++i) {
    values[i] = std::max(0.0, first_(order_[i], order_[i]) * scale);
    std::copy_n(third_.get_row(order_[i]), size, axes.get_row(i));
  }
}

// Leaves the transposed inverse in second_, and its rows' squared lengths in lengths_.
bool Decomposer::invert(const SquareMatrix& a) {
  first_ = a;
  if (!simd::square_kernels().invert_transposed(a.get_shape(), first_.get_row(0),
                                                order_.data(), second_.get_row(0))) {
    return false;
  }
  compute_row_products(second_, second_, lengths_.data());
  return true;
}

// Whatever stands in the row, that row of the transposed inverse is orthogonal to the
// rest.
bool Decomposer::complete_rows(SquareMatrix& a, const SquareMatrix& reference,
                               double length) {
  empty_rows_.clear();
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (lengths_[i] > 0) continue;
    empty_rows_.push_back(i);
    std::copy_n(reference.get_row(i), a.size(), a.get_row(i));
  }
  if (empty_rows_.empty()) return true;
  if (!invert(a)) return false;
  for (const std::size_t i : empty_rows_) {
    const double factor = length / std::sqrt(lengths_[i]);
    for (std::size_t j = 0; j < a.size(); ++j) a(i, j) = factor * second_(i, j);
  }
  return true;
}

// A scaled Newton step (Higham 1986) takes the square root of the condition number, where
// one of the kernel's cheaper steps divides it by 2.6.
bool Decomposer::orthogonalise(SquareMatrix& a, const SquareMatrix& reference) {
  constexpr double kMinNewtonCondition = 20;
  compute_row_products(a, a, lengths_.data());
  double minimum = kInfinity;
  double squares = 0;
  for (const double length : lengths_) {
    if (length > 0) minimum = std::min(minimum, length);
    squares += length;
  }
  if (squares == 0) {
    a = SquareMatrix::make_identity(a.size());
    return true;
  }
  if (!complete_rows(a, reference, std::sqrt(minimum))) return false;

  const double limit =
      kMinNewtonCondition * kMinNewtonCondition * static_cast<double>(a.size());
  double min_length = 0.8 * std::sqrt(minimum);
  while (squares > limit * min_length * min_length) {
    if (!invert(a)) return false;
    const double balance = std::sqrt(std::sqrt(sum_squared_lengths() / squares));
    first_.clear();
    first_.add(balance / 2, a);
    first_.add(0.5 / balance, second_);
    std::swap(a, first_);
    compute_row_products(a, a, lengths_.data());
    squares = sum_squared_lengths();
    min_length = 1;
    if (!std::isfinite(squares)) return false;
  }
  return simd::square_kernels().orthogonalise(a.get_shape(), a.get_row(0), min_length,
                                              first_.get_row(0), second_.get_row(0));
}

double Decomposer::sum_squared_lengths() const {
  return std::accumulate(lengths_.begin(), lengths_.end(), 0.0);
}

void Decomposer::compose_matrix(const SquareMatrix& axes, const double* values,
                                SquareMatrix& out) {
  second_.clear();
  second_.add_scaled_rows(values, axes);
  cross_multiply(axes, second_, out);
}

}  // namespace steady::mixture
