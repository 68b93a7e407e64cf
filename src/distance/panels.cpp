#include "distance/panels.h"

#include <algorithm>
#include <array>

#include "support/parallel.h"

namespace steady {

Panels::Panels(MatrixView x, const Indices& rows)
    : size_(rows.size()),
      features_(x.col_count),
      values_(round_up(size_, simd::kPanel) * features_) {
  // Long runs of a column per task, since each column of a wide table is on its own page.
  const std::size_t grain = std::max<std::size_t>(get_points_per_task(features_), 64);
  parallel_ranges(round_up(size_, simd::kPanel), grain, [&](Range points, std::size_t) {
    for (std::size_t feature = 0; feature < features_; ++feature) {
      const double* const column = x.get_column(feature);
      for (std::size_t point = points.begin; point < points.end; ++point) {
        (*this)(point, feature) = point < size_ ? column[rows[point]] : 0;
      }
    }
  });
}

Panels::Panels(std::size_t size, std::size_t features)
    : size_(size), features_(features), values_(round_up(size, simd::kPanel) * features) {
  std::fill(values_.begin(), values_.end(), 0);
}

// The median of medians of three, three times over (Rousseeuw and Bassett 1990), which
// needs no branches.
double estimate_median(const Panels& points, std::size_t feature) {
  std::array<double, 27> sample;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    sample[i] = points(i * points.size() / sample.size(), feature);
  }
  for (std::size_t third = sample.size() / 3; third > 0; third /= 3) {
    for (std::size_t i = 0; i < third; ++i) {
      const double low = std::min(sample[i], sample[i + third]);
      const double high = std::max(sample[i], sample[i + third]);
      sample[i] = std::max(low, std::min(high, sample[i + 2 * third]));
    }
  }
  return sample[0];
}

}  // namespace steady
