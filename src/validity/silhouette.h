// Rousseeuw (1987), "Silhouettes: a graphical aid to the interpretation and validation of
// cluster analysis". Widths are NaN unless there are from 2 to n - 1 clusters.
#pragma once

#include <cstddef>
#include <vector>

#include "distance/distances.h"
#include "validity/cluster_folds.h"

namespace steady {

struct Silhouette {
  double within_distance;   // the mean distance to its own cluster; NaN for a singleton
  double between_distance;  // the mean distance to the nearest other cluster
  double second_nearest;    // the mean distance to the second-nearest cluster
  int neighbour;            // the nearest other cluster's label, or 0 if undefined

  double get_width() const;
};

// Scores the points of one labeling from their sums of distances, which must be fold 0.
class SilhouetteScorer {
 public:
  SilhouetteScorer(const Labeling& labels, std::size_t labeling);

  Silhouette operator()(const StripFolds& sums, std::size_t point) const;

  std::size_t get_scored_count() const { return scored_count_; }

 private:
  const Labeling& labels_;
  std::size_t labeling_;
  Indices sizes_;
  std::size_t scored_count_;
  bool is_defined_;
};

std::vector<Silhouette> compute_silhouettes(const Distances& distances,
                                            const Labeling& labels);

// The mean width under each labeling, over the points that it does not exclude.
std::vector<double> compute_mean_silhouettes(const Distances& distances,
                                             const std::vector<Labeling>& labelings);

}  // namespace steady
