#include "distance/sketch.h"

#include <algorithm>
#include <limits>

#include "simd/sketch_filter.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

using simd::kMaxBlock;
using simd::kPanel;

// A point this far outside the unit box is not filtered.
constexpr double kMaxCoordinate = 1e15;

}  // namespace

Sketch::Sketch(const Panels& points, const double* low, const double* high)
    : centre_(points.get_feature_count()),
      tolerance_(simd::get_sketch_tolerance(points.get_feature_count())),
      cols_(points.size() / kMaxBlock * get_block_float_count()) {
  double width = 1e-100;
  for (std::size_t feature = 0; feature < centre_.size(); ++feature) {
    centre_[feature] = estimate_median(points, feature);
    width = std::max(width, high[feature] - low[feature]);
  }
  scale_ = 1 / width;
  radius_factor_ = scale_ * scale_ * (1 + tolerance_) / 2;

  const std::size_t grain = divide_up(get_points_per_task(centre_.size()), kMaxBlock);
  parallel_ranges(points.size() / kMaxBlock, grain, [&](Range blocks, std::size_t) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
      float* const values = &cols_[block * get_block_float_count()];
      const auto half_norms =
          convert_block(points.get_panels_from(block * kMaxBlock), values, 1, kMaxBlock);
      std::transform(half_norms.begin(), half_norms.end(),
                     values + centre_.size() * kMaxBlock,
                     [](double half_norm) { return static_cast<float>(-half_norm); });
    }
  });
}

Sketch::SketchRows Sketch::make_rows(const double* panels) const {
  Buffer<float> values(kMaxBlock * centre_.size());
  auto offsets = convert_block(panels, values.data(), centre_.size(), 1);
  for (double& offset : offsets) {
    if (offset > kMaxCoordinate) offset = -kInfinity;
  }
  return {std::move(values), offsets};
}

std::array<double, kMaxBlock> Sketch::convert_block(const double* panels, float* values,
                                                    std::size_t point_step,
                                                    std::size_t feature_step) const {
  std::array<double, kMaxBlock> half_norms{};
  for (std::size_t first = 0; first < kMaxBlock; first += kPanel) {
    std::array<double, kPanel> squares{};
    for (std::size_t feature = 0; feature < centre_.size(); ++feature, panels += kPanel) {
      // Loops of a fixed length over local arrays, which the compiler makes vector code.
      std::array<float, kPanel> rounded;
      const double centre = centre_[feature];
      for (std::size_t i = 0; i < kPanel; ++i) {
        const double value = std::min(
            std::max((panels[i] - centre) * scale_, -kMaxCoordinate), kMaxCoordinate);
        rounded[i] = static_cast<float>(value);
        squares[i] += value * value;
      }
      float* const destination = values + first * point_step + feature * feature_step;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kPanel; ++i) destination[i * point_step] = rounded[i];
    }
    std::copy(squares.begin(), squares.end(), &half_norms[first]);
  }
  for (double& half_norm : half_norms)
    half_norm = half_norm * (1 - tolerance_) / 2 - simd::kSketchUnderflow;
  return half_norms;
}

}  // namespace steady
