#include "selection/evidence.h"

#include <algorithm>
#include <cmath>

#include "selection/contrast.h"
#include "selection/null_model.h"
#include "selection/separation.h"
#include "support/parallel.h"

namespace steady::selection {

namespace {

// The bimodality index of a uniform distribution: a lower value is flatter than flat.
constexpr double kUniformBimodality = 1.8;
// The test of a bimodal split covers partitions into this many clusters or fewer. Each
// cluster needs a tenth of the rows and at least 8, or chance would find one.
constexpr std::size_t kMaxSplitK = 3;
constexpr std::size_t kMinSplitSize = 8;

struct NullThreshold {
  double z;
  // No real data follows the copula exactly, so a small excess is no evidence at any z.
  double excess;

  bool is_reached(const NullComparison& comparison, double other_z = 0) const {
    return comparison.excess > std::max(excess, (z - other_z) * comparison.deviation);
  }
};

// Its standard error under a uniform distribution, times the root of the row count.
constexpr double kBimodalityDeviation = 1.15;
// With fewer rows, the best split of uniform data is too often bimodal by chance.
constexpr std::size_t kMinBimodalRowCount = 40;
// With a bimodal split, the z values of the split and of the excess are summed, and must
// reach Stouffer's one-sided 5% level. Without one, the excess must be beyond that of
// nearly all real single classes.
constexpr NullThreshold kWithBimodality = {2.33, 0.03};
constexpr NullThreshold kWithoutBimodality = {3, 0.05};
// Multivariate heavy tails also give a large excess, but the families disagree on them.
constexpr double kMinAgreement = 2.0 / 3;

// Each separated group is tested, so its split needs Stouffer's 0.25% level.
constexpr NullThreshold kWithinGroup = {4, kWithBimodality.excess};

std::size_t get_min_split_size(std::size_t row_count) {
  return std::max(kMinSplitSize, (row_count + 9) / 10);
}

double compute_bimodality_z(double bimodality, std::size_t row_count) {
  return (kUniformBimodality - bimodality) * std::sqrt(static_cast<double>(row_count)) /
         kBimodalityDeviation;
}

// The rows of the two clusters of `fine` that lie mostly in one cluster of `coarse`.
Indices list_split_rows(const Candidate& coarse, const Candidate& fine) {
  Matrix counts(coarse.get_cluster_count(), fine.get_cluster_count());
  for (std::size_t row = 0; row < fine.labels.size(); ++row) {
    ++counts(coarse.labels[row] - 1, fine.labels[row] - 1);
  }
  Indices parents(fine.get_cluster_count());
  for (std::size_t cluster = 0; cluster < parents.size(); ++cluster) {
    const double* const column = counts.get_column(cluster);
    parents[cluster] = std::max_element(column, column + counts.get_row_count()) - column;
  }
  Indices rows;
  for (std::size_t row = 0; row < fine.labels.size(); ++row) {
    if (std::count(parents.begin(), parents.end(), parents[fine.labels[row] - 1]) > 1) {
      rows.push_back(row);
    }
  }
  return rows;
}

double find_lowest_bimodality(MatrixView x, const std::vector<Candidate>& candidates) {
  const Matrix points = transpose_matrix(x);
  const std::size_t min_size = get_min_split_size(x.row_count);
  std::vector<double> values(candidates.size(), kInfinity);
  parallel_for(candidates.size(), [&](std::size_t index, std::size_t) {
    const Candidate& candidate = candidates[index];
    if (candidate.get_cluster_count() <= kMaxSplitK &&
        candidate.get_min_size() >= min_size) {
      values[index] = compute_bimodality(points.get_view(), candidate.labels);
    }
  });
  return *std::min_element(values.begin(), values.end());
}

Evidence test_overlap(MatrixView x, const std::vector<Candidate>& candidates,
                      const SeededRandom& random) {
  Evidence evidence;
  evidence.bimodality = find_lowest_bimodality(x, candidates);
  const bool is_bimodal =
      x.row_count >= kMinBimodalRowCount && evidence.bimodality < kUniformBimodality;
  const bool is_agreed = candidates.front().agreement > kMinAgreement;
  if (!is_bimodal && !is_agreed) return evidence;
  const double bimodality_z = compute_bimodality_z(evidence.bimodality, x.row_count);
  for (const NullComparison& comparison : compare_with_null(x, random)) {
    evidence.null_z =
        std::fmax(evidence.null_z, comparison.excess / comparison.deviation);
    if ((is_bimodal && comparison.k <= kMaxSplitK &&
         kWithBimodality.is_reached(comparison, bimodality_z)) ||
        (is_agreed && kWithoutBimodality.is_reached(comparison))) {
      evidence.basis = Basis::kNullExcess;
    }
  }
  return evidence;
}

}  // namespace

Evidence grade_evidence(MatrixView x, const std::vector<Candidate>& candidates,
                        const ValleyPartition& valleys, bool is_discrete,
                        const SeededRandom& random) {
  if (candidates.empty()) return {Basis::kTooFewRows};
  const Candidate& best = candidates.front();
  if (valleys.group_count == best.get_cluster_count()) {
    return {Basis::kValleys, valleys.separation};
  }
  const auto is_same_modes = [&](const Candidate& candidate) {
    return candidate.family == Family::kModes &&
           candidate.get_cluster_count() == best.get_cluster_count();
  };
  if (std::any_of(candidates.begin(), candidates.end(), is_same_modes))
    return {Basis::kModes};
  if (valleys.group_count > 1) {
    const double separation = compute_min_separations(x, {best.labels}).front();
    return {separation >= kSeparationThreshold ? Basis::kValleys : Basis::kSomeValleys,
            separation};
  }
  if (x.row_count < 2 * kMinSplitSize) return {Basis::kTooFewRows};
  return is_discrete ? Evidence{Basis::kNoValley} : test_overlap(x, candidates, random);
}

bool has_bimodal_split(MatrixView x, const Candidate& coarse, const Candidate& fine,
                       const SeededRandom& random) {
  const Indices rows = list_split_rows(coarse, fine);
  RowLabels labels;
  for (const std::size_t row : rows) labels.push_back(fine.labels[row]);
  const Indices sizes = canonicalise_labels(labels);
  if (fine.agreement <= kMinAgreement || rows.size() < kMinBimodalRowCount ||
      sizes.size() != 2 ||
      std::min(sizes[0], sizes[1]) < get_min_split_size(rows.size())) {
    return false;
  }
  const Matrix group = select_rows(x, rows);
  const double bimodality_z = compute_bimodality_z(
      compute_bimodality(transpose_matrix(group.get_view()).get_view(), labels),
      rows.size());
  return bimodality_z > 0 &&
         kWithinGroup.is_reached(compare_with_null(group.get_view(), random).front(),
                                 bimodality_z);
}

}  // namespace steady::selection
