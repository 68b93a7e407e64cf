// Dense algebra on the small square matrices of a mixture, which are far too many and too
// small for LAPACK's overheads.
#pragma once

#include <cstddef>

namespace steady::simd {

// Matrices are stored by rows, with zeros out to `stride` rows and `stride` columns.
constexpr std::size_t kSquarePadding = 8;

struct SquareShape {
  std::size_t size;
  std::size_t stride;  // `size` rounded up to kSquarePadding
};

struct SquareKernels {
  // out = a b, or a' b.
  void (*multiply)(SquareShape shape, const double* a, bool transpose_a, const double* b,
                   double* out);
  // Adds factors[i * step] times row i of `a` to that of `out`.
  void (*add_scaled_rows)(SquareShape shape, const double* factors, std::size_t step,
                          const double* a, double* out);
  // The diagonal of a b'.
  void (*row_products)(SquareShape shape, const double* a, const double* b, double* out);
  // One cyclic sweep of Jacobi rotations, applied to both sides of the symmetric `a` and
  // to the rows of `axes`. Returns the largest squared correlation that it met.
  double (*jacobi_sweep)(SquareShape shape, double* a, double* axes);
  // The transpose of the inverse of `a`, which it overwrites. False if `a` is singular.
  // `pivots` has room for a number per row.
  bool (*invert_transposed)(SquareShape shape, double* a, std::size_t* pivots,
                            double* out);
  // Replaces x by the orthogonal factor of its polar decomposition, and returns whether
  // that converged. `shortest` guesses its least singular value: a bad guess costs steps.
  bool (*orthogonalise)(SquareShape shape, double* x, double shortest,
                        double* first_scratch, double* second_scratch);
};

const SquareKernels& square_kernels();

}  // namespace steady::simd
