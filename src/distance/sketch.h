// Single-precision copies of centred points. Their dot products are six times cheaper
// than exact distances, and reject nearly every pair outside the radius.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "distance/panels.h"
#include "simd/neighbour_kernels.h"
#include "support/buffer.h"

namespace steady {

class Sketch {
 public:
  // A block of points as the rows of a comparison.
  struct SketchRows {
    Buffer<float> values;
    std::array<double, simd::kMaxBlock> offsets;
  };

  // `points` fill whole blocks, and lie in the box from `low` to `high`.
  Sketch(const Panels& points, const double* low, const double* high);

  // Any block of points, in panels; they need not lie in the box.
  SketchRows make_rows(const double* panels) const;

  simd::Sketches pair_with_block(const SketchRows& rows, std::size_t block) const {
    return {rows.values.data(), rows.offsets.data(),
            &cols_[block * get_block_float_count()], radius_factor_};
  }

 private:
  std::size_t get_block_float_count() const {
    return (centre_.size() + 1) * simd::kMaxBlock;
  }

  // Writes feature f of point i at i * point_step + f * feature_step. Returns half of
  // each squared norm, less the allowance for rounding.
  std::array<double, simd::kMaxBlock> convert_block(const double* panels, float* values,
                                                    std::size_t point_step,
                                                    std::size_t feature_step) const;

  std::vector<double> centre_;
  double scale_ = 1;
  double tolerance_;
  double radius_factor_ = 1;
  Buffer<float> cols_;
};

}  // namespace steady
