// Agreement indices of two partitions. Equal partitions score exactly 1 on every index,
// and an empty table scores NaN.
#pragma once

#include <string>

#include "validity/contingency.h"

namespace steady {

// Hubert and Arabie (1985).
double compute_adjusted_rand(const Contingency& table);

// The pairs co-clustered in both partitions, as a fraction of those in either.
double compute_pair_jaccard(const Contingency& table);

// Fowlkes and Mallows (1983).
double compute_fowlkes_mallows(const Contingency& table);

// The denominator of mutual information: the larger or smaller of the two entropies,
// their geometric or arithmetic mean, or the joint entropy.
enum class Normalizer { kMax, kMin, kSqrt, kSum, kJoint };

Normalizer parse_normalizer(const std::string& name);

struct InformationScores {
  double normalized;
  double adjusted;  // for chance, as in Vinh, Epps and Bailey (2010)
};

InformationScores compute_information_scores(const Contingency& table,
                                             Normalizer normalizer);

}  // namespace steady
