// How clearly two sets of points are separate groups, and not two parts of one mode. The
// weights and the threshold were set on simulated data: see docs/choosing-k.md.
#pragma once

#include <cstddef>

#include "selection/group.h"

namespace steady::selection {

// Two groups are separate if their score reaches this.
constexpr double kSeparationThreshold = 5.2;
// No chance gap reaches this score, even in the best of many partitions.
constexpr double kDecisiveScore = 2 * kSeparationThreshold;

struct Separation {
  double score = 0;  // never negative
  // The members of both on each side of the valley, ascending, if the score is not 0.
  Indices first;
  Indices second;
};

// A side with fewer than `min_size` points scores 0.
Separation compute_separation(Points points, const Group& first, const Group& second,
                              std::size_t min_size);

}  // namespace steady::selection
