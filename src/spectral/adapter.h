#pragma once

#include <cstddef>
#include <memory>

#include "adapter/method.h"

namespace steady::resample {

struct SpectralMethodOptions {
  std::size_t neighbour_count = 15;
  std::size_t start_count = 10;
};

std::unique_ptr<Method> make_spectral_adapter(const MethodSetup& setup,
                                              const SpectralMethodOptions& options);

}  // namespace steady::resample
