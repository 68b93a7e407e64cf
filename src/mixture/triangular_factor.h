#pragma once

#include <cmath>
#include <cstddef>

#include "mixture/square.h"

namespace steady::mixture {

// An upper triangular R whose R'R is the sum of v v' over the rows v that were added.
// It stores no more rows than it was given.
class TriangularFactor {
 public:
  explicit TriangularFactor(std::size_t columns) : col_count_(columns) {}

  std::size_t get_row_count() const { return row_count_; }
  const double* get_row(std::size_t i) const { return values_.data() + i * col_count_; }

  // Adds a row that is zero before column `first`, which is at most get_row_count(), and
  // overwrites it. The Givens rotations take their signs as BLAS's drotg does.
  void add(double* v, std::size_t first = 0) {
    for (std::size_t i = first; i < row_count_; ++i) {
      if (v[i] == 0) continue;
      double* const r = values_.data() + i * col_count_;
      const double length =
          std::copysign(std::sqrt(r[i] * r[i] + v[i] * v[i]),
                        std::fabs(r[i]) > std::fabs(v[i]) ? r[i] : v[i]);
      if (length == 0) continue;
      const double cosine = r[i] / length;
      const double sine = v[i] / length;
      r[i] = length;
      for (std::size_t j = i + 1; j < col_count_; ++j) {
        const double retained = cosine * r[j] + sine * v[j];
        v[j] = cosine * v[j] - sine * r[j];
        r[j] = retained;
      }
    }
    if (row_count_ == col_count_) return;
    values_.resize(values_.size() + row_count_);
    values_.insert(values_.end(), v + row_count_, v + col_count_);
    ++row_count_;
  }

 private:
  std::size_t col_count_;
  std::size_t row_count_ = 0;
  Values values_;
};

}  // namespace steady::mixture
