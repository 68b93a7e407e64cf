#include "simd/centre_kernels.h"

#include "simd/nearest_kernels.h"

#define STEADY_KERNELS "simd/centre_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

ColumnTotals summarise_column(const double* values, std::size_t count) {
  return STEADY_DISPATCH(summarise_column)(values, count);
}

double round_row(const Rounding& rounding, const double* row, float* rounded) {
  return STEADY_DISPATCH(round_row)(rounding, row, rounded);
}

void round_tile(const Rounding& rounding, const double* columns,
                std::size_t column_stride, std::size_t features, float* tile) {
  STEADY_DISPATCH(round_tile)(rounding, columns, column_stride, features, tile);
}

void add_rows(const double* rows, std::size_t stride, const std::int32_t* labels,
              const std::uint32_t* selected, std::size_t count, double* sums) {
  STEADY_DISPATCH(add_rows)(rows, stride, labels, selected, count, sums);
}

void add_squares(const double* rows, std::size_t stride, const std::int32_t* labels,
                 std::size_t count, const double* centres, double* totals) {
  STEADY_DISPATCH(add_squares)(rows, stride, labels, count, centres, totals);
}

void compute_squared_distances(const double* columns, std::size_t column_stride,
                               std::size_t features, std::size_t count,
                               const double* point, double* squares) {
  STEADY_DISPATCH(compute_squared_distances)
  (columns, column_stride, features, count, point, squares);
}

Displacement move_centre(MeanUpdate update, const Rounding& rounding, const double* row,
                         const CentreMove& move) {
  if (update == MeanUpdate::kMacQueen) {
    return STEADY_DISPATCH(move_centre<MeanUpdate::kMacQueen>)(rounding, row, move);
  }
  return STEADY_DISPATCH(move_centre<MeanUpdate::kHartiganWong>)(rounding, row, move);
}

void move_centre_unmeasured(const Rounding& rounding, const double* row,
                            const CentreMove& move) {
  STEADY_DISPATCH(move_centre<MeanUpdate::kHartiganWong, false>)(rounding, row, move);
}

}  // namespace steady::simd
