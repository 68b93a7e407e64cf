// Agreement between two samples on the rows that they share (Ben-Hur et al. 2002).
#pragma once

#include <string>
#include <vector>

#include "resample/experiment.h"
#include "validity/contingency.h"

namespace steady::resample {

using AgreementIndex = double (*)(const Contingency& table);

// "ari", "fowlkes_mallows" or "jaccard".
AgreementIndex parse_agreement_index(const std::string& name);

// A score for each k: NaN if either fit failed, or if fewer than two rows can be scored.
// Both samples have their rows in ascending order.
std::vector<double> compute_overlap_agreement(const ClusteredSample& first,
                                              const ClusteredSample& second,
                                              AgreementIndex index);

}  // namespace steady::resample
