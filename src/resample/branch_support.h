// Which branches of a tree recur in the tree of resampled columns (Felsenstein 1985).
#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>

#include "distance/metric.h"
#include "hclust/build_tree.h"
#include "resample/resampled_correlations.h"
#include "support/matrix.h"
#include "tree/dendrogram.h"

namespace steady::resample {

class BranchMatcher {
 public:
  // `reference` is the tree of the rows of `x`, which is borrowed.
  BranchMatcher(MatrixView x, Metric metric, TreeOptions options,
                const Dendrogram& reference);

  // The indices of the reference's merges whose leaf sets are also branches of the tree
  // of x[, columns]. Empty if a distance is undefined there; otherwise the root matches.
  // Safe to call from several threads.
  Indices match_resample(const Indices& columns) const;

 private:
  Dendrogram build_resampled_tree(const Indices& columns) const;
  Indices match_tree(const Dendrogram& tree) const;
  std::size_t encode_span(Range span) const {
    return span.begin * x_.row_count + span.size();
  }

  MatrixView x_;
  Metric metric_;
  TreeOptions options_;
  std::optional<ResampledCorrelations> correlations_;
  // In the reference's leaf order each of its branches is an interval (Day 1985).
  Indices leaf_ranks_;
  std::unordered_map<std::size_t, std::size_t> merge_by_span_;
};

}  // namespace steady::resample
