#pragma once

#include <memory>

#include "adapter/method.h"
#include "hclust/build_tree.h"

namespace steady::resample {

std::unique_ptr<Method> make_hclust_adapter(const MethodSetup& setup,
                                            const TreeOptions& options);

}  // namespace steady::resample
