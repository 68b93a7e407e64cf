#pragma once

#include <vector>

#include "adapter/method.h"
#include "support/matrix.h"

namespace steady::resample {

// The gap statistic's W for each clustering, as cluster::clusGap() has it: half the sum,
// over clusters, of the Euclidean distances within each, raised to `power` and divided by
// its size. Noise is left out, and a failed clustering has NaN.
std::vector<double> compute_dispersions(MatrixView x,
                                        const std::vector<Clustering>& clusterings,
                                        double power);

}  // namespace steady::resample
