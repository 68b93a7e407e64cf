#pragma once

#include <cstddef>
#include <numeric>

namespace steady::mixture {

// In tied data, rounding decides which clusters mclust joins, and its rounding is that of
// the BLAS it runs on. The host thread can put that BLAS here, to get the same tree.
struct VectorAlgebra {
  double (*dot)(std::size_t size, const double* x, const double* y) =
      [](std::size_t size, const double* x, const double* y) {
        return std::inner_product(x, x + size, y, 0.0);
      };
  void (*add_scaled)(std::size_t size, double factor, const double* x, double* to) =
      [](std::size_t size, double factor, const double* x, double* to) {
        for (std::size_t i = 0; i < size; ++i) to[i] += factor * x[i];
      };
};

}  // namespace steady::mixture
