// The memberships of rows under fixed parameters.
#pragma once

#include <cstddef>

#include "mixture/data.h"
#include "mixture/model.h"

namespace steady::mixture {

// Sums over the rows, with their weights. A row's class is that of its largest
// membership.
struct Classification {
  double entropy = 0;
  double log_largest = 0;  // of the log of the largest membership
  Values sizes;            // by class
  Values largest_sums;     // of the largest membership, by class
};

// Output arrays with an entry per row; any may be null. `z` is n by G, column-major.
struct RowResults {
  double* z = nullptr;
  double* largest = nullptr;
  std::size_t* labels = nullptr;
  double* log_densities = nullptr;
};

Classification classify_rows(const Data& data, const Parameters& parameters,
                             const RowResults& results = {});

}  // namespace steady::mixture
