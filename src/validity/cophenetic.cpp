// Two points join at the latest merge between them in leaf order. So if a is the row
// of a strip that point j joins first, then j joins any other row i at the later of the
// merges (j, a) and (a, i), and a strip needs only its own table and one a for each j.
#include "validity/cophenetic.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "distance/dot_distances.h"
#include "distance/tile_blocks.h"
#include "distance/undefined.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

// Steps count from 1 here, so that 0 is where a point joins itself.
struct OrderedTree {
  Indices position;                     // of each point
  std::vector<std::uint32_t> gap_step;  // between positions p - 1 and p
  std::vector<double> heights;          // of each step, minus their mean over pairs
  double height_squares = 0;            // over pairs

  explicit OrderedTree(const Dendrogram& tree)
      : position(tree.get_leaf_count()),
        gap_step(tree.get_leaf_count()),
        heights(tree.get_leaf_count()) {
    const std::size_t n = tree.get_leaf_count();
    const std::vector<Range> spans = compute_node_spans(tree);
    for (std::size_t point = 0; point < n; ++point) position[point] = spans[point].begin;
    std::vector<double> pairs(n);
    double total = 0;
    for (std::size_t step = 1; step < n; ++step) {
      const Merge& merge = tree.merges[step - 1];
      gap_step[spans[merge.right].begin] = static_cast<std::uint32_t>(step);
      pairs[step] =
          static_cast<double>(spans[merge.left].size() * spans[merge.right].size());
      // Measured from the top, equal heights are exactly 0.
      heights[step] = merge.height - tree.merges.back().height;
      total += pairs[step] * heights[step];
    }
    for (std::size_t step = 1; step < n; ++step) {
      heights[step] -= total / static_cast<double>(count_pairs(n));
      height_squares += pairs[step] * heights[step] * heights[step];
    }
  }
};

struct CopheneticSums {
  double distances = 0;
  double squares = 0;
  double products = 0;

  void add(const CopheneticSums& other) {
    distances += other.distances;
    squares += other.squares;
    products += other.products;
  }
};

class StripScorer {
 public:
  StripScorer(const OrderedTree& tree, double origin)
      : tree_(tree), origin_(origin), anchors_(tree.position.size()) {}

  void add(const Tile& tile) {
    if (tile.cols.begin == tile.rows.begin) start_strip(tile);
    for (std::size_t col = std::max(tile.cols.begin, tile.rows.end); col < tile.cols.end;
         col += kBlockSide) {
      const std::size_t count = std::min(kBlockSide, tile.cols.end - col);
      simd::TreeRow paths[kBlockSide];
      for (std::size_t j = 0; j < count; ++j) {
        const Anchor anchor = anchors_[tree_.position[col + j]];
        paths[j] = {static_cast<double>(anchor.step), tree_.heights[anchor.step],
                    &steps_[anchor.row * kBlockSide], &heights_[anchor.row * kBlockSide]};
      }
      transpose_tile_block(tile, col, transposed_.data());
      simd::add_moments(transposed_.data(), paths, count, origin_, moments_);
    }
  }

  CopheneticSums get_total() const {
    CopheneticSums sums = diagonal_;
    for (std::size_t i = 0; i < kBlockSide; ++i) {
      sums.add({moments_.distances[i], moments_.squares[i], moments_.products[i]});
    }
    return sums;
  }

 private:
  struct Anchor {
    std::uint32_t step;
    std::uint32_t row;
  };

  void start_strip(const Tile& tile) {
    moments_ = {};
    diagonal_ = {};
    build_strip_tables(tile.rows);
    for (std::size_t i = 0; i < tile.rows.size(); ++i) {
      for (std::size_t j = i + 1; j < tile.rows.size(); ++j) {
        const double distance = tile.get_row(tile.rows.begin + i)[j] - origin_;
        diagonal_.add(
            {distance, distance * distance, distance * heights_[i * kBlockSide + j]});
      }
    }
  }

  // One sweep from the left and one from the right find each position's anchor.
  void build_strip_tables(Range points) {
    constexpr std::uint32_t kNoStep = std::numeric_limits<std::uint32_t>::max();
    const auto position = [&](std::size_t row) {
      return tree_.position[points.begin + row];
    };
    Indices rows = make_index_sequence(points.size());
    std::sort(rows.begin(), rows.end(),
              [&](std::size_t a, std::size_t b) { return position(a) < position(b); });

    std::uint32_t step_before[kBlockSide];
    Anchor nearest_anchor{kNoStep, 0};
    for (std::size_t index = 0, next = 0; index < anchors_.size(); ++index) {
      nearest_anchor.step = std::max(nearest_anchor.step, tree_.gap_step[index]);
      if (next < rows.size() && index == position(rows[next])) {
        step_before[next] = nearest_anchor.step;
        nearest_anchor = {0, static_cast<std::uint32_t>(rows[next++])};
      }
      anchors_[index] = nearest_anchor;
    }
    nearest_anchor = {kNoStep, 0};
    for (std::size_t index = anchors_.size(); index-- > 0;) {
      if (anchors_[index].step <= nearest_anchor.step) {
        if (anchors_[index].step == 0) nearest_anchor = anchors_[index];
      } else {
        anchors_[index] = nearest_anchor;
      }
      nearest_anchor.step = std::max(nearest_anchor.step, tree_.gap_step[index]);
    }

    for (std::size_t a = 0; a < rows.size(); ++a) {
      std::uint32_t step = 0;
      for (std::size_t b = a; b < rows.size(); ++b) {
        if (b > a) step = std::max(step, step_before[b]);
        for (const std::size_t cell :
             {rows[a] * kBlockSide + rows[b], rows[b] * kBlockSide + rows[a]}) {
          steps_[cell] = step;
          heights_[cell] = tree_.heights[step];
        }
      }
    }
  }

  const OrderedTree& tree_;
  double origin_;
  std::vector<Anchor> anchors_;  // by position
  Buffer<double> steps_{kBlockSide * kBlockSide};
  Buffer<double> heights_{kBlockSide * kBlockSide};
  Buffer<double> transposed_{kBlockSide * kBlockSide};
  simd::CopheneticMoments moments_{};
  CopheneticSums diagonal_;
};

// Centring on any one distance avoids cancellation in the sum of squares.
double get_reference_distance(const Distances& distances) {
  Tile tile;
  tile.rows = {0, 1};
  tile.cols = {0, std::min(distances.size(), kBlockSide)};
  tile.pairs = Pairs::kUpper;
  distances.fill(tile);
  return tile(0, tile.cols.end - 1);
}

}  // namespace

double compute_cophenetic_correlation(const Distances& distances,
                                      const Dendrogram& tree) {
  const std::size_t n = distances.size();
  const OrderedTree ordered_tree(tree);
  const double origin = get_reference_distance(distances);
  std::vector<std::optional<StripScorer>> scorers(get_worker_count());
  std::vector<CopheneticSums> strips(divide_up(n, kBlockSide));
  const ApproximateDistances approximate(distances);
  for_each_tile(*approximate, Pairs::kUpper, [&](const Tile& tile, std::size_t worker) {
    std::optional<StripScorer>& slot = scorers[worker];
    StripScorer& scorer = slot ? *slot : slot.emplace(ordered_tree, origin);
    scorer.add(tile);
    if (tile.cols.end == n) strips[tile.rows.begin / kBlockSide] = scorer.get_total();
  });
  CopheneticSums total;
  for (const CopheneticSums& strip : strips) total.add(strip);
  if (std::isnan(total.distances)) throw_undefined_distance();
  const double squares =
      total.squares -
      total.distances * (total.distances / static_cast<double>(count_pairs(n)));
  if (squares <= 0 || ordered_tree.height_squares == 0) {
    return kUndefined;
  }
  return std::clamp(
      total.products / std::sqrt(squares) / std::sqrt(ordered_tree.height_squares), -1.0,
      1.0);
}

}  // namespace steady
