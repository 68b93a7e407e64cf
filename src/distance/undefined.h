#pragma once

#include "support/error.h"

namespace steady {

// Reports a NaN distance in data that passed the input checks.
[[noreturn]] inline void throw_undefined_distance() {
  throw Error("missing",
              "Some pairs of rows have no distance under this metric. Find them with "
              "is.na() on pairwise_distances(), then remove them or use another metric.");
}

}  // namespace steady
