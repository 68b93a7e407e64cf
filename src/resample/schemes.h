// Sampling schemes. Each makes the draws of its reference, in the same order.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "adapter/sample.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::resample {

using Scheme = std::function<Sample(Random& random)>;

// The population itself.
Scheme make_identity_scheme(const Population& population);

// Draws `rows` rows, then `cols` columns unless it is 0, and sorts both, as
// ConsensusClusterPlus does.
Scheme make_sorted_subset_scheme(const Population& population, std::size_t rows,
                                 std::size_t cols);

// `rows` rows in the order drawn, as in fpc::clusterboot().
Scheme make_shuffled_subset_scheme(const Population& population, std::size_t rows);

// The distinct rows of a bootstrap sample, by first appearance.
Scheme make_bootstrap_scheme(const Population& population);

// The coordinate system for simulation. If empty, the feature axes are used.
struct SimulationBasis {
  MatrixView axes;  // a column for each, and a row for each feature
  std::vector<double> origin;
};

struct Box {
  std::vector<double> lower;
  std::vector<double> upper;
};

// As many points as the population has, uniform in a box, as in cluster::clusGap().
Scheme make_uniform_box_scheme(const Population& population, SimulationBasis frame,
                               Box box);

// The population, each point replaced with the given probability by one that is uniform
// in a box.
Scheme make_noise_scheme(const Population& population, SimulationBasis frame, Box box,
                         double probability);

// The population plus Gaussian noise with these standard deviations along the axes.
Scheme make_jitter_scheme(const Population& population, MatrixView axes,
                          std::vector<double> standard_deviations);

}  // namespace steady::resample
