#include "inference/share_difference.h"

#include <algorithm>
#include <cmath>

namespace steady::inference {

namespace {

// The share p <= sample.share whose score, size (share - p) / (p (1 - p)), is
// `multiplier` >= 0. Where the score cannot be that large, p is 0.
double compute_constrained_share(SampleShare sample, double multiplier) {
  const double count = sample.size * sample.share;
  const double sum = sample.size + multiplier;
  return 2 * count / (sum + std::sqrt(std::max(0.0, sum * sum - 4 * multiplier * count)));
}

double compute_variance(double first, double second, double first_size,
                        double second_size) {
  const double size = first_size + second_size;
  return (first * (1 - first) / first_size + second * (1 - second) / second_size) * size /
         (size - 1);
}

// Under a constraint on their difference, the most likely shares have opposite scores.
// The statistic grows with that Lagrange multiplier, whose logarithm is bisected.
double find_lower_bound(SampleShare first, SampleShare second, double critical_value) {
  const SampleShare complement = {1 - second.share, second.size};
  const double estimate = first.share - second.share;
  double low = -10;
  double high = 50;
  double bound = estimate;
  for (int step = 0; step < 52; ++step) {
    const double middle = (low + high) / 2;
    const double first_share = compute_constrained_share(first, std::exp(middle));
    const double second_share =
        1 - compute_constrained_share(complement, std::exp(middle));
    bound = first_share - second_share;
    const double variance =
        compute_variance(first_share, second_share, first.size, second.size);
    // The constant absorbs rounding where both shares are still at a limit.
    const bool is_rejected =
        estimate - bound > critical_value * std::sqrt(std::max(variance, 0.0)) + 1e-15;
    (is_rejected ? high : low) = middle;
  }
  return bound;
}

}  // namespace

ShareDifference compare_shares(SampleShare first, SampleShare second,
                               double critical_value) {
  const double pooled = (first.share * first.size + second.share * second.size) /
                        (first.size + second.size);
  const double variance = compute_variance(pooled, pooled, first.size, second.size);
  return {variance > 0 ? (first.share - second.share) / std::sqrt(variance) : 0,
          find_lower_bound(first, second, critical_value),
          -find_lower_bound(second, first, critical_value)};
}

}  // namespace steady::inference
