#include "selection/valley.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "support/matrix.h"

namespace steady::selection {

namespace {

constexpr std::size_t kStepCount = 20;
// A valley counts for how far its density is below this share of a peak's, so that a
// shallow dip does not become decisive in a large sample.
constexpr double kMaxDensityRatio = 0.8;
// A peak is taken to be wider by this share of the valley, which bounds what a few nearly
// equal values can prove.
constexpr double kPeakPadding = 0.02;
// The credit for a higher peak on the other side.
constexpr double kOtherPeakWeight = 0.3;

// The ranks at which an interval may begin or end: evenly spaced in rank, which resolves
// the peaks, and in value, which finds both edges of an empty valley.
Indices list_interval_ends(const std::vector<double>& sorted, double low, double high) {
  const std::size_t last = sorted.size() - 1;
  if (last <= 2 * kStepCount) return make_index_sequence(sorted.size());
  const double margin = (high - low) / 3;
  Indices ends;
  for (std::size_t step = 0; step <= kStepCount; ++step) {
    const double share = static_cast<double>(step) / kStepCount;
    const double value = low - margin + share * (high - low + 2 * margin);
    const std::size_t above =
        std::lower_bound(sorted.begin(), sorted.end(), value) - sorted.begin();
    ends.insert(ends.end(), {step * last / kStepCount, std::min(above, last),
                             std::max<std::size_t>(above, 1) - 1});
  }
  std::sort(ends.begin(), ends.end());
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  return ends;
}

// The gaps between neighbouring values are exponential, with the density as their rate.
struct Interval {
  double gaps;
  double width;
};

// The larger of `floor` and the log-likelihood ratio for a lower density in `valley`.
double raise_log_likelihood_ratio(double floor, Interval peak, Interval valley) {
  valley.width *= kMaxDensityRatio;
  peak.width += kPeakPadding * valley.width;
  const double excess = peak.gaps * valley.width - valley.gaps * peak.width;
  const double gaps = peak.gaps + valley.gaps;
  // Pearson's statistic bounds the ratio from above, and needs no logarithm.
  if (excess <= 0 || excess * excess <= floor * gaps * peak.width * valley.width) {
    return floor;
  }
  const double mean_gap = (peak.width + valley.width) / gaps;
  return std::max(floor,
                  peak.gaps * std::log(mean_gap * peak.gaps / peak.width) +
                      valley.gaps * std::log(mean_gap * valley.gaps / valley.width));
}

class SortedSample {
 public:
  SortedSample(const std::vector<double>& sorted, double low, double high)
      : sorted_(sorted), ends_(list_interval_ends(sorted, low, high)) {}

  std::size_t size() const { return ends_.size(); }
  double get_value(std::size_t end) const { return sorted_[ends_[end]]; }

  // The evidence for a valley between two ends, or 0 if it cannot be above `lower_bound`.
  double compute_evidence(std::size_t from, std::size_t to, double lower_bound) const {
    const Interval valley = get_interval(from, to);
    if (!(valley.width > 0)) return 0;
    const double floor = lower_bound / (1 + kOtherPeakWeight);
    double left = floor;
    for (std::size_t end = 0; end < from; ++end) {
      left = raise_log_likelihood_ratio(left, get_interval(end, from), valley);
    }
    if (left <= floor) return 0;
    double right = floor;
    for (std::size_t end = size() - 1; end > to; --end) {
      right = raise_log_likelihood_ratio(right, get_interval(to, end), valley);
    }
    if (right <= floor) return 0;
    const auto [weaker, stronger] = std::minmax(left, right);
    return weaker + kOtherPeakWeight * std::min(weaker, stronger - weaker);
  }

 private:
  Interval get_interval(std::size_t from, std::size_t to) const {
    return {static_cast<double>(ends_[to] - ends_[from]),
            get_value(to) - get_value(from)};
  }

  const std::vector<double>& sorted_;
  Indices ends_;
};

}  // namespace

std::array<Valley, 2> find_valleys(const std::vector<double>& sorted, double low,
                                   double high) {
  const SortedSample sample(sorted, low, high);
  const double halfway = (low + high) / 2;
  Valley best;
  Valley central;
  for (std::size_t from = 1; from + 2 < sample.size(); ++from) {
    if (sample.get_value(from) < low) continue;
    for (std::size_t to = from + 1;
         to + 1 < sample.size() && sample.get_value(to) <= high; ++to) {
      const bool is_central =
          sample.get_value(from) < halfway && halfway < sample.get_value(to);
      const Valley valley = {
          sample.compute_evidence(from, to, (is_central ? central : best).evidence),
          (sample.get_value(from) + sample.get_value(to)) / 2};
      if (is_central && valley.evidence > central.evidence) central = valley;
      if (valley.evidence > best.evidence) best = valley;
    }
  }
  return {best, central};
}

}  // namespace steady::selection
