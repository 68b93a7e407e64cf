// The permutation distribution of Pearson's chi-squared statistic.
#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady::inference {

// The statistics of random tables with the given margins, which are positive and have
// equal sums. The time per table grows with its cells, not with its observations.
std::vector<double> permute_pearson(const Indices& row_totals,
                                    const Indices& column_totals,
                                    std::size_t replicate_count);

}  // namespace steady::inference
