// Classical scaling of a set of landmarks, with every point triangulated from its
// distances to them (de Silva and Tenenbaum 2004). If all points are landmarks, this is
// classical scaling itself.
#pragma once

#include <cstddef>
#include <vector>

#include "distance/distances.h"
#include "support/matrix.h"

namespace steady {

struct LandmarkOptions {
  std::size_t dimension_count = 2;  // at most the landmark count
  bool are_squared = false;         // true if the distances are already squares
};

struct LandmarkScaling {
  // One row per point, in the units of the unsquared distances. Each axis has its largest
  // landmark coordinate positive. An axis without a positive eigenvalue is zero.
  Matrix coordinates;
  // All eigenvalues of the landmarks in descending order, divided by max_distance^2.
  // Non-Euclidean distances give negative ones.
  std::vector<double> eigenvalues;
  double max_distance = 0;  // between two landmarks
  // The smallest nonzero distance from a point to a landmark (infinite if there is none),
  // and the number of such pairs at that distance. Many ties indicate a lattice.
  double min_distance = 0;
  std::size_t min_distance_count = 0;
};

// `landmarks` must not be empty. Throws Error("missing") on an undefined distance.
LandmarkScaling compute_landmark_scaling(const Distances& distances,
                                         const Indices& landmarks,
                                         LandmarkOptions options);

}  // namespace steady
