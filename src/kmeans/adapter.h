#pragma once

#include <memory>

#include "adapter/method.h"
#include "kmeans/options.h"

namespace steady::resample {

std::unique_ptr<Method> make_kmeans_adapter(const MethodSetup& setup,
                                            const kmeans::KmeansOptions& options);

}  // namespace steady::resample
