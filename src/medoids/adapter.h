#pragma once

#include <memory>

#include "adapter/method.h"
#include "medoids/pam.h"

namespace steady::resample {

std::unique_ptr<Method> make_pam_adapter(const MethodSetup& setup,
                                         const PamOptions& options);

}  // namespace steady::resample
