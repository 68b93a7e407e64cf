// One start of each algorithm, with the same steps as stats::kmeans(). A comparison is
// decided in single precision, or from a bound on the drift of the centres, only if the
// reference's arithmetic must agree; otherwise it is recomputed in that arithmetic.
#pragma once

#include <cstddef>

#include "kmeans/centres.h"
#include "kmeans/data.h"

namespace steady::kmeans {

struct StartResult {
  Labels labels;
  std::size_t iterations = 0;  // max_iterations + 1 if it did not converge
};

// Each leaves the final centres in `centres`.
StartResult run_hartigan_wong(const KmeansData& data, Centres& centres,
                              std::size_t max_iterations);
StartResult run_lloyd(const KmeansData& data, Centres& centres,
                      std::size_t max_iterations);
StartResult run_macqueen(const KmeansData& data, Centres& centres,
                         std::size_t max_iterations);

// The nearest centre of each row. Ties go to the lowest index.
Labels assign_to_nearest(const KmeansData& data, const Centres& centres);

// Displacements are multiplied by this to cover their rounding to floats.
constexpr double kRoundUp = 1 + 0x1p-20;

}  // namespace steady::kmeans
