#include "selection/separation.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "selection/discriminant.h"
#include "selection/valley.h"
#include "support/constants.h"

namespace steady::selection {

namespace {

using Values = std::vector<double>;

// The halves of a uniform are sqrt(12) of their standard deviations apart, and the two
// parts of a normal or skewed distribution are closer.
constexpr double kUniformGap = 3.5;
constexpr double kGapWeight = 3;
// With more points than this the valley term has enough power.
constexpr double kMaxCreditedCount = 40;
// A line can be found that sets a few points apart from many, by chance.
constexpr double kImbalanceWeight = 1.5;
// A gap that needs no chosen line to show it is trusted more, within limits.
constexpr double kCentreGap = 5.8;
constexpr double kCentreWeight = 7;
constexpr double kCentreLimit = 0.7;

// A small, diffuse group beside a large one is a tail or a set of outliers.
constexpr double kDiffusenessWeight = 2;
constexpr double kOutlierSizeRatio = 2;
constexpr double kOutlierRadiusRatio = 3;

struct SideMoments {
  double size;
  double mean;
  double deviation;
};

// Values more than eight median deviations out are winsorised.
SideMoments compute_side_moments(Values values) {
  const double middle = compute_median(values);
  Values distances;
  for (const double value : values) distances.push_back(std::fabs(value - middle));
  const double limit = 8 * compute_median(distances);
  SideMoments moments = {static_cast<double>(values.size()), 0, 0};
  for (double& value : values) {
    value = std::clamp(value, middle - limit, middle + limit);
    moments.mean += value / moments.size;
  }
  for (const double value : values) {
    moments.deviation += (value - moments.mean) * (value - moments.mean);
  }
  moments.deviation = std::sqrt(moments.deviation / (moments.size - 1));
  return moments;
}

// Small groups have too few points to show a valley, but can show that they are far
// apart.
double score_gap(const SideMoments& below, const SideMoments& above) {
  constexpr double kMaxGap = 1e3;
  const double gap = 2 * (above.mean - below.mean) / (below.deviation + above.deviation);
  const double points = 4 / (1 / below.size + 1 / above.size);
  return kGapWeight * std::sqrt(std::min(points, kMaxCreditedCount)) *
             std::log(std::min(gap, kMaxGap) / kUniformGap) -
         kImbalanceWeight * std::fabs(std::log(below.size / above.size));
}

// The distance between the centres, in the groups' spread along a typical direction.
double score_centre_distance(const Group& first, const Group& second, double dimensions) {
  const double squares = compute_squared_distance(
      first.centre.data(), second.centre.data(), first.centre.size());
  // A radius is a median: this is that of chi-squared, after Wilson and Hilferty (1931).
  const double median_square = dimensions * std::pow(1 - 2 / (9 * dimensions), 3);
  const double gap =
      2 * std::sqrt(squares * median_square) / (first.radius + second.radius);
  return kCentreWeight *
         std::clamp(std::log(gap / kCentreGap), -kCentreLimit, kCentreLimit);
}

double compute_diffuseness_penalty(const Group& first, const Group& second) {
  const Group& small = first.size() < second.size() ? first : second;
  const Group& large = first.size() < second.size() ? second : first;
  if (!(small.radius > large.radius)) return 0;
  const double size_ratio =
      static_cast<double>(large.size()) / static_cast<double>(small.size());
  const double radius_ratio = small.radius / large.radius;
  if (size_ratio > kOutlierSizeRatio && radius_ratio > kOutlierRadiusRatio) {
    return kInfinity;
  }
  return kDiffusenessWeight * std::log(size_ratio) *
         std::log(std::min(radius_ratio, kOutlierRadiusRatio));
}

}  // namespace

Separation compute_separation(Points points, const Group& first, const Group& second,
                              std::size_t min_size) {
  if (std::min(first.size(), second.size()) < 3) return {};
  const Projection projection = project_on_discriminant(points, first, second);
  const Values& coordinates = projection.coordinates;
  if (coordinates.empty()) return {};
  const double* const boundary = coordinates.data() + first.size();
  const double low = compute_median(Values(coordinates.data(), boundary));
  const double high = compute_median(Values(boundary, boundary + second.size()));
  if (!(low < high)) return {};

  Values sorted = coordinates;
  std::sort(sorted.begin(), sorted.end());
  const double unprojected =
      score_centre_distance(first, second, projection.effective_dimensions) -
      compute_diffuseness_penalty(first, second);
  Separation result;
  double cut = 0;
  for (const Valley& valley : find_valleys(sorted, low, high)) {
    if (valley.evidence == 0) continue;
    const auto split = std::lower_bound(sorted.begin(), sorted.end(), valley.middle);
    const Values below(sorted.begin(), split);
    const Values above(split, sorted.end());
    if (std::min(below.size(), above.size()) < min_size) continue;
    const double score =
        valley.evidence +
        score_gap(compute_side_moments(below), compute_side_moments(above)) + unprojected;
    if (!(score > result.score)) continue;
    result.score = score;
    cut = valley.middle;
  }
  if (result.score == 0) return result;

  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const std::size_t point =
        i < first.size() ? first.members[i] : second.members[i - first.size()];
    (coordinates[i] < cut ? result.first : result.second).push_back(point);
  }
  std::sort(result.first.begin(), result.first.end());
  std::sort(result.second.begin(), result.second.end());
  return result;
}

}  // namespace steady::selection
