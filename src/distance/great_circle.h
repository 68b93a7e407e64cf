// Great-circle distances on a spherical Earth. Such a distance is an increasing function
// of the chord between two unit vectors, so it shares the Euclidean kernels.
#pragma once

#include "distance/panels.h"

namespace steady {

// The unit vectors of points whose two features are longitude and latitude in degrees.
Panels project_to_unit_sphere(const Panels& coordinates);

double chord_to_kilometres(double chord);

// Infinite from half the circumference, so that the radius covers antipodal points.
double kilometres_to_chord(double kilometres);

}  // namespace steady
