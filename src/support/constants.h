#pragma once

#include <limits>

namespace steady {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

}  // namespace steady
