#pragma once

#include <cstddef>
#include <vector>

#include "kmeans/options.h"
#include "support/buffer.h"
#include "support/matrix.h"

namespace steady::kmeans {

// The dot products of the centred rows of `x`, which is borrowed.
class GramMatrix {
 public:
  explicit GramMatrix(MatrixView x);
  // The submatrix of `source` for `rows`, which may repeat.
  GramMatrix(const GramMatrix& source, const Indices& rows);

  // True if `start_count` starts on data of this shape, in total, repay the matrix.
  static bool is_profitable(std::size_t row_count, std::size_t col_count,
                            const KmeansOptions& options, std::size_t start_count);

  std::size_t size() const { return diagonal_.size(); }
  std::size_t get_feature_count() const { return x_.col_count; }
  // Rows are padded with zeros to this length.
  std::size_t get_stride() const { return stride_; }
  const double* get_row(std::size_t row) const { return values_.data() + row * stride_; }
  double get_squared_norm(std::size_t row) const { return diagonal_[row]; }

  // A bound on the difference between a squared distance from this matrix and the one
  // that stats::kmeans() computes.
  double get_distance_error() const;
  // The squared distance of two rows in the arithmetic of stats::kmeans().
  double compute_exact_distance(std::size_t a, std::size_t b) const;

  // Upper bounds on the norm of a row, after and before centring.
  double get_radius() const { return radius_; }
  double get_uncentred_radius() const { return uncentred_radius_; }

 private:
  GramMatrix(MatrixView x, Indices rows);

  MatrixView x_;
  Indices rows_;  // of x_
  std::size_t stride_;
  Buffer<double> values_;
  std::vector<double> diagonal_;
  double radius_ = 0;
  double uncentred_radius_ = 0;
};

}  // namespace steady::kmeans
