#pragma once

#include <cstddef>
#include <string>

#include "distance/distances.h"
#include "tree/dendrogram.h"

namespace steady {

enum class Linkage {
  kWardD,
  kWardD2,
  kSingle,
  kComplete,
  kAverage,
  kMcQuitty,
  kMedian,
  kCentroid
};

// Accepts stats::hclust()'s names.
Linkage parse_linkage(const std::string& name);

struct TreeOptions {
  Linkage linkage = Linkage::kComplete;
  // True if the input is data, not distances. Median and centroid linkage then
  // work on squares and report the roots.
  bool from_data = true;
  // Above this row count, single linkage and Euclidean Ward linkage of data use no
  // matrix, and may break ties differently from stats::hclust(). It is a constant, so
  // that ties do not depend on the machine.
  std::size_t matrix_limit = 20000;
};

// stats::hclust()'s tree of at least one point.
Dendrogram build_tree(const Distances& distances, TreeOptions options);

}  // namespace steady
