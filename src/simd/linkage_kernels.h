// The inner loops of agglomeration on a triangular matrix. Every update rounds as
// stats::hclust() does, so the same pairs tie.
#pragma once

#include <cstddef>
#include <cstdint>

namespace steady::simd {

// The recurrences of Lance and Williams (1967).
enum class Recurrence {
  kWard,
  kSingle,
  kComplete,
  kAverage,
  kMcQuitty,
  kMedian,
  kCentroid
};

// A row's cached nearest cluster in a higher slot.
struct RowNeighbour {
  static constexpr std::uint32_t kUnknown = UINT32_MAX;

  double other_bound;  // a lower bound on the distances to all the other slots
  std::uint32_t slot;
  bool is_first;  // whether no earlier slot is as near
};

// A distance to the merged cluster that may change its row's neighbour.
struct DistanceChange {
  std::size_t slot;
  double distance;
};

// The cluster in slot `removed` joins the one in slot `kept`, which is lower.
struct MergeStep {
  Recurrence recurrence;
  double* const* rows;  // rows[a][b] is the distance between slots a < b
  std::size_t slots;
  const double* sizes;
  const RowNeighbour* neighbours;
  std::size_t kept;
  std::size_t removed;
};

// Updates the distances to `kept` from these slots, which are all lower. Those that may
// change a neighbour are listed in `changes` instead of being written; returns how many.
std::size_t update_column(const MergeStep& step, const std::uint32_t* slots,
                          std::size_t count, DistanceChange* changes);

// The same for slots between the two. It lists those whose neighbour was `removed`.
std::size_t update_between(const MergeStep& step, const std::uint32_t* slots,
                           std::size_t count, DistanceChange* changes);

// The same for every slot above `removed`, in use or not.
void update_row(const MergeStep& step);

// The position of the first minimum of max(values[i], floors[i]), or `count` if none is
// finite. No value is below `bound`, so the search ends on reaching it.
std::size_t find_first_minimum(const double* values, const double* floors,
                               std::size_t count, double bound);

// Copies some distances, or their squares. Returns the lowest, or NaN if any is NaN.
double copy_distances(const double* source, std::size_t count, bool squared,
                      double* destination);

}  // namespace steady::simd
