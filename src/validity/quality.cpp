// No centroid is computed. For any point x and cluster C with sum of squares W, the
// squared distance from x to C's centroid is (sum of d(x, y)^2 over C, minus W) / |C|. So
// data and distances take one path, and a large offset in the data costs no accuracy.
#include "validity/quality.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <vector>

#include "distance/dot_distances.h"
#include "distance/undefined.h"
#include "support/constants.h"
#include "support/parallel.h"
#include "validity/silhouette.h"

namespace steady {

namespace {

// Indices in the list of folds.
enum : std::size_t { kSum, kSquares, kMinimum, kMaximum };

class QualityTotals {
 public:
  explicit QualityTotals(const Labeling& labels)
      : labels_(labels),
        sizes_(count_cluster_sizes(labels)),
        k_(sizes_.size()),
        silhouette_(labels, 0),
        own_squares_(labels.size()),
        squares_(k_ * k_) {}

  // Strips are added in order, so that the totals do not depend on the threads.
  void add(const StripFolds& folds) {
    wait_until([&] { return completed_points_ == folds.points.begin; });
    for (std::size_t point = folds.points.begin; point < folds.points.end; ++point) {
      const std::size_t own = labels_[point] - 1;
      widths_ += silhouette_(folds, point).get_width();
      own_squares_[point] = folds(kSquares, 0, own, point);
      diameter_ = std::max(diameter_, folds(kMaximum, 0, own, point));
      for (std::size_t cluster = 0; cluster < k_; ++cluster) {
        squares_[own * k_ + cluster] += folds(kSquares, 0, cluster, point);
        if (cluster == own) continue;
        separation_ = std::min(separation_, folds(kMinimum, 0, cluster, point));
      }
    }
    completed_points_ = folds.points.end;
  }

  Quality compute_indices() const {
    const double n = static_cast<double>(labels_.size());
    const double k = static_cast<double>(k_);
    const double total = std::accumulate(squares_.begin(), squares_.end(), 0.0) / (2 * n);
    if (std::isnan(total)) throw_undefined_distance();
    double within = 0;
    for (std::size_t cluster = 0; cluster < k_; ++cluster)
      within += get_within_squares(cluster);
    if (k_ < 2 || k_ == labels_.size()) {
      return {within, kUndefined, kUndefined, kUndefined, kUndefined};
    }
    return {within, widths_ / n, (total - within) * (n - k) / (within * (k - 1)),
            compute_davies_bouldin(), separation_ / diameter_};
  }

 private:
  double size(std::size_t cluster) const { return static_cast<double>(sizes_[cluster]); }

  double get_within_squares(std::size_t cluster) const {
    return squares_[cluster * k_ + cluster] / (2 * size(cluster));
  }

  // A difference within rounding error counts as 0, and so does a negative one, which
  // non-Euclidean metrics can give.
  static double compute_root_difference(double larger, double smaller) {
    constexpr double kRounding = 64 * kEpsilon;
    return larger - smaller > kRounding * larger ? std::sqrt(larger - smaller) : 0;
  }

  double compute_davies_bouldin() const {
    std::vector<double> scatter(k_);
    for (std::size_t point = 0; point < labels_.size(); ++point) {
      const std::size_t own = labels_[point] - 1;
      scatter[own] += compute_root_difference(own_squares_[point] / size(own),
                                              get_within_squares(own) / size(own)) /
                      size(own);
    }
    double total = 0;
    for (std::size_t a = 0; a < k_; ++a) {
      double max_ratio = 0;
      for (std::size_t b = 0; b < k_; ++b) {
        if (a == b) continue;
        const double centroid_distance = compute_root_difference(
            squares_[a * k_ + b] / (size(a) * size(b)),
            get_within_squares(a) / size(a) + get_within_squares(b) / size(b));
        if (centroid_distance == 0) return kInfinity;
        max_ratio = std::max(max_ratio, (scatter[a] + scatter[b]) / centroid_distance);
      }
      total += max_ratio;
    }
    return total / static_cast<double>(k_);
  }

  const Labeling& labels_;
  Indices sizes_;
  std::size_t k_;
  SilhouetteScorer silhouette_;
  std::vector<double> own_squares_;  // from each point to its own cluster
  std::vector<double> squares_;      // over the ordered pairs of each two clusters
  double widths_ = 0;
  double diameter_ = 0;
  double separation_ = kInfinity;
  std::atomic<std::size_t> completed_points_{0};
};

}  // namespace

Quality compute_cluster_quality(const Distances& distances, const Labeling& labels) {
  using simd::Fold;
  QualityTotals totals(labels);
  fold_by_cluster(*ApproximateDistances(distances), {labels},
                  {Fold::kSum, Fold::kSquares, Fold::kMinimum, Fold::kMaximum},
                  [&totals](const StripFolds& folds) { totals.add(folds); });
  return totals.compute_indices();
}

}  // namespace steady
