#pragma once

#include <cmath>
#include <cstddef>

namespace steady::mixture {

// The log of a product, taking a logarithm only when the product nears overflow.
class LogProduct {
 public:
  void multiply(double factor) {
    constexpr double kMaxProduct = 1e150;
    const double next = product_ * factor;
    if (next < kMaxProduct && next > 1 / kMaxProduct) {
      product_ = next;
    } else {
      log_ += std::log(product_) + std::log(factor);
      product_ = 1;
    }
  }

  double get_value() const { return log_ + std::log(product_); }

 private:
  double product_ = 1;
  double log_ = 0;
};

inline double compute_geometric_mean(const double* values, std::size_t count) {
  LogProduct product;
  for (std::size_t i = 0; i < count; ++i) product.multiply(values[i]);
  return std::exp(product.get_value() / static_cast<double>(count));
}

}  // namespace steady::mixture
