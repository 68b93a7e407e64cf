#include "selection/contrast.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "linalg/columns.h"
#include "selection/discriminant.h"
#include "support/constants.h"

namespace steady::selection {

namespace {

// Each tail is winsorised, or a single outlier would decide the fourth moment.
constexpr double kWinsorisedFraction = 0.02;

double compute_pearson_index(std::vector<double> values) {
  if (values.empty()) return kInfinity;
  std::sort(values.begin(), values.end());
  const double low = interpolate_quantile(values, kWinsorisedFraction);
  const double high = interpolate_quantile(values, 1 - kWinsorisedFraction);
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (double& value : values) {
    value = std::clamp(value, low, high);
    mean += value / count;
  }
  double second = 0;
  double third = 0;
  double fourth = 0;
  for (const double value : values) {
    const double square = (value - mean) * (value - mean);
    second += square / count;
    third += square * (value - mean) / count;
    fourth += square * square / count;
  }
  return second > 0 ? (fourth - third * third / second) / (second * second) : kInfinity;
}

double compute_gap(const std::vector<double>& coordinates, std::size_t first_size) {
  if (coordinates.empty()) return 0;
  const auto summarise = [](MatrixView side) {
    const std::vector<double> mean = compute_column_means(side);
    return std::make_pair(mean[0], compute_column_sds(side, mean.data())[0]);
  };
  const auto [low, low_deviation] = summarise({coordinates.data(), first_size, 1});
  const auto [high, high_deviation] =
      summarise({coordinates.data() + first_size, coordinates.size() - first_size, 1});
  return std::fmax(0, 2 * (high - low) / (low_deviation + high_deviation));
}

// For each cluster, statistic(coordinates, size) of it and its nearest other cluster. The
// statistic must be symmetric. `coordinates` is empty if the pair has no discriminant.
template <typename Statistic>
std::vector<double> summarise_nearest_pairs(Points points, const RowLabels& labels,
                                            const Statistic& statistic) {
  const std::vector<Group> groups = make_groups(points, labels);
  Indices nearest(groups.size());
  std::vector<double> values(groups.size());
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const Group& group = groups[index];
    const auto measure_distance = [&](const Group& other) {
      return &other == &group
                 ? kInfinity
                 : compute_squared_distance(group.centre.data(), other.centre.data(),
                                            points.row_count);
    };
    const auto other = std::min_element(
        groups.begin(), groups.end(), [&](const Group& a, const Group& b) {
          return measure_distance(a) < measure_distance(b);
        });
    nearest[index] = other - groups.begin();
    if (nearest[index] < index && nearest[nearest[index]] == index) {
      values[index] = values[nearest[index]];
    } else if (std::min(group.core_size, other->core_size) < 2) {
      values[index] = statistic({}, 0);
    } else {
      values[index] = statistic(
          project_on_discriminant(points, group, *other).coordinates, group.size());
    }
  }
  return values;
}

}  // namespace

double compute_bimodality(Points points, const RowLabels& labels) {
  const std::vector<double> values = summarise_nearest_pairs(
      points, labels, [](std::vector<double> coordinates, std::size_t) {
        return compute_pearson_index(std::move(coordinates));
      });
  return *std::max_element(values.begin(), values.end());
}

double compute_mean_gap(Points points, const RowLabels& labels) {
  const std::vector<double> gaps = summarise_nearest_pairs(points, labels, compute_gap);
  double log_sum = 0;
  for (const double gap : gaps) log_sum += std::log(gap);
  return std::exp(log_sum / static_cast<double>(gaps.size()));
}

}  // namespace steady::selection
