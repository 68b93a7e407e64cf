#pragma once

#include "distance/distances.h"
#include "validity/cluster_folds.h"

namespace steady {

// An index is NaN where it is undefined.
struct Quality {
  double within_squares;
  double silhouette;
  double calinski_harabasz;
  double davies_bouldin;
  double dunn;
};

// Every point must have a label, and every label from 1 to k a point.
Quality compute_cluster_quality(const Distances& distances, const Labeling& labels);

}  // namespace steady
