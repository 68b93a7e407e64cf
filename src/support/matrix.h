#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "support/buffer.h"

namespace steady {

using Indices = std::vector<std::size_t>;

// The half-open interval [begin, end).
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
};

// Borrowed values in R's column-major order: rows are observations.
struct MatrixView {
  const double* data = nullptr;
  std::size_t row_count = 0;
  std::size_t col_count = 0;

  const double* get_column(std::size_t col) const { return data + col * row_count; }
  double operator()(std::size_t row, std::size_t col) const {
    return get_column(col)[row];
  }
};

// Owned column-major values, uninitialised on construction.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t row_count, std::size_t col_count)
      : values_(row_count * col_count), row_count_(row_count), col_count_(col_count) {}

  std::size_t get_row_count() const { return row_count_; }
  std::size_t get_col_count() const { return col_count_; }
  MatrixView get_view() const { return {values_.data(), row_count_, col_count_}; }
  double* get_column(std::size_t col) { return values_.data() + col * row_count_; }
  double& operator()(std::size_t row, std::size_t col) { return get_column(col)[row]; }

 private:
  Buffer<double> values_;
  std::size_t row_count_ = 0;
  std::size_t col_count_ = 0;
};

// 0, 1, ..., count - 1.
inline Indices make_index_sequence(std::size_t count) {
  Indices indices(count);
  for (std::size_t i = 0; i < count; ++i) indices[i] = i;
  return indices;
}

// R's outer[inner].
inline Indices compose_indices(const Indices& outer, const Indices& inner) {
  Indices result(inner.size());
  for (std::size_t i = 0; i < inner.size(); ++i) result[i] = outer[inner[i]];
  return result;
}

// R's x[rows, cols].
inline Matrix select_submatrix(MatrixView x, const Indices& rows, const Indices& cols) {
  Matrix result(rows.size(), cols.size());
  for (std::size_t j = 0; j < cols.size(); ++j) {
    const double* const source = x.get_column(cols[j]);
    double* const destination = result.get_column(j);
    for (std::size_t i = 0; i < rows.size(); ++i) destination[i] = source[rows[i]];
  }
  return result;
}

inline Matrix select_rows(MatrixView x, const Indices& rows) {
  return select_submatrix(x, rows, make_index_sequence(x.col_count));
}

// R's rbind(top, bottom).
inline Matrix stack_rows(MatrixView top, MatrixView bottom) {
  Matrix result(top.row_count + bottom.row_count, top.col_count);
  for (std::size_t j = 0; j < top.col_count; ++j) {
    std::copy_n(bottom.get_column(j), bottom.row_count,
                std::copy_n(top.get_column(j), top.row_count, result.get_column(j)));
  }
  return result;
}

}  // namespace steady
