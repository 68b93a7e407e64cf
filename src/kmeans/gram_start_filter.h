#pragma once

#include <cstddef>
#include <variant>

#include "kmeans/algorithms.h"
#include "kmeans/gram_matrix.h"
#include "kmeans/starts.h"

namespace steady::kmeans {

// The result of the start that fit_best_start() would choose, if `gram` alone identifies
// it. Otherwise the subset of `draws` that can be the best.
std::variant<StartResult, StartDraws> filter_starts(const GramMatrix& gram,
                                                    const StartDraws& draws,
                                                    std::size_t max_iterations);

}  // namespace steady::kmeans
