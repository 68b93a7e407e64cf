// The permutation distribution of the log-rank statistic.
#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady::inference {

// The statistics of random assignments of the rows to groups of `group_sizes`, which sum
// to the row count. `times` is in decreasing order, and `events` is 0 where censored.
std::vector<double> permute_log_rank(const std::vector<double>& times,
                                     const std::vector<int>& events,
                                     const Indices& group_sizes,
                                     std::size_t replicate_count);

}  // namespace steady::inference
