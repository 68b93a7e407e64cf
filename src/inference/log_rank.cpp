#include "inference/log_rank.h"

#include <algorithm>

#include "inference/replicates.h"
#include "support/job.h"

namespace steady::inference {

namespace {

// A row's terms of the statistic, which do not depend on its group. The sums are over the
// event times at which the row is at risk, with d events among n rows at risk.
struct RowTerms {
  double score;        // its event indicator less the sum of d / n
  double pair_weight;  // the sum of d (n - d) / (n^2 (n - 1))
};

std::vector<RowTerms> compute_row_terms(const std::vector<double>& times,
                                        const std::vector<int>& events) {
  std::vector<RowTerms> terms(times.size());
  double hazard = 0;
  double pair_weight = 0;
  for (std::size_t end = times.size(); end > 0;) {
    std::size_t begin = end;
    double event_count = 0;
    while (begin > 0 && times[begin - 1] == times[end - 1])
      event_count += events[--begin];
    const auto at_risk = static_cast<double>(end);
    hazard += event_count / at_risk;
    if (end > 1) {
      pair_weight +=
          event_count * (at_risk - event_count) / (at_risk * at_risk * (at_risk - 1));
    }
    for (std::size_t row = begin; row < end; ++row)
      terms[row] = {events[row] - hazard, pair_weight};
    end = begin;
  }
  return terms;
}

// The covariance of the groups' scores is the Laplacian of `pair_sums`, where a pair of
// rows adds the pair weight of the one that leaves the risk set first. Eliminating the
// groups in turn gives the quadratic form with no subtraction of variances, and skips
// groups that are never at risk. Only entries (j, k) with j < k are read.
double eliminate_groups(std::vector<double>& scores, Matrix& pair_sums) {
  const std::size_t group_count = scores.size();
  double statistic = 0;
  for (std::size_t pivot = 0; pivot + 1 < group_count; ++pivot) {
    double variance = 0;
    for (std::size_t k = pivot + 1; k < group_count; ++k) variance += pair_sums(pivot, k);
    if (variance == 0) continue;
    statistic += scores[pivot] * scores[pivot] / variance;
    for (std::size_t j = pivot + 1; j < group_count; ++j) {
      const double factor = pair_sums(pivot, j) / variance;
      scores[j] += factor * scores[pivot];
      for (std::size_t k = j + 1; k < group_count; ++k)
        pair_sums(j, k) += factor * pair_sums(pivot, k);
    }
  }
  return statistic;
}

double compute_log_rank(const std::vector<RowTerms>& terms, const Indices& groups,
                        std::size_t group_count) {
  std::vector<double> scores(group_count);
  std::vector<double> at_risk(group_count);
  Matrix pair_sums(group_count, group_count);
  std::fill_n(pair_sums.get_column(0), group_count * group_count, 0.0);
  for (std::size_t row = 0; row < terms.size(); ++row) {
    double* const sums = pair_sums.get_column(groups[row]);
    for (std::size_t k = 0; k < group_count; ++k)
      sums[k] += terms[row].pair_weight * at_risk[k];
    scores[groups[row]] += terms[row].score;
    at_risk[groups[row]] += 1;
  }
  for (std::size_t k = 1; k < group_count; ++k)
    for (std::size_t j = 0; j < k; ++j) pair_sums(j, k) += pair_sums(k, j);
  return eliminate_groups(scores, pair_sums);
}

}  // namespace

std::vector<double> permute_log_rank(const std::vector<double>& times,
                                     const std::vector<int>& events,
                                     const Indices& group_sizes,
                                     std::size_t replicate_count) {
  const std::vector<RowTerms> terms = compute_row_terms(times, events);
  std::vector<double> statistics(replicate_count);
  run_replicate_blocks(replicate_count, [&](Range replicates, DrawSequence sequence) {
    Indices groups;
    for (std::size_t group = 0; group < group_sizes.size(); ++group)
      groups.insert(groups.end(), group_sizes[group], group);
    for (std::size_t rep = replicates.begin; rep < replicates.end; ++rep) {
      check_interrupt();
      for (std::size_t row = 0; row < groups.size(); ++row)
        sequence.draw_next(groups, row);
      statistics[rep] = compute_log_rank(terms, groups, group_sizes.size());
    }
  });
  return statistics;
}

}  // namespace steady::inference
