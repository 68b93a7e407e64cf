// Small square matrices and their decompositions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

#include "mixture/columns.h"
#include "simd/square_kernels.h"
#include "support/buffer.h"

namespace steady::mixture {

// A vector that straddles two cache lines takes twice as long to load.
template <typename T>
struct CacheAlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{kCacheLine};

  CacheAlignedAllocator() = default;
  template <typename U>
  CacheAlignedAllocator(const CacheAlignedAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), kAlignment));
  }
  void deallocate(T* memory, std::size_t /*count*/) {
    ::operator delete(memory, kAlignment);
  }
  bool operator==(const CacheAlignedAllocator& /*other*/) const { return true; }
  bool operator!=(const CacheAlignedAllocator& /*other*/) const { return false; }
};

// Zero at first, and laid out as square_kernels.h asks.
class SquareMatrix {
 public:
  SquareMatrix() = default;
  explicit SquareMatrix(std::size_t size)
      : shape_{size, round_up(size, simd::kSquarePadding)},
        values_(shape_.stride * shape_.stride) {}
  static SquareMatrix make_identity(std::size_t size);

  std::size_t size() const { return shape_.size; }
  simd::SquareShape get_shape() const { return shape_; }
  double* get_row(std::size_t i) { return values_.data() + i * shape_.stride; }
  const double* get_row(std::size_t i) const {
    return values_.data() + i * shape_.stride;
  }
  double& operator()(std::size_t i, std::size_t j) { return get_row(i)[j]; }
  double operator()(std::size_t i, std::size_t j) const { return get_row(i)[j]; }

  void clear() { std::fill_n(values_.begin(), size() * shape_.stride, 0.0); }
  // Adds diag(factors) * other.
  void add_scaled_rows(const double* factors, const SquareMatrix& other);
  void add(double factor, const SquareMatrix& other);

 private:
  simd::SquareShape shape_{0, 0};
  std::vector<double, CacheAlignedAllocator<double>> values_;
};

// a b, and a' b.
void multiply(const SquareMatrix& a, const SquareMatrix& b, SquareMatrix& out);
void cross_multiply(const SquareMatrix& a, const SquareMatrix& b, SquareMatrix& out);

// The diagonal of a b'.
void compute_row_products(const SquareMatrix& a, const SquareMatrix& b, double* out);

// The inverse of the lower Cholesky factor of `a`. False if `a` is not positive definite.
bool invert_cholesky(const SquareMatrix& a, SquareMatrix& whitener);

// The decompositions that need room to work in.
class Decomposer {
 public:
  explicit Decomposer(std::size_t size);

  // The eigenvalues of a symmetric matrix in decreasing order, with the eigenvectors as
  // the rows of `axes`. It starts from the orthogonal matrix that `axes` holds, so a
  // matrix that has changed little takes a sweep or two. Unlike the QR algorithm,
  // Jacobi's finds small eigenvalues accurately when columns are on very different
  // scales.
  void compute_eigen(const SquareMatrix& a, SquareMatrix& axes, double* values);

  // Replaces `a` by the nearest orthogonal matrix, or returns false if there is no single
  // one. Rows of zeros are completed from the orthogonal `reference`, but a matrix of
  // zeros gives the identity, as it does in LAPACK.
  bool orthogonalise(SquareMatrix& a, const SquareMatrix& reference);

  // axes' diag(values) axes.
  void compose_matrix(const SquareMatrix& axes, const double* values, SquareMatrix& out);

 private:
  bool invert(const SquareMatrix& a);
  bool complete_rows(SquareMatrix& a, const SquareMatrix& reference, double length);
  double sum_squared_lengths() const;

  SquareMatrix first_;
  SquareMatrix second_;
  SquareMatrix third_;

  Values lengths_;
  std::vector<std::size_t> order_;
  std::vector<std::size_t> empty_rows_;
};

}  // namespace steady::mixture
