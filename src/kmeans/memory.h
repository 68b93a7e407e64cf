#pragma once

#include <cstddef>

#include "kmeans/options.h"

namespace steady::kmeans {

// The peak bytes of a KmeansData and of fit_best_start() on it, with its draws.
double estimate_memory(std::size_t row_count, std::size_t col_count,
                       std::size_t cluster_count, const KmeansOptions& options,
                       std::size_t thread_count);

}  // namespace steady::kmeans
