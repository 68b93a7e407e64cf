#include "resample/branch_support.h"

#include <algorithm>
#include <string>
#include <vector>

#include "distance/computed.h"
#include "distance/stored.h"
#include "support/error.h"

namespace steady::resample {

BranchMatcher::BranchMatcher(MatrixView x, Metric metric, TreeOptions options,
                             const Dendrogram& reference)
    : x_(x), metric_(metric), options_(options), leaf_ranks_(x.row_count) {
  if (metric.kind == MetricKind::kPearson || metric.kind == MetricKind::kCosine) {
    correlations_.emplace(x, metric.kind == MetricKind::kPearson);
  }
  const std::vector<Range> spans = compute_node_spans(reference);
  for (std::size_t leaf = 0; leaf < x.row_count; ++leaf)
    leaf_ranks_[leaf] = spans[leaf].begin;
  for (std::size_t merge = 0; merge < reference.merges.size(); ++merge) {
    merge_by_span_[encode_span(spans[x.row_count + merge])] = merge;
  }
}

Indices BranchMatcher::match_resample(const Indices& columns) const {
  try {
    return match_tree(build_resampled_tree(columns));
  } catch (const Error& error) {
    if (std::string(error.get_kind()) == "memory") throw;
    return {};
  }
}

Dendrogram BranchMatcher::build_resampled_tree(const Indices& columns) const {
  if (correlations_) {
    const Buffer<double> condensed = correlations_->compute_distances(columns);
    return build_tree(StoredDistances(condensed.data(), x_.row_count), options_);
  }
  const Matrix values = select_submatrix(x_, make_index_sequence(x_.row_count), columns);
  return build_tree(ComputedDistances(values.get_view(), metric_), options_);
}

Indices BranchMatcher::match_tree(const Dendrogram& tree) const {
  struct BranchNode {
    Range span;  // the smallest interval of ranks that contains its leaves
    std::size_t leaf_count;
  };
  std::vector<BranchNode> nodes;
  nodes.reserve(2 * x_.row_count);
  for (const std::size_t rank : leaf_ranks_) nodes.push_back({{rank, rank + 1}, 1});
  Indices matches;
  for (const Merge& merge : tree.merges) {
    const BranchNode left = nodes[merge.left];
    const BranchNode right = nodes[merge.right];
    const Range span = {std::min(left.span.begin, right.span.begin),
                        std::max(left.span.end, right.span.end)};
    nodes.push_back({span, left.leaf_count + right.leaf_count});
    if (span.size() != nodes.back().leaf_count) continue;
    const auto match = merge_by_span_.find(encode_span(span));
    if (match != merge_by_span_.end()) matches.push_back(match->second);
  }
  return matches;
}

}  // namespace steady::resample
