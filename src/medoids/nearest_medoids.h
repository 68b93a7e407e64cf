#pragma once

#include <cstddef>
#include <vector>

#include "distance/distances.h"

namespace steady {

struct NearestMedoids {
  Indices slots;  // indices in the list of medoids
  std::vector<double> distances;

  double get_cost() const;
  void assign_medoids_to_self(const Indices& medoids);
};

// Ties go to the first medoid in the list, but a medoid is assigned to itself. A point
// with no defined distance to any medoid has an infinite distance.
NearestMedoids find_nearest_medoids(const Distances& distances, const Indices& medoids);

}  // namespace steady
