#include "distance/dot_distances.h"

#include <algorithm>

#include "distance/computed.h"
#include "distance/pair_block.h"
#include "simd/dot_kernels.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

ApproximateDistances::ApproximateDistances(const Distances& exact) : exact_(exact) {
  constexpr std::size_t kMinPoints = 500;
  constexpr std::size_t kMinFeatures = 16;
  // Beyond this the error bound would force exact recomputation of typical pairs.
  constexpr std::size_t kMaxFeatures = 50000;
  const Panels* const points = get_euclidean_points(exact);
  if (points != nullptr && points->size() >= kMinPoints &&
      points->get_feature_count() >= kMinFeatures &&
      points->get_feature_count() <= kMaxFeatures) {
    dot_distances_ = std::make_unique<DotDistances>(exact, *points);
  }
}

DotDistances::DotDistances(const Distances& exact, const Panels& points)
    : exact_(exact),
      points_(points),
      centred_(points.size(), points.get_feature_count()),
      half_norms_(round_up(points.size(), simd::kPanel)) {
  const std::size_t features = points.get_feature_count();
  std::vector<double> centre(features);
  for (std::size_t f = 0; f < features; ++f) centre[f] = estimate_median(points, f);
  parallel_ranges(size(), get_points_per_task(features), [&](Range range, std::size_t) {
    for (std::size_t first = range.begin; first < range.end; first += simd::kPanel) {
      const std::size_t last = std::min(range.end, first + simd::kPanel);
      for (std::size_t f = 0; f < features; ++f) {
        for (std::size_t point = first; point < last; ++point) {
          const double value = points(point, f) - centre[f];
          centred_(point, f) = value;
          half_norms_[point] += value * value / 2;
        }
      }
    }
  });
}

void DotDistances::fill(Tile& tile) const {
  const std::size_t features = points_.get_feature_count();
  // The square has an error of at most (p + 4) epsilon of the squared norms (Higham 2002,
  // section 3.1), and its root by half as much.
  const double cancellation_threshold =
      static_cast<double>(features + 4) * kEpsilon / kAccuracy;
  const std::size_t row = tile.rows.begin;
  const std::size_t col = tile.cols.begin;
  simd::compute_dot_distances(
      make_pair_block(points_, points_, tile),
      {centred_.get_panels_from(row), centred_.get_panels_from(col), &half_norms_[row],
       &half_norms_[col], cancellation_threshold});
}

}  // namespace steady
