#pragma once

#include <cstddef>

#include "hclust/build_tree.h"

namespace steady::hclust {

enum class DistanceSource { kStored, kEuclideanData, kOther };

// The peak bytes that build_tree() allocates for `point_count` points.
double estimate_memory(std::size_t point_count, DistanceSource source,
                       const TreeOptions& options);

}  // namespace steady::hclust
