#pragma once

#include <vector>

#include "selection/group.h"

namespace steady::selection {

// Two groups projected on their linear discriminant.
struct Projection {
  // For the members of the first group, then of the second. The centres are near -1/2
  // and 1/2. Empty if the groups have no spread, or no line between them.
  std::vector<double> coordinates;
  // How many directions of equal spread the groups' scatter amounts to.
  double effective_dimensions = 1;
};

// Fisher's discriminant, with the covariance shrunk towards a sphere. Each point is
// projected on the line fitted without it: in many dimensions, a line fitted to all of
// them would open a gap in unimodal data. Both cores must have two points or more.
Projection project_on_discriminant(Points points, const Group& first,
                                   const Group& second);

}  // namespace steady::selection
