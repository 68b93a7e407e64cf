#include "validity/cluster_folds.h"

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "distance/tile_blocks.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

// With more running results than this (128 MB), only the active strips store theirs, and
// each distance is computed twice.
constexpr std::size_t kMaxStoredResults = std::size_t{1} << 24;

// A strip's points, listed cluster by cluster for one labeling after another.
struct StripGroups {
  std::vector<std::uint8_t> rows;
  std::vector<simd::GroupRun> runs;
};

StripGroups group_strip(Range points, const std::vector<Labeling>& labelings,
                        const Indices& first_group) {
  StripGroups groups;
  Indices keys;
  for (std::size_t labeling_index = 0; labeling_index < labelings.size();
       ++labeling_index) {
    for (std::size_t point = points.begin; point < points.end; ++point) {
      const int label = labelings[labeling_index][point];
      if (label < 1) continue;
      keys.push_back((first_group[labeling_index] + label - 1) * kBlockSide +
                     (point - points.begin));
    }
  }
  std::sort(keys.begin(), keys.end());
  for (const std::size_t key : keys) {
    const std::uint32_t group = static_cast<std::uint32_t>(key / kBlockSide);
    if (groups.runs.empty() || groups.runs.back().group != group) {
      groups.runs.push_back({group, 0});
    }
    ++groups.runs.back().count;
    groups.rows.push_back(static_cast<std::uint8_t>(key % kBlockSide));
  }
  return groups;
}

class ClusterReducer {
 public:
  ClusterReducer(std::size_t n, const std::vector<Labeling>& labelings,
                 const std::vector<simd::Fold>& folds)
      : n_(n),
        folds_(folds),
        groups_(divide_up(n, kBlockSide)),
        completed_cols_(groups_.size()) {
    for (const Labeling& labels : labelings) {
      first_group_.push_back(first_group_.back() + count_cluster_sizes(labels).size());
    }
    parallel_ranges(groups_.size(), 64, [&](Range strips, std::size_t) {
      for (std::size_t strip = strips.begin; strip < strips.end; ++strip) {
        groups_[strip] =
            group_strip({strip * kBlockSide, std::min(n, (strip + 1) * kBlockSide)},
                        labelings, first_group_);
      }
    });
    table_size_ = folds.size() * first_group_.back() * kBlockSide;
    symmetric_ = table_size_ * groups_.size() <= kMaxStoredResults;
    tables_ =
        Buffer<double>(table_size_ * (symmetric_ ? groups_.size() : get_worker_count()));
    transposed_ = Buffer<double>(kBlockSide * kBlockSide * get_worker_count());
  }

  Pairs get_pairs() const { return symmetric_ ? Pairs::kUpper : Pairs::kAll; }

  void visit_tile(const Tile& tile, std::size_t worker,
                  const std::function<void(const StripFolds&)>& finish) {
    const std::size_t strip = tile.rows.begin / kBlockSide;
    // Each strip waits for the previous one, which keeps every point's distances in
    // order.
    if (symmetric_ && strip > 0) {
      wait_until([&] { return completed_cols_[strip - 1] >= tile.cols.end; });
    }
    double* const own = get_table(symmetric_ ? strip : worker);
    double* const transposed = transposed_.data() + worker * kBlockSide * kBlockSide;
    for (std::size_t col = tile.cols.begin; col < tile.cols.end; col += kBlockSide) {
      const std::size_t other = col / kBlockSide;
      if (col == 0) reset_table(own);
      transpose_tile_block(tile, col, transposed);
      fold_block(transposed, kBlockSide, groups_[other], own);
      if (!symmetric_ || other == strip) continue;
      if (strip == 0) reset_table(get_table(other));
      fold_block(get_tile_block(tile, col), Tile::kStride, groups_[strip],
                 get_table(other));
    }
    completed_cols_[strip] = tile.cols.end;
    if (tile.cols.end == n_) finish({tile.rows, own, first_group_});
  }

 private:
  double* get_table(std::size_t index) { return tables_.data() + index * table_size_; }

  void reset_table(double* table) const {
    for (const simd::Fold fold : folds_) {
      const double start = fold == simd::Fold::kMinimum ? kInfinity : 0;
      table = std::fill_n(table, first_group_.back() * kBlockSide, start);
    }
  }

  void fold_block(const double* values, std::size_t stride, const StripGroups& groups,
                  double* table) const {
    for (const simd::Fold fold : folds_) {
      simd::fold_rows(fold, {values, stride, groups.rows.data(), groups.runs.data(),
                             groups.runs.size(), table});
      table += first_group_.back() * kBlockSide;
    }
  }

  std::size_t n_;
  const std::vector<simd::Fold>& folds_;
  Indices first_group_{0};
  std::vector<StripGroups> groups_;
  std::vector<std::atomic<std::size_t>>
      completed_cols_;  // the columns that each strip has done
  std::size_t table_size_ = 0;
  bool symmetric_ = true;
  Buffer<double> tables_;
  Buffer<double> transposed_;
};

}  // namespace

Indices count_cluster_sizes(const Labeling& labels) {
  Indices sizes;
  for (const int label : labels) {
    if (label < 1) continue;
    if (static_cast<std::size_t>(label) > sizes.size()) sizes.resize(label);
    ++sizes[label - 1];
  }
  return sizes;
}

void fold_by_cluster(const Distances& distances, const std::vector<Labeling>& labelings,
                     const std::vector<simd::Fold>& folds,
                     const std::function<void(const StripFolds&)>& finish) {
  ClusterReducer reducer(distances.size(), labelings, folds);
  for_each_tile(distances, reducer.get_pairs(),
                [&](const Tile& tile, std::size_t worker) {
                  reducer.visit_tile(tile, worker, finish);
                });
}

}  // namespace steady
