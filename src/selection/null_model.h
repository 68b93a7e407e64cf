// Compares the data with simulated data that has no groups: a Gaussian copula with the
// data's rank correlations and its margins made unimodal (after Helgeson, Vock and Bair
// 2021). Skew, bounds and heavy tails of single columns are therefore no evidence.
#pragma once

#include <vector>

#include "selection/family_fitter.h"
#include "support/matrix.h"

namespace steady::selection {

// The log of the k-means within-cluster sum of squares over the total, at one k.
struct NullComparison {
  std::size_t k = 0;
  double excess = 0;     // the mean of the simulations minus the observed value
  double deviation = 0;  // the standard deviation of the simulations
};

// One comparison for each k from 2 to 6. `x` has at least 16 rows, and no ties.
std::vector<NullComparison> compare_with_null(MatrixView x, const SeededRandom& random);

}  // namespace steady::selection
