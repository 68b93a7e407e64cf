// k-means with the results of stats::kmeans():
//
//   // On the host thread:
//   const StartDraws draws = StartSampler(x).draw_starts(random, k, options);
//   // On any thread:
//   const KmeansFit fit = fit_best_start(KmeansData(x), draws, options);
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "kmeans/centres.h"
#include "kmeans/data.h"
#include "kmeans/options.h"
#include "kmeans/starts.h"
#include "support/matrix.h"

namespace steady::kmeans {

struct KmeansFit {
  Labels labels;
  Matrix centres;
  Indices sizes;
  std::vector<double> within_squares;
  // The sum of within_squares, bit-identical under any relabelling of the clusters.
  double objective = 0;
  std::size_t iterations = 0;  // max_iterations + 1 if it did not converge
  std::vector<double> start_objectives;
  std::size_t unconverged_starts = 0;
};

// Receives the labels of each start, on the thread that computed them.
using StartObserver = std::function<void(std::size_t start, const Labels& labels)>;

// The start with the lowest objective. Ties go to the lowest start index.
KmeansFit fit_best_start(const KmeansData& data, const StartDraws& draws,
                         const KmeansOptions& options,
                         const StartObserver& observe = nullptr);

// One start, from the rows of `initial`.
KmeansFit fit_from_centres(const KmeansData& data, MatrixView initial,
                           const KmeansOptions& options);

// The nearest row of `centres` to each row of `x`. Ties go to the lowest index.
Labels find_nearest_centres(MatrixView x, MatrixView centres);

}  // namespace steady::kmeans
