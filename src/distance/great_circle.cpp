#include "distance/great_circle.h"

#include <algorithm>
#include <cmath>

#include "support/constants.h"
#include "support/error.h"

namespace steady {

namespace {

constexpr double kHalfTurn = 3.14159265358979323846;
constexpr double kRadiansPerDegree = kHalfTurn / 180;
// Twice the mean radius of the WGS 84 ellipsoid.
constexpr double kEarthDiameterKilometres = 2 * 6371.0088;

}  // namespace

Panels project_to_unit_sphere(const Panels& coordinates) {
  if (coordinates.get_feature_count() != 2) {
    throw Error("size", "The haversine metric needs 2 columns: longitude and latitude.");
  }
  Panels vectors(coordinates.size(), 3);
  for (std::size_t point = 0; point < coordinates.size(); ++point) {
    const double longitude = coordinates(point, 0) * kRadiansPerDegree;
    const double latitude = coordinates(point, 1) * kRadiansPerDegree;
    vectors(point, 0) = std::cos(latitude) * std::cos(longitude);
    vectors(point, 1) = std::cos(latitude) * std::sin(longitude);
    vectors(point, 2) = std::sin(latitude);
  }
  return vectors;
}

double chord_to_kilometres(double chord) {
  // std::min() returns its first argument if that is NaN.
  return kEarthDiameterKilometres * std::asin(std::min(chord / 2, 1.0));
}

double kilometres_to_chord(double kilometres) {
  const double half_angle = kilometres / kEarthDiameterKilometres;
  return half_angle < kHalfTurn / 2 ? 2 * std::sin(half_angle) : kInfinity;
}

}  // namespace steady
