// The score test and interval of Miettinen and Nurminen (1985) for the difference of two
// independent shares.
#pragma once

namespace steady::inference {

// `share` is from 0 to 1. `size` is at least 1, and may be an effective sample size.
struct SampleShare {
  double share;
  double size;
};

struct ShareDifference {
  double statistic;  // standard normal if the shares are equal
  double lower;
  double upper;
};

// For `first` less `second`. The interval holds the differences whose statistic is within
// `critical_value` of 0.
ShareDifference compare_shares(SampleShare first, SampleShare second,
                               double critical_value);

}  // namespace steady::inference
