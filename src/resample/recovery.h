// The recovery of each cluster in a resample (Hennig 2007).
#pragma once

#include <cstddef>
#include <vector>

#include "adapter/sample.h"

namespace steady::resample {

struct Recovery {
  // For each original cluster, its greatest Jaccard coefficient with a new one, on the
  // sampled points. It is 0 if the cluster has none of them.
  std::vector<double> jaccard;
  // The population's rows that were compared, and those of them that are in their
  // cluster's best match. Noise is recovered if it is noise again.
  Indices compared;
  Indices recovered;
};

// `original` has a label for each row of the population: up to `cluster_count`, 0 for
// noise, or negative for none.
Recovery compute_recovery(const int* original, std::size_t cluster_count,
                          const Sample& sample, const std::vector<int>& labels);

// The Jaccard coefficients that are known when the fit to `sample` fails: 0 for a cluster
// with no sampled point, and NaN for the others. Such a cluster's absence is often the
// cause of the failure, so leaving the resample out would overstate its stability.
std::vector<double> score_failed_resample(const int* original, std::size_t cluster_count,
                                          const Sample& sample);

}  // namespace steady::resample
