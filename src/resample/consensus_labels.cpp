#include "resample/consensus_labels.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "support/job.h"
#include "tree/dendrogram.h"

namespace steady::resample {

namespace {

ItemConsensus make_zero_sums(std::size_t point_count, std::size_t cluster_count) {
  ItemConsensus items{Matrix(point_count, cluster_count),
                      Matrix(point_count, cluster_count)};
  std::fill_n(items.sums.get_column(0), point_count * cluster_count, 0);
  std::fill_n(items.pairs.get_column(0), point_count * cluster_count, 0);
  return items;
}

// One more than the highest label of a resample, and 1 if its fit failed.
std::size_t count_label_values(const int* labels, std::size_t point_count) {
  return std::max(*std::max_element(labels, labels + point_count), 0) + 1;
}

// Sums the numerators and the denominators of the consensus separately, which takes one
// contingency table per resample. A point whose entry of `labels` is 0 is in no cluster.
ItemConsensus pool_item_consensus(const Assignments& assignments, std::size_t k_index,
                                  const int* labels, std::size_t cluster_count) {
  const std::size_t n = assignments.point_count;
  ItemConsensus items = make_zero_sums(n, cluster_count);
  for (std::size_t resample = 0; resample < assignments.resample_count; ++resample) {
    const int* const resampled = assignments.get_labels(k_index, resample);
    const std::size_t stride = count_label_values(resampled, n);
    std::vector<double> table(stride * (cluster_count + 1));
    std::vector<double> drawn(cluster_count + 1);
    for (std::size_t i = 0; i < n; ++i) {
      if (resampled[i] >= 0) ++drawn[labels[i]];
      if (resampled[i] > 0) ++table[labels[i] * stride + resampled[i]];
    }
    for (std::size_t cluster = 1; cluster <= cluster_count; ++cluster) {
      check_interrupt();
      double* const sums = items.sums.get_column(cluster - 1);
      double* const pairs = items.pairs.get_column(cluster - 1);
      for (std::size_t i = 0; i < n; ++i) {
        if (resampled[i] < 0) continue;
        const double self = static_cast<std::size_t>(labels[i]) == cluster ? 1 : 0;
        pairs[i] += drawn[cluster] - self;
        if (resampled[i] > 0) sums[i] += table[cluster * stride + resampled[i]] - self;
      }
    }
  }
  return items;
}

// A fixed sample of the points, plus a member of each resampled cluster that it misses,
// so that a small distinct group is in the tree.
Indices select_landmarks(const Assignments& assignments, std::size_t k_index) {
  constexpr std::size_t kMaxAdded = kConsensusExactLimit / 5;
  const std::size_t n = assignments.point_count;
  Indices landmarks = make_fixed_permutation(n);
  landmarks.resize(kConsensusExactLimit - kMaxAdded);
  for (std::size_t resample = 0; resample < assignments.resample_count; ++resample) {
    check_interrupt();
    const int* const labels = assignments.get_labels(k_index, resample);
    std::vector<bool> is_covered(count_label_values(labels, n));
    for (const std::size_t point : landmarks) {
      if (labels[point] > 0) is_covered[labels[point]] = true;
    }
    for (std::size_t i = 0; i < n && landmarks.size() < kConsensusExactLimit; ++i) {
      if (labels[i] <= 0 || is_covered[labels[i]]) continue;
      is_covered[labels[i]] = true;
      landmarks.push_back(i);
    }
  }
  // A point that no resample drew is at distance 1 from all, and would be a cluster.
  const auto is_never_drawn = [&](std::size_t point) {
    for (std::size_t resample = 0; resample < assignments.resample_count; ++resample) {
      if (assignments.get_labels(k_index, resample)[point] >= 0) return false;
    }
    return true;
  };
  const auto drawn_end = std::stable_partition(landmarks.begin(), landmarks.end(),
                                               std::not_fn(is_never_drawn));
  if (drawn_end - landmarks.begin() > 1) landmarks.erase(drawn_end, landmarks.end());
  return landmarks;
}

// Fills the zeros of `labels`, and renumbers the clusters by their first points.
void assign_by_item_consensus(const ItemConsensus& items, std::vector<int>& labels) {
  const MatrixView sums = items.sums.get_view();
  const MatrixView pairs = items.pairs.get_view();
  std::vector<int> numbers(sums.col_count + 1);
  int last_number = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    std::size_t best = labels[i];
    double highest = -1;
    for (std::size_t cluster = 0; labels[i] == 0 && cluster < sums.col_count; ++cluster) {
      const double consensus = sums(i, cluster) / std::max(pairs(i, cluster), 1.0);
      if (consensus <= highest) continue;
      highest = consensus;
      best = cluster + 1;
    }
    if (numbers[best] == 0) numbers[best] = ++last_number;
    labels[i] = numbers[best];
  }
}

}  // namespace

std::vector<int> compute_consensus_labels(const Assignments& assignments,
                                          std::size_t k_index, std::size_t cluster_count,
                                          Linkage linkage) {
  const std::size_t n = assignments.point_count;
  const bool is_exact = n <= kConsensusExactLimit;
  const Indices rows =
      is_exact ? make_index_sequence(n) : select_landmarks(assignments, k_index);
  const Consensus distances(assignments, k_index, Consensus::Form::kDistance, rows);
  std::vector<int> row_labels = cut_tree(build_tree(distances, {linkage, false}),
                                         std::min(cluster_count, rows.size()));
  if (is_exact) return row_labels;

  std::vector<int> labels(n);
  for (std::size_t i = 0; i < rows.size(); ++i) labels[rows[i]] = row_labels[i];
  assign_by_item_consensus(
      pool_item_consensus(assignments, k_index, labels.data(), cluster_count), labels);
  return labels;
}

ItemConsensus compute_item_consensus(const Assignments& assignments, std::size_t k_index,
                                     const int* labels, std::size_t cluster_count) {
  if (assignments.point_count > kConsensusExactLimit) {
    return pool_item_consensus(assignments, k_index, labels, cluster_count);
  }
  ItemConsensus items = make_zero_sums(assignments.point_count, cluster_count);
  const Consensus consensus(assignments, k_index, Consensus::Form::kShare);
  for_each_tile(consensus, Pairs::kAll, [&](const Tile& tile, std::size_t) {
    for (std::size_t j = tile.cols.begin; j < tile.cols.end; ++j) {
      double* const sums = items.sums.get_column(labels[j] - 1);
      double* const pairs = items.pairs.get_column(labels[j] - 1);
      for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
        if (i == j || std::isnan(tile(i, j))) continue;
        sums[i] += tile(i, j);
        ++pairs[i];
      }
    }
  });
  return items;
}

}  // namespace steady::resample
