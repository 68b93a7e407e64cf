#pragma once

#include <array>
#include <vector>

namespace steady::selection {

// An interval that is less dense than an interval on either side of it.
struct Valley {
  // The log-likelihood ratio against its being nearly as dense as the sparser of the two.
  // It is 0 if there is no valley. No shape is assumed, so a skewed distribution has
  // none.
  double evidence = 0;
  double middle = 0;
};

// The best valley between `low` and `high`, and the best that covers the point halfway.
// Beside a small group the two can differ, as a chance gap in the large one may score
// more.
std::array<Valley, 2> find_valleys(const std::vector<double>& sorted, double low,
                                   double high);

}  // namespace steady::selection
