#include "kmeans/start_agreement.h"

#include <algorithm>

#include "support/parallel.h"
#include "validity/agreement.h"

namespace steady::kmeans {

namespace {

constexpr std::size_t kMaxStoredLabels = 4000000;

}  // namespace

StartAgreement::StartAgreement(std::size_t rows, const StartDraws& draws)
    : row_step_(
          divide_up(rows, std::max(kMinRowCount, kMaxStoredLabels / draws.start_count))),
      recorded_(draws.start_count) {}

// The result is 1-based, as cross_tabulate() requires.
Labels StartAgreement::subsample_labels(const Labels& labels) const {
  Labels subsample(divide_up(labels.size(), row_step_));
  for (std::size_t i = 0; i < subsample.size(); ++i)
    subsample[i] = labels[i * row_step_] + 1;
  return subsample;
}

void StartAgreement::record_labels(std::size_t start, const Labels& labels) {
  if (recorded_.size() > 1) recorded_[start] = subsample_labels(labels);
}

std::vector<double> StartAgreement::compute_agreement(const Labels& best) const {
  constexpr std::size_t kLabelsPerTask = std::size_t{1} << 16;
  const Labels target = subsample_labels(best);
  std::vector<double> scores(recorded_.size(), 1);
  const std::size_t grain = divide_up(kLabelsPerTask, target.size());
  parallel_ranges(scores.size(), grain, [&](Range starts, std::size_t) {
    for (std::size_t start = starts.begin; start < starts.end; ++start) {
      // Starts are not recorded if only one partition is possible.
      if (recorded_[start].empty()) continue;
      scores[start] = compute_adjusted_rand(
          cross_tabulate(recorded_[start].data(), target.data(), target.size()));
    }
  });
  return scores;
}

}  // namespace steady::kmeans
