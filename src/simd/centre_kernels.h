// Double-precision work on k-means centres. A lane holds one feature or one point, so
// sums, updates and compute_squared_distances() are bit-identical to stats::kmeans() at
// every level.
#pragma once

#include <cstddef>
#include <cstdint>

namespace steady::simd {

// Rows of doubles are padded with zeros to `stride`, a multiple of get_float_lane_count()
// / 2. A value's rounded form is float((value - origin) * scale).
struct Rounding {
  const double* origin;
  double scale;
  std::size_t stride;
};

struct ColumnTotals {
  double mean;
  double max_offset;  // the largest distance from the first value
};

ColumnTotals summarise_column(const double* values, std::size_t count);

// Rounds a row, and returns its squared distance from the origin.
double round_row(const Rounding& rounding, const double* row, float* rounded);

// Rounds a whole tile of column-major values.
void round_tile(const Rounding& rounding, const double* columns,
                std::size_t column_stride, std::size_t features, float* tile);

// Adds row i to the row of `sums` named by labels[i], for each i of `selected` in order.
void add_rows(const double* rows, std::size_t stride, const std::int32_t* labels,
              const std::uint32_t* selected, std::size_t count, double* sums);

// Adds each row's squared distance from its centre to totals[label].
void add_squares(const double* rows, std::size_t stride, const std::int32_t* labels,
                 std::size_t count, const double* centres, double* totals);

// The squared distances of `count` column-major rows from one point.
void compute_squared_distances(const double* columns, std::size_t column_stride,
                               std::size_t features, std::size_t count,
                               const double* point, double* squares);

// The two algorithms round a running mean differently.
enum class MeanUpdate { kHartiganWong, kMacQueen };

struct CentreMove {
  double* centre;
  float* rounded;
  const double* anchor;  // an earlier value of the centre
  double old_size;
  double new_size;  // one more or one fewer
};

// Squared distances of a moved centre.
struct Displacement {
  double from_previous;
  double from_anchor;
  double from_origin;
};

Displacement move_centre(MeanUpdate update, const Rounding& rounding, const double* row,
                         const CentreMove& move);

// move_centre() for Hartigan-Wong without the displacement. It ignores `move.anchor`.
void move_centre_unmeasured(const Rounding& rounding, const double* row,
                            const CentreMove& move);

}  // namespace steady::simd
