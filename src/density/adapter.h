#pragma once

#include <memory>

#include "adapter/method.h"
#include "density/dbscan.h"
#include "density/hdbscan.h"

namespace steady::resample {

// `options.weights`, if not null, has one weight per population row, and is copied.
std::unique_ptr<Method> make_dbscan_adapter(const MethodSetup& setup,
                                            const DbscanOptions& options);

std::unique_ptr<Method> make_hdbscan_adapter(const MethodSetup& setup,
                                             const HdbscanOptions& options);

}  // namespace steady::resample
