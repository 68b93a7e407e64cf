// The nearest prototype, such as a medoid or centroid, of each point.
#pragma once

#include <cstddef>
#include <vector>

#include "distance/distances.h"

namespace steady {

// An undefined distance is treated as infinite.
struct NearestPrototypes {
  Indices nearest_indices;  // ties go to the lowest index
  std::vector<double> distances;
  std::vector<double> second_distances;  // to the second-nearest prototype
};

// The prototypes are the first `count` points. The result includes them.
NearestPrototypes find_nearest_prototypes(const Distances& distances, std::size_t count);

}  // namespace steady
