// The two bootstraps of a mixture. A replicate whose fit fails is replaced by the next.
#pragma once

#include <cstddef>

#include "mixture/grid.h"
#include "mixture/simulation.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::resample {

struct MixtureTask {
  MatrixView x;
  mixture::ColumnSummary summary;
  mixture::GridOptions options;  // with a single model
  std::size_t replicate_count;
};

// The values of one replicate after another. There are fewer than replicate_count only
// if ten times as many attempts have failed.
struct Replicates {
  mixture::Values values;
  std::size_t failure_count = 0;
};

// Twice the log of the likelihood ratio of `larger` to `smaller`, each refitted from its
// own parameters, and `larger` from any random starts too, to samples from `null`
// (McLachlan 1987).
Replicates bootstrap_ratios(Random& random, const MixtureTask& task,
                            const mixture::SamplingModel& null,
                            const mixture::Parameters& smaller,
                            const mixture::Parameters& larger);

// The weights, the means and then the item probabilities, refitted to resampled rows from
// their memberships `z`, which keeps the components' numbering.
Replicates bootstrap_parameters(Random& random, const MixtureTask& task, MatrixView z,
                                const mixture::Parameters& fitted);

}  // namespace steady::resample
