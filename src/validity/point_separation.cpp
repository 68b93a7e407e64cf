#include "validity/point_separation.h"

#include <algorithm>

#include "support/constants.h"

namespace steady {

std::vector<PointSeparation> compute_point_separations(const Distances& distances,
                                                       const Labeling& labels) {
  using simd::Fold;
  const SilhouetteScorer score(labels, 0);
  const std::size_t k = count_cluster_sizes(labels).size();
  std::vector<PointSeparation> separations(labels.size());
  const auto finish = [&](const StripFolds& folds) {
    for (std::size_t point = folds.points.begin; point < folds.points.end; ++point) {
      const std::size_t own = labels[point] - 1;
      double nearest = kInfinity;
      for (std::size_t cluster = 0; cluster < k; ++cluster) {
        if (cluster != own) nearest = std::min(nearest, folds(1, 0, cluster, point));
      }
      separations[point] = {score(folds, point), folds(2, 0, own, point), nearest};
    }
  };
  fold_by_cluster(distances, {labels}, {Fold::kSum, Fold::kMinimum, Fold::kMaximum},
                  finish);
  return separations;
}

}  // namespace steady
