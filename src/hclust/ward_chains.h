#pragma once

#include <vector>

#include "distance/panels.h"
#include "tree/dendrogram.h"

namespace steady {

// The policy for two costs so close that rounding decides their order.
enum class NearTiePolicy { kResolve, kAbort };

// Ward's merges of finite points, sorted, with squared heights; empty if aborted. Only
// the centroids are stored. Without a near tie, the merges equal stats::hclust()'s.
std::vector<Edge> link_by_ward_chains(const Panels& points,
                                      NearTiePolicy near_tie_policy);

}  // namespace steady
