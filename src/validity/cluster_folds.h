// For every point and every cluster, the sum (or minimum, or maximum) of the distances
// from the point to the cluster's members, for several labelings in one pass over the
// tiles. Members are added in index order, so the sums are bit-identical to a serial
// loop.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "distance/distances.h"
#include "simd/fold_kernels.h"

namespace steady {

// Clusters are numbered from 1. A label below 1 excludes the point.
using Labeling = std::vector<int>;

// The size of each cluster, indexed from 0. A size may be 0.
Indices count_cluster_sizes(const Labeling& labels);

// The finished results of a strip of points.
struct StripFolds {
  Range points;
  const double* table;
  const Indices& first_group;  // of each labeling, and then the number of groups

  // `fold` indexes the list of folds, and `cluster` is 0-based.
  double operator()(std::size_t fold, std::size_t labeling, std::size_t cluster,
                    std::size_t point) const {
    const std::size_t group = fold * first_group.back() + first_group[labeling] + cluster;
    return table[group * simd::kBlockSide + (point - points.begin)];
  }
};

// Calls `finish` once for each strip, from several threads.
void fold_by_cluster(const Distances& distances, const std::vector<Labeling>& labelings,
                     const std::vector<simd::Fold>& folds,
                     const std::function<void(const StripFolds&)>& finish);

}  // namespace steady
