// How distinct each cluster is from its nearest other cluster, along their leave-one-out
// discriminant. `labels` has at least two clusters.
#pragma once

#include "selection/family.h"
#include "selection/group.h"

namespace steady::selection {

// Kurtosis minus squared skewness (Pearson 1916): the largest value over the clusters. It
// is 1 for two point masses, 1.8 for a uniform and 3 for a normal distribution, and skew
// or heavy tails only raise it.
double compute_bimodality(Points points, const RowLabels& labels);

// The distance between the two means, in the clusters' mean standard deviation: the
// geometric mean over the clusters. It is 0 if a pair has no discriminant.
double compute_mean_gap(Points points, const RowLabels& labels);

}  // namespace steady::selection
