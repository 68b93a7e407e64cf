#include "distance/kd_search.h"

#include <algorithm>

#include "support/parallel.h"

namespace steady {

namespace {

// The feature count from which the sketch filter is faster than direct matching.
constexpr std::size_t kMinFilteredFeatures = 6;
// The feature count from which the box test of a small node rarely prunes it.
constexpr std::size_t kMinLooseBoxFeatures = 24;
constexpr std::size_t kMinTestedNodeSize = 4;

}  // namespace

KdPoints::KdPoints(MatrixView x)
    : order(build_kd_order(
          x, x.col_count >= kMinFilteredFeatures ? kMaxBlock : kMaxBlock / 2)),
      points(x, order.layout.get_order()) {}

KdSearch::KdSearch(MatrixView x)
    : indexed_(x), boxes_(4 * get_layout().get_block_count() * x.col_count) {
  const BlockLayout& layout = indexed_.order.layout;
  const std::size_t grain =
      divide_up(get_points_per_task(x.col_count), layout.get_block_size());
  parallel_ranges(layout.get_block_count(), grain, [this](Range blocks, std::size_t) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
      compute_leaf_box(block);
    }
  });
  compute_branch_boxes(layout.get_root());
  if (x.col_count >= kMinFilteredFeatures) {
    sketch_.emplace(indexed_.points, get_box(layout.get_root()),
                    get_box(layout.get_root()) + x.col_count);
  }
}

void KdSearch::compute_leaf_box(std::size_t block) {
  const BlockLayout& layout = indexed_.order.layout;
  double* const bounds = get_box(BlockNode::make_leaf(block));
  for (std::size_t feature = 0; feature < get_feature_count(); ++feature) {
    double low = indexed_.points(layout.get_block_start(block), feature);
    double high = low;
    for (std::size_t point = layout.get_block_start(block);
         point < layout.get_block_start(block + 1); point += simd::kPanel) {
      const double* const values =
          indexed_.points.get_panels_from(point) + feature * simd::kPanel;
      for (std::size_t lane = 0; lane < simd::kPanel; ++lane) {
        low = std::min(low, values[lane]);
        high = std::max(high, values[lane]);
      }
    }
    bounds[feature] = low;
    bounds[get_feature_count() + feature] = high;
  }
}

void KdSearch::compute_branch_boxes(BlockNode node) {
  if (node.is_leaf()) return;
  compute_branch_boxes(node.get_left_child());
  compute_branch_boxes(node.get_right_child());
  const double* const left = get_box(node.get_left_child());
  const double* const right = get_box(node.get_right_child());
  double* const bounds = get_box(node);
  for (std::size_t low = 0, high = get_feature_count(); low < get_feature_count();
       ++low, ++high) {
    bounds[low] = std::min(left[low], right[low]);
    bounds[high] = std::max(left[high], right[high]);
  }
}

class KdSearch::Descent {
 public:
  Descent(const KdSearch& tree, const KdPoints& source, Query& query,
          const MatchCallback& on_matches, const RowFilter& row_filter)
      : tree_(tree),
        source_(source),
        query_(query),
        on_matches_(on_matches),
        row_filter_(row_filter),
        start_(source.order.layout.get_block_start(query.block)),
        min_tested_size_(
            tree.get_feature_count() >= kMinLooseBoxFeatures ? kMinTestedNodeSize : 1) {}

  void visit_node(BlockNode node, BitMask rows) {
    rows &= query_.rows;
    if (rows == 0 || !query_.overlaps_node(node)) return;
    const bool contains_query = &source_ == &tree_.indexed_ &&
                                node.begin <= query_.block && query_.block < node.end;
    if (row_filter_) rows = row_filter_(node, rows);
    if (rows != 0 && !contains_query && node.size() >= min_tested_size_) {
      const double* const low = tree_.get_box(node);
      rows = simd::find_balls_intersecting_box(make_balls(rows), low,
                                               low + tree_.get_feature_count());
    }
    if (rows == 0) return;
    if (node.is_leaf()) return match_block(node.begin, rows);

    const Split& split = tree_.indexed_.order.splits[node.get_id()];
    const bool left_first =
        contains_query
            ? query_.block < node.get_middle()
            : source_.points(start_ + find_lowest_bit(rows), split.feature) < split.value;
    visit_node(left_first ? node.get_left_child() : node.get_right_child(), rows);
    visit_node(left_first ? node.get_right_child() : node.get_left_child(), rows);
  }

 private:
  simd::Balls make_balls(BitMask rows) const {
    return {source_.points.get_panels_from(start_), tree_.get_feature_count(),
            query_.radii.data(), rows};
  }

  void match_block(std::size_t block, BitMask rows) {
    constexpr std::size_t kFeaturesPerInterruptCheck = 4096;
    unchecked_feature_count_ += tree_.get_feature_count();
    if (unchecked_feature_count_ >= kFeaturesPerInterruptCheck) {
      check_interrupt();
      unchecked_feature_count_ = 0;
    }
    const BlockLayout& layout = tree_.indexed_.order.layout;
    const double* const cols =
        tree_.indexed_.points.get_panels_from(layout.get_block_start(block));
    if (tree_.sketch_) {
      if (!sketched_)
        sketched_ = tree_.sketch_->make_rows(source_.points.get_panels_from(start_));
      simd::match_filtered(make_balls(rows),
                           tree_.sketch_->pair_with_block(*sketched_, block), cols,
                           layout.get_row_mask(block), matches_);
    } else {
      simd::match_directly(make_balls(rows), cols, layout.get_row_mask(block), matches_);
    }
    if (matches_.rows != 0) on_matches_(block, matches_);
  }

  Matches matches_;
  const KdSearch& tree_;
  const KdPoints& source_;
  Query& query_;
  const MatchCallback& on_matches_;
  const RowFilter& row_filter_;
  std::size_t start_;
  std::size_t min_tested_size_;
  std::size_t unchecked_feature_count_ = 0;
  std::optional<Sketch::SketchRows> sketched_;
};

void KdSearch::scan_from(const KdPoints& source, Query& query,
                         const MatchCallback& on_matches,
                         const RowFilter& row_filter) const {
  Descent(*this, source, query, on_matches, row_filter)
      .visit_node(get_layout().get_root(), query.rows);
}

}  // namespace steady
