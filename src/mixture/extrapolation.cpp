#include "mixture/extrapolation.h"

#include <algorithm>
#include <cmath>

namespace steady::mixture {

namespace {

constexpr double kLimitGrowth = 4;
// The rounding error of a proposal grows with the square of the step length.
constexpr double kMaxStepLength = 256;

// The first and second differences of three consecutive iterates.
struct Differences {
  double first;
  double second;
};

Differences compute_differences(double oldest, double middle, double latest) {
  return {middle - oldest, (latest - middle) - (middle - oldest)};
}

}  // namespace

// The ratio of the norms of the first and second differences, in units of rows.
double Extrapolation::compute_step_length(const Moments& latest) const {
  double first_squares = 0;
  double second_squares = 0;
  const auto add_field = [&](Values Moments::*field, const auto& get_squared_scale) {
    for (std::size_t i = 0; i < (latest.*field).size(); ++i) {
      const auto [first, second] = compute_differences(
          (iterates_[0].*field)[i], (iterates_[1].*field)[i], (latest.*field)[i]);
      first_squares += get_squared_scale(i) * first * first;
      second_squares += get_squared_scale(i) * second * second;
    }
  };
  const std::size_t p = variances_.size();
  add_field(&Moments::counts, [](std::size_t) { return 1.0; });
  add_field(&Moments::level_counts, [](std::size_t) { return 1.0; });
  add_field(&Moments::means, [&](std::size_t i) {
    const double variance = variances_[i % p];
    return variance > 0 ? latest.counts[i / p] * latest.counts[i / p] / variance : 0;
  });
  return second_squares > 0 ? std::sqrt(first_squares / second_squares) : 1;
}

Moments& Extrapolation::propose_moments(const Moments& latest) {
  // A level count that is converging to 0 would overshoot it.
  constexpr double kMinShrinkage = 0.1;
  recorded_count_ = 0;
  const double step = std::clamp(compute_step_length(latest), 1.0, step_limit_);
  step_length_ = step;
  if (step == step_limit_) step_limit_ = std::min(step * kLimitGrowth, kMaxStepLength);

  const auto extrapolate = [step](double* oldest, const double* middle,
                                  const double* newest, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto [first, second] = compute_differences(oldest[i], middle[i], newest[i]);
      oldest[i] += step * (2 * first + step * second);
    }
  };
  Moments& proposal = iterates_[0];
  for (const auto field :
       {&Moments::counts, &Moments::means, &Moments::squares, &Moments::level_counts}) {
    extrapolate((proposal.*field).data(), (iterates_[1].*field).data(),
                (latest.*field).data(), (latest.*field).size());
  }
  for (std::size_t k = 0; k < latest.scatters.size(); ++k) {
    for (std::size_t a = 0; a < variances_.size(); ++a) {
      extrapolate(proposal.scatters[k].get_row(a), iterates_[1].scatters[k].get_row(a),
                  latest.scatters[k].get_row(a), variances_.size());
    }
  }
  for (std::size_t i = 0; i < latest.level_counts.size(); ++i) {
    proposal.level_counts[i] =
        std::max(proposal.level_counts[i], kMinShrinkage * latest.level_counts[i]);
  }
  return proposal;
}

void Extrapolation::reduce_step_limit() {
  step_limit_ = std::max(1.0, step_length_ / kLimitGrowth);
}

}  // namespace steady::mixture
