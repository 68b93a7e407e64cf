#pragma once

#include <memory>
#include <vector>

#include "adapter/method.h"
#include "kmeans/options.h"

namespace steady::resample {

// `weights` has a value for each row of the population. A sampled row keeps its weight,
// and a simulated point without a source row has the weight 1.
std::unique_ptr<Method> make_weighted_kmeans_adapter(const MethodSetup& setup,
                                                     const kmeans::KmeansOptions& options,
                                                     const std::vector<double>& weights);

}  // namespace steady::resample
