// The sampling distribution of group means and their estimated variances.
#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady::inference {

// Each has a row per group and a column per replicate.
struct GroupMeans {
  Matrix means;
  Matrix variances;  // sum of (w (y - mean))^2 / (sum of w)^2, with no bias correction
};

// Fills each group from `pool`. `group_weights[g]` has a sampling weight for each value
// of group g. Without replacement, the groups together must not be larger than `pool`.
GroupMeans resample_group_means(const std::vector<double>& pool,
                                const std::vector<std::vector<double>>& group_weights,
                                std::size_t replicate_count, bool with_replacement);

}  // namespace steady::inference
