#include "validity/silhouette.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "distance/dot_distances.h"
#include "distance/undefined.h"
#include "support/constants.h"

namespace steady {

double Silhouette::get_width() const {
  if (neighbour == 0) return kUndefined;
  if (std::isnan(within_distance) || within_distance == between_distance) return 0;
  return (between_distance - within_distance) /
         std::max(within_distance, between_distance);
}

SilhouetteScorer::SilhouetteScorer(const Labeling& labels, std::size_t labeling)
    : labels_(labels),
      labeling_(labeling),
      sizes_(count_cluster_sizes(labels)),
      scored_count_(std::accumulate(sizes_.begin(), sizes_.end(), std::size_t{0})) {
  const std::size_t clusters =
      sizes_.size() - std::count(sizes_.begin(), sizes_.end(), 0);
  is_defined_ = clusters > 1 && clusters < scored_count_;
}

Silhouette SilhouetteScorer::operator()(const StripFolds& sums, std::size_t point) const {
  if (!is_defined_ || labels_[point] < 1) return {0, 0, 0, 0};
  const std::size_t own = labels_[point] - 1;
  double between_distance = kInfinity;
  double second_nearest = between_distance;
  int neighbour = 0;
  for (std::size_t cluster = 0; cluster < sizes_.size(); ++cluster) {
    const double sum = sums(0, labeling_, cluster, point);
    if (!std::isfinite(sum)) throw_undefined_distance();
    if (cluster == own || sizes_[cluster] == 0) continue;
    const double mean = sum / static_cast<double>(sizes_[cluster]);
    second_nearest = std::min(second_nearest, std::max(mean, between_distance));
    if (mean < between_distance) {
      between_distance = mean;
      neighbour = static_cast<int>(cluster + 1);
    }
  }
  const double other_count = static_cast<double>(sizes_[own] - 1);
  return {sums(0, labeling_, own, point) / other_count, between_distance, second_nearest,
          neighbour};
}

std::vector<Silhouette> compute_silhouettes(const Distances& distances,
                                            const Labeling& labels) {
  const SilhouetteScorer score(labels, 0);
  std::vector<Silhouette> result(labels.size());
  const auto finish = [&](const StripFolds& sums) {
    for (std::size_t point = sums.points.begin; point < sums.points.end; ++point) {
      result[point] = score(sums, point);
    }
  };
  const ApproximateDistances approximate(distances);
  fold_by_cluster(*approximate, {labels}, {simd::Fold::kSum}, finish);
  // A near tie between two neighbour clusters is decided by the exact sums.
  const auto is_near_tie = [](const Silhouette& found) {
    return found.second_nearest <
           found.between_distance * (1 + 4 * DotDistances::kAccuracy);
  };
  if (!approximate.is_exact() && std::any_of(result.begin(), result.end(), is_near_tie)) {
    fold_by_cluster(distances, {labels}, {simd::Fold::kSum}, finish);
  }
  return result;
}

std::vector<double> compute_mean_silhouettes(const Distances& distances,
                                             const std::vector<Labeling>& labelings) {
  const std::size_t count = labelings.size();
  std::vector<SilhouetteScorer> scorers;
  scorers.reserve(count);
  for (std::size_t labeling_index = 0; labeling_index < count; ++labeling_index) {
    scorers.emplace_back(labelings[labeling_index], labeling_index);
  }
  std::vector<double> strip_totals(divide_up(distances.size(), Tile::kRows) * count);
  const ApproximateDistances approximate(distances);
  fold_by_cluster(
      *approximate, labelings, {simd::Fold::kSum}, [&](const StripFolds& sums) {
        for (std::size_t labeling_index = 0; labeling_index < count; ++labeling_index) {
          double& total =
              strip_totals[sums.points.begin / Tile::kRows * count + labeling_index];
          for (std::size_t point = sums.points.begin; point < sums.points.end; ++point) {
            if (labelings[labeling_index][point] > 0)
              total += scorers[labeling_index](sums, point).get_width();
          }
        }
      });
  std::vector<double> means(count);
  for (std::size_t index = 0; index < strip_totals.size(); ++index) {
    means[index % count] += strip_totals[index];
  }
  for (std::size_t labeling_index = 0; labeling_index < count; ++labeling_index) {
    means[labeling_index] /=
        static_cast<double>(scorers[labeling_index].get_scored_count());
  }
  return means;
}

}  // namespace steady
