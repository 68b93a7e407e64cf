#pragma once

#include "distance/distances.h"
#include "tree/dendrogram.h"

namespace steady {

// The correlation, over all pairs, of their distance with the height at which the tree
// joins them (Sokal and Rohlf 1962). NaN if either is constant.
double compute_cophenetic_correlation(const Distances& distances, const Dendrogram& tree);

}  // namespace steady
