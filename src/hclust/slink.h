#pragma once

#include <vector>

#include "distance/distances.h"
#include "tree/dendrogram.h"

namespace steady {

// Single linkage by Sibson's (1973) SLINK, which reads each distance once, by rows. The
// merges are sorted by height; ties may be broken differently from stats::hclust().
std::vector<Edge> link_by_slink(const Distances& distances);

}  // namespace steady
