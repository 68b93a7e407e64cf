#pragma once

#include <cstddef>
#include <vector>

#include "kmeans/centres.h"
#include "kmeans/data.h"

namespace steady::kmeans {

struct Reassignment {
  std::size_t point;
  Label to;
};

// Lloyd's centres between iterations. The reference sums every row at each iteration.
// Updating for the reassigned rows is far cheaper but rounds differently, so this keeps a
// bound on the difference, and recomputes the means if it could change a comparison.
class RunningMeans {
 public:
  // The maximum distance of a centre from the reference's, in rounded units.
  static constexpr float kMaxError = 0x1p-27F;

  RunningMeans(const KmeansData& data, Centres& centres);

  // Every row starts in cluster 0, so the first call lists only the others.
  void apply_reassignments(const std::vector<Reassignment>& moves);

  // The nearest centre under the reference's means.
  Label find_nearest(const double* row);

  // Makes the centres bit-identical to the reference's.
  void make_exact();

  const Labels& get_labels() const { return labels_; }

 private:
  void recompute_means();
  void update_mean(std::size_t cluster, const double* row, int change);
  double get_summation_error(std::size_t cluster) const;

  const KmeansData& data_;
  Centres& centres_;
  Labels labels_;
  double roundoff_;             // of one operation on a row
  std::vector<double> errors_;  // from each centre to the true mean
  double max_error_ = 0;        // from any centre to the reference's
  bool are_means_ = false;
  std::vector<double> scratch_;
};

}  // namespace steady::kmeans
