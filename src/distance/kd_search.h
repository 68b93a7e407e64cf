#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "distance/kd_order.h"
#include "distance/neighbour_search.h"
#include "distance/panels.h"
#include "distance/sketch.h"

namespace steady {

// Points reordered into spatially compact blocks.
struct KdPoints {
  explicit KdPoints(MatrixView x);

  KdOrder order;
  Panels points;
};

// A k-d tree traversed by a block of queries at once; a query is pruned at the bounding
// boxes outside its radius. In high dimensions the boxes prune little, and the search
// becomes a filtered pass over tiles of pairs.
class KdSearch final : public NeighbourSearch {
 public:
  explicit KdSearch(MatrixView x);

  const BlockLayout& get_layout() const override { return indexed_.order.layout; }
  bool is_scan_expensive() const override { return sketch_.has_value(); }
  bool has_squared_keys() const override { return true; }

  void scan(Query& query, const MatchCallback& on_matches,
            const RowFilter& row_filter) const override {
    scan_from(indexed_, query, on_matches, row_filter);
  }

  // The query is a block of `source`, which must have the same features.
  void scan_from(const KdPoints& source, Query& query, const MatchCallback& on_matches,
                 const RowFilter& row_filter) const;

 private:
  class Descent;

  // The node's minimum of each feature, followed by its maximum of each.
  const double* get_box(BlockNode node) const {
    return &boxes_[node.get_id() * 2 * get_feature_count()];
  }
  double* get_box(BlockNode node) {
    return &boxes_[node.get_id() * 2 * get_feature_count()];
  }
  std::size_t get_feature_count() const { return indexed_.points.get_feature_count(); }
  void compute_leaf_box(std::size_t block);
  void compute_branch_boxes(BlockNode node);

  KdPoints indexed_;
  Buffer<double> boxes_;
  std::optional<Sketch> sketch_;
};

}  // namespace steady
