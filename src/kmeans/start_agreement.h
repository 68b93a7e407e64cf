#pragma once

#include <cstddef>
#include <vector>

#include "kmeans/centres.h"
#include "kmeans/starts.h"

namespace steady::kmeans {

// The agreement of each start's partition with the best one. The best is known only at
// the end, so the labels are stored: of evenly spaced rows, if all would be too large.
class StartAgreement {
 public:
  // The label subsample has at least this many rows, however many starts there are.
  static constexpr std::size_t kMinRowCount = 500;

  StartAgreement(std::size_t rows, const StartDraws& draws);

  // Different starts may be recorded at the same time.
  void record_labels(std::size_t start, const Labels& labels);

  // The adjusted Rand index of each start with `best`.
  std::vector<double> compute_agreement(const Labels& best) const;

 private:
  Labels subsample_labels(const Labels& labels) const;

  std::size_t row_step_;
  std::vector<Labels> recorded_;
};

}  // namespace steady::kmeans
