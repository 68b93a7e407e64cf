#pragma once

#include <cstddef>

#include "medoids/pam.h"

namespace steady::medoids {

// The peak bytes of the distance table and the draws of one fit.
double estimate_memory(std::size_t point_count, std::size_t k, const PamOptions& options);

}  // namespace steady::medoids
