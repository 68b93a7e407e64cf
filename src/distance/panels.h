#pragma once

#include <cstddef>

#include "simd/pair_kernels.h"
#include "support/buffer.h"
#include "support/matrix.h"

namespace steady {

// Points in the layout of the pair kernels, with zeros filling the last panel.
class Panels {
 public:
  // Point i is row rows[i] of x.
  Panels(MatrixView x, const Indices& rows);
  // Zero-initialised.
  Panels(std::size_t size, std::size_t features);

  std::size_t size() const { return size_; }
  std::size_t get_feature_count() const { return features_; }

  // The panels from `point` on, which must be a multiple of simd::kPanel.
  const double* get_panels_from(std::size_t point) const {
    return values_.data() + point * features_;
  }

  double operator()(std::size_t point, std::size_t feature) const {
    return values_[get_offset(point, feature)];
  }
  double& operator()(std::size_t point, std::size_t feature) {
    return values_[get_offset(point, feature)];
  }

 private:
  std::size_t get_offset(std::size_t point, std::size_t feature) const {
    const std::size_t lane = point % simd::kPanel;
    return (point - lane) * features_ + feature * simd::kPanel + lane;
  }

  std::size_t size_;
  std::size_t features_;
  Buffer<double> values_;
};

// The median of a subsample of `feature`: a centre that is robust to outliers.
double estimate_median(const Panels& points, std::size_t feature);

// The grain size for parallel loops over points, a multiple of the panel width.
inline std::size_t get_points_per_task(std::size_t features) {
  constexpr std::size_t kValuesPerTask = std::size_t{1} << 16;
  return round_up(divide_up(kValuesPerTask, features), simd::kPanel);
}

}  // namespace steady
