#pragma once

#include <memory>

#include "adapter/method.h"
#include "mixture/grid.h"

namespace steady::resample {

// Serves Gaussian mixtures and latent class models. `options.level_counts` and
// `options.weights` refer to the columns and rows of the population.
std::unique_ptr<Method> make_mixture_adapter(const MethodSetup& setup,
                                             const mixture::GridOptions& options);

}  // namespace steady::resample
