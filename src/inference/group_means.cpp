#include "inference/group_means.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "inference/replicates.h"
#include "support/job.h"

namespace steady::inference {

namespace {

class WeightedGroup {
 public:
  explicit WeightedGroup(const std::vector<double>& weights) : shares_(weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& share : shares_) {
      share /= total;
      squared_share_sum_ += share * share;
    }
  }

  // The mean of values from `draw_value`, and its variance. Sums are taken about the
  // first value, so that equal values have a variance of exactly 0.
  template <typename Draw>
  std::pair<double, double> estimate_mean(Draw draw_value) const {
    const double origin = draw_value();
    double shift = 0;
    double cross = 0;
    double squares = 0;
    for (std::size_t i = 1; i < shares_.size(); ++i) {
      const double term = shares_[i] * (draw_value() - origin);
      shift += term;
      cross += shares_[i] * term;
      squares += term * term;
    }
    const double variance = squares - shift * (2 * cross - shift * squared_share_sum_);
    return {origin + shift, std::max(variance, 0.0)};
  }

 private:
  std::vector<double> shares_;
  double squared_share_sum_ = 0;
};

}  // namespace

GroupMeans resample_group_means(const std::vector<double>& pool,
                                const std::vector<std::vector<double>>& group_weights,
                                std::size_t replicate_count, bool with_replacement) {
  const std::vector<WeightedGroup> groups(group_weights.begin(), group_weights.end());
  GroupMeans result{Matrix(groups.size(), replicate_count),
                    Matrix(groups.size(), replicate_count)};
  run_replicate_blocks(replicate_count, [&](Range replicates, DrawSequence sequence) {
    std::vector<double> values = pool;
    for (std::size_t rep = replicates.begin; rep < replicates.end; ++rep) {
      check_interrupt();
      std::size_t drawn_count = 0;
      const auto draw_again = [&] { return values[sequence.draw_index(values.size())]; };
      const auto draw_once = [&] { return sequence.draw_next(values, drawn_count++); };
      for (std::size_t group = 0; group < groups.size(); ++group) {
        const auto [mean, variance] = with_replacement
                                          ? groups[group].estimate_mean(draw_again)
                                          : groups[group].estimate_mean(draw_once);
        result.means(group, rep) = mean;
        result.variances(group, rep) = variance;
      }
    }
  });
  return result;
}

}  // namespace steady::inference
