#include "linalg/tridiagonal_form.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "simd/eigen_kernels.h"
#include "support/parallel.h"

namespace steady {

namespace {

using simd::kEigenBlock;

constexpr std::size_t kMaxParts = 16;

// Each part sums its own blocks of A u. The count sets the order of additions, and so
// depends on the size alone.
std::size_t get_part_count(std::size_t remaining_rows) {
  if (remaining_rows < 192) return 1;
  if (remaining_rows < 768) return 2;
  return remaining_rows < 1536 ? 4 : kMaxParts;
}

void mirror_diagonal_blocks(Matrix& matrix) {
  for (std::size_t col = 0; col < matrix.get_col_count(); ++col) {
    for (std::size_t row = col - col % kEigenBlock; row < col; ++row) {
      matrix(row, col) = matrix.get_view()(col, row);
    }
  }
}

// Runs the pass over the rows and columns from `first` on, and leaves A u in column 0 of
// `partial_sums`. Blocks are assigned round-robin, so the parts stay equal as the matrix
// shrinks.
void run_pass(const simd::ReductionPass& pass, std::size_t first, Matrix& partial_sums) {
  const std::size_t parts = get_part_count(pass.size - first);
  const std::size_t first_block = first / kEigenBlock;
  parallel_for(parts, [&](std::size_t part, std::size_t) {
    simd::ReductionPass part_pass = pass;
    part_pass.y = partial_sums.get_column(part);
    std::fill(part_pass.y + first_block * kEigenBlock, part_pass.y + pass.size, 0.0);
    const std::size_t block = first_block + (part + parts - first_block % parts) % parts;
    simd::reduce_blocks(part_pass, block * kEigenBlock, parts * kEigenBlock);
  });
  double* const total = partial_sums.get_column(0);
  for (std::size_t part = 1; part < parts; ++part) {
    const double* const partial_sum = partial_sums.get_column(part);
    for (std::size_t row = first; row < pass.size; ++row) total[row] += partial_sum[row];
  }
}

}  // namespace

Matrix make_padded_matrix(std::size_t size) {
  constexpr std::size_t kValuesPerTask = std::size_t{1} << 17;
  const std::size_t padded = round_up(size, kEigenBlock);
  Matrix square(padded, padded);
  parallel_ranges(
      padded, divide_up(kValuesPerTask, padded), [&](Range cols, std::size_t) {
        std::fill(square.get_column(cols.begin), square.get_column(cols.end), 0.0);
      });
  return square;
}

// A reflection changes the rest of the matrix by v w' + w v'. That update is deferred to
// the pass that the next reflection needs anyway, so the matrix is read once per column.
TridiagonalForm::TridiagonalForm(Matrix lower, std::size_t size)
    : reflectors_(std::move(lower)), scales_(size), diagonal_(size), subdiagonal_(size) {
  mirror_diagonal_blocks(reflectors_);
  const std::size_t padded = reflectors_.get_row_count();
  Matrix pending(padded, 2);
  std::fill_n(pending.get_column(0), 2 * padded, 0.0);
  double* const v = pending.get_column(0);
  double* const w = pending.get_column(1);
  Buffer<double> u(padded);
  Matrix partial_sums(padded, get_part_count(padded));
  // The work left is the cube of the rows left.
  const auto estimate_work = [size](std::size_t col) {
    return (size - col) * (size - col) / size;
  };
  Progress progress("Principal components", size * size / 3);

  for (std::size_t col = 0; col < size; ++col) {
    double* const column = reflectors_.get_column(col);
    const double v_value = v[col];
    const double w_value = w[col];
    for (std::size_t row = col; row < size; ++row) {
      column[row] -= v[row] * w_value + w[row] * v_value;
    }
    v[col] = w[col] = 0;
    make_reflector(col);
    if (col + 1 == size) break;
    std::copy_n(column, padded, u.data());
    run_pass({reflectors_.get_column(0), padded, v, w, u.data(), nullptr, col % 2 == 1},
             col + 1, partial_sums);

    const double* const y = partial_sums.get_column(0);
    const double scale = scales_[col];
    const double shift =
        scale * scale * std::inner_product(y + col + 1, y + size, &u[col + 1], 0.0) / 2;
    for (std::size_t row = col + 1; row < size; ++row) {
      v[row] = u[row];
      w[row] = scale * y[row] - shift * u[row];
    }
    progress.advance(estimate_work(col));
  }
}

void TridiagonalForm::make_reflector(std::size_t col) {
  // Far below the rounding of a matrix of size 1, and far above underflow.
  constexpr double kNegligibleSquares = 1e-200;
  const std::size_t size = diagonal_.size();
  double* const column = reflectors_.get_column(col);
  diagonal_[col] = column[col];
  std::fill_n(column, col + 1, 0.0);
  if (col + 1 == size) return;

  double* const remainder = column + col + 2;
  const double leading_entry = column[col + 1];
  const double squares = std::inner_product(remainder, column + size, remainder, 0.0);
  subdiagonal_[col] = leading_entry;
  if (squares < kNegligibleSquares) return;
  const double image =
      -std::copysign(std::sqrt(leading_entry * leading_entry + squares), leading_entry);
  const double factor = 1 / (leading_entry - image);
  std::transform(remainder, column + size, remainder,
                 [factor](double x) { return x * factor; });
  column[col + 1] = 1;
  scales_[col] = (image - leading_entry) / image;
  subdiagonal_[col] = image;
}

void TridiagonalForm::apply_reflections(double* strip) const {
  const MatrixView reflectors = reflectors_.get_view();
  const std::size_t size = diagonal_.size();
  std::array<double, simd::kStrip> weights{};
  for (std::size_t col = size; col-- > 0;) {
    const std::size_t next = col > 0 ? col - 1 : 0;
    simd::reflect_strip(reflectors.get_column(col) + col,
                        reflectors.get_column(next) + col, scales_[next], size - col,
                        weights.data(), strip + col * simd::kStrip);
  }
}

}  // namespace steady
