// The row-wise work of fitting Gaussian mixtures. Each vector lane holds one row.
#pragma once

#include <cstddef>

namespace steady::simd {

// Rows are stored in blocks: entry (row, column) is at column * kBlockRows + row. A block
// is always whole, with finite values and zero weights after the rows in use.
constexpr std::size_t kBlockRows = 96;
constexpr std::size_t kWidestLanes = 8;

struct RowBlock {
  const double* values;
  std::size_t rows;
  std::size_t columns;
};

// The map y = A x + shift. A has `stride` entries to a row, or is just a diagonal.
struct Affine {
  const double* matrix;
  std::size_t stride;
  const double* shift;
};

// One component's running sums, with t = membership * (x - centre): of the memberships,
// of t[a], and then either of t[a] * (x[a] - centre[a]) or, if `full`, of t[a] * x[b] for
// b <= a, row by row. Each of them is kept by lane, in room for kWidestLanes.
struct MomentSums {
  const double* centre;
  bool full;
  double* lanes;
};

struct Certainty {
  double entropy;      // minus the sum of z log z
  double log_largest;  // the sum over rows of the log of the largest z
};

// Clusters as arrays, for agglomeration. Mean j of cluster i is at j * stride + i, and
// every array may be read or written up to 4 * kWidestLanes past `count`.
struct ClusterArrays {
  const double* means;
  std::size_t stride;
  std::size_t columns;
  const double* sizes;
  const double* traces;
  const double* terms;
  std::size_t count;
};

struct MixtureKernels {
  // scores = offset - |y|^2 / 2, for a diagonal and for a lower triangular A.
  void (*diagonal_scores)(RowBlock x, Affine map, double offset, double* scores);
  void (*triangular_scores)(RowBlock x, Affine map, double offset, double* scores);
  // A block of y, for a square A.
  void (*transform)(RowBlock x, Affine map, double* out);
  // Turns a block of scores, a column per component, into weighted memberships. Returns
  // the weighted sum of the rows' log densities. If every weight is 0 or 1,
  // `log_densities` may be null, and one logarithm then serves the block.
  double (*softmax)(double* scores, std::size_t rows, std::size_t components,
                    const double* weights, double* log_densities);
  // `scratch` is a block like x.
  void (*add_moments)(RowBlock x, const double* memberships, MomentSums sums,
                      double* scratch);
  // Adds `count` sums kept by lane to `totals`, and clears them.
  void (*fold_lanes)(double* lanes, std::size_t count, double* totals);
  // Also gives each row's first largest membership and its column.
  Certainty (*certainty)(RowBlock memberships, double* largest, double* column);

  // For joining cluster `with` to each of the first `count`: the rise in the sum of
  // squares if `ridge` is zero, else n log((trace + ridge) / n) less the two clusters'
  // terms. A term of minus infinity gives infinity. Returns the least.
  double (*merge_bounds)(const ClusterArrays& clusters, std::size_t with, double ridge,
                         double* bounds);
  // The first position from `from` whose value is at most `limit`, or `count`.
  std::size_t (*next_at_most)(const double* values, std::size_t from, std::size_t count,
                              double limit);

  // qnorm() in place. `count` is a multiple of kWidestLanes.
  void (*normal_quantiles)(double* values, std::size_t count);
};

const MixtureKernels& mixture_kernels();

}  // namespace steady::simd
