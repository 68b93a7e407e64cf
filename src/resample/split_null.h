// The null distribution of SigClust (Liu et al. 2008): the 2-means cluster index of data
// drawn from one Gaussian.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace steady::resample {

// The index is invariant to rotation, so the covariance is given by its eigenvalues.
struct SplitNull {
  std::size_t row_count = 0;      // at least 3
  std::vector<double> variances;  // the eigenvalues above noise_variance
  double noise_variance = 0;
  std::size_t noise_dimensions = 0;  // the multiplicity of noise_variance
  std::size_t start_count = 1;       // of k-means
};

// The within-cluster share of the total sum of squares in one simulated data set. The
// cost is independent of noise_dimensions once that exceeds row_count.
double simulate_cluster_index(const SplitNull& null, std::uint64_t seed);

}  // namespace steady::resample
