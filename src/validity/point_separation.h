#pragma once

#include <vector>

#include "distance/distances.h"
#include "validity/silhouette.h"

namespace steady {

// A point's distances to its own cluster and to the other clusters.
struct PointSeparation {
  Silhouette silhouette;
  double max_within_distance;
  double min_between_distance;  // infinite if there is one cluster
};

// Every point must have a label.
std::vector<PointSeparation> compute_point_separations(const Distances& distances,
                                                       const Labeling& labels);

}  // namespace steady
