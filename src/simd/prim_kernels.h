#pragma once

#include <cstddef>

namespace steady::simd {

// Sets keys[i] = min(keys[i], distances[i]) for each i below `count`, and returns the
// minimum of max(keys[i], floors[i]), or NaN if a distance is NaN.
double relax_keys(const double* distances, const double* floors, std::size_t count,
                  double* keys);

}  // namespace steady::simd
