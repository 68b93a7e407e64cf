#include "simd/linkage_kernels.h"

namespace {

// The slot of the other cluster of a distance: below the merged pair, between or above.
enum class MatrixRegion { kColumn, kBetween, kRow };

}  // namespace

#define STEADY_KERNELS "simd/linkage_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

std::size_t update_column(const MergeStep& step, const std::uint32_t* slots,
                          std::size_t count, DistanceChange* changes) {
  return STEADY_DISPATCH(update_region<MatrixRegion::kColumn>)(step, slots, count,
                                                               changes);
}

std::size_t update_between(const MergeStep& step, const std::uint32_t* slots,
                           std::size_t count, DistanceChange* changes) {
  return STEADY_DISPATCH(update_region<MatrixRegion::kBetween>)(step, slots, count,
                                                                changes);
}

void update_row(const MergeStep& step) {
  STEADY_DISPATCH(update_region<MatrixRegion::kRow>)(step, nullptr, 0, nullptr);
}

std::size_t find_first_minimum(const double* values, const double* floors,
                               std::size_t count, double bound) {
  return STEADY_DISPATCH(find_first_minimum)(values, floors, count, bound);
}

double copy_distances(const double* source, std::size_t count, bool squared,
                      double* destination) {
  return STEADY_DISPATCH(copy_distances)(source, count, squared, destination);
}

}  // namespace steady::simd
