#pragma once

#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "kmeans/kmeans.h"
#include "support/matrix.h"

namespace steady::kmeans {

// For each of the `cluster_count` clusters of `a`, the cluster of `b` that holds its
// rows, or -1 if it has none. Empty if `b` splits a cluster of `a`.
Labels match_clusters(const Labels& a, const Labels& b, std::size_t cluster_count);

// True if R's sum() of `within_squares`, which total `objective`, is the same in any
// order.
bool is_sum_exact(const std::vector<double>& within_squares, double objective);

// Keeps the start that stats::kmeans() would return: the first with the lowest objective
// as that function rounds it. Starts may arrive in any order, from any thread.
class BestStartSelector {
 public:
  BestStartSelector(MatrixView x, Algorithm algorithm)
      : x_(x), by_columns_(algorithm == Algorithm::kHartiganWong) {}

  void submit_fit(KmeansFit fit, std::size_t start);
  KmeansFit extract_best_fit() { return std::move(best_.fit); }

 private:
  struct StartEntry {
    KmeansFit fit;
    std::size_t start = 0;
    // The within-cluster sums in the reference's summation order, computed on demand.
    std::vector<double> reference_squares;
  };

  bool improves_on_best(StartEntry& candidate);

  MatrixView x_;
  bool by_columns_;
  std::mutex mutex_;
  StartEntry best_;
};

}  // namespace steady::kmeans
