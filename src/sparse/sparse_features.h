// A sparse matrix read as observations by features. Its orientation, a selection of
// columns, row factors and a transform are applied as entries are read, so none of them
// copies the matrix.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/buffer.h"
#include "support/matrix.h"

namespace steady::sparse {

// Each maps 0 to 0, which keeps the matrix sparse.
enum class ValueTransform {
  kNone,
  kLog,  // log2(1 + value)
  kAsinh
};

// Writes transform(x[row, col] * row_factors[row]), with the bits of the sparse path.
void transform_dense(MatrixView x, const double* row_factors, ValueTransform transform,
                     double* out);

// Borrowed compressed storage. A line is a row of the features if `lines_are_rows`, as in
// a genes-by-cells dgCMatrix, and otherwise a column.
struct SparseFeatures {
  const int* offsets = nullptr;  // line_count + 1 of them
  const int* indices = nullptr;
  const double* values = nullptr;
  std::size_t line_count = 0;
  std::size_t line_length = 0;
  bool lines_are_rows = false;
  Indices columns;                      // the distinct stored columns that are read
  const double* row_factors = nullptr;  // applied before `transform`; null for none
  ValueTransform transform = ValueTransform::kNone;

  std::size_t get_row_count() const { return lines_are_rows ? line_count : line_length; }
  std::size_t get_col_count() const { return columns.size(); }
};

std::vector<double> compute_row_sums(const SparseFeatures& x);

struct ColumnMoments {
  std::vector<double> means;
  std::vector<double> square_sums;  // of the deviations from the mean
};

ColumnMoments compute_column_moments(const SparseFeatures& x);

// Writes the column-major matrix.
void write_dense(const SparseFeatures& x, double* out);

// Owned, transformed entries by row or by column.
struct CompressedLines {
  std::size_t get_line_count() const { return offsets.size() - 1; }

  std::size_t line_length = 0;
  Indices offsets;
  Buffer<std::uint32_t> indices;
  Buffer<double> values;
};

// Column j is multiplied by column_factors[j], unless that is null.
CompressedLines compress_lines(const SparseFeatures& x, bool by_rows,
                               const double* column_factors = nullptr);

// Consecutive ranges of lines with about equal numbers of entries. They depend on the
// matrix alone, so sums that are combined in their order do not depend on the threads.
template <typename Offset>
std::vector<Range> partition_lines(const Offset* offsets, std::size_t line_count) {
  constexpr std::size_t kMinEntriesPerRange = std::size_t{1} << 17;
  constexpr std::size_t kMaxRangeCount = 16;
  const std::size_t entries_per_range =
      std::max(kMinEntriesPerRange, divide_up(offsets[line_count], kMaxRangeCount));
  std::vector<Range> ranges{{0, 0}};
  for (std::size_t line = 0; line < line_count; ++line) {
    if (static_cast<std::size_t>(offsets[line] - offsets[ranges.back().begin]) >=
        entries_per_range) {
      ranges.push_back({line, line});
    }
    ranges.back().end = line + 1;
  }
  return ranges;
}

}  // namespace steady::sparse
