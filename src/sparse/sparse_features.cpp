#include "sparse/sparse_features.h"

#include <array>
#include <cmath>
#include <utility>

#include "support/parallel.h"

namespace steady::sparse {

namespace {

constexpr std::uint32_t kUnselected = ~std::uint32_t{0};
constexpr std::size_t kInterruptCheckInterval = 256;

double apply_transform(ValueTransform transform, double value) {
  constexpr double kLog2OfE = 1.4426950408889634;
  if (transform == ValueTransform::kNone) return value;
  return transform == ValueTransform::kLog ? std::log1p(value) * kLog2OfE
                                           : std::asinh(value);
}

// Most counts are small whole numbers, which repeat within a row.
class RowTransformCache {
 public:
  RowTransformCache(ValueTransform transform, double factor)
      : transform_(transform), factor_(factor) {}

  double get_transformed(double value) {
    if (transform_ == ValueTransform::kNone) return value * factor_;
    if (!(value >= 1 && value < kSize) || value != static_cast<int>(value)) {
      return apply_transform(transform_, value * factor_);
    }
    double& cached = cache_[static_cast<int>(value)];
    if (cached == 0) cached = apply_transform(transform_, value * factor_);
    return cached;
  }

 private:
  static constexpr int kSize = 16;

  ValueTransform transform_;
  double factor_;
  std::array<double, kSize> cache_{};
};

// Visits the selected entries, one range of lines to a task.
class EntryReader {
 public:
  explicit EntryReader(const SparseFeatures& x)
      : x_(x),
        ranges_(partition_lines(x.offsets, x.line_count)),
        features_(x.lines_are_rows ? x.line_length : x.line_count, kUnselected) {
    for (std::uint32_t col = 0; col < x.columns.size(); ++col)
      features_[x.columns[col]] = col;
  }

  std::size_t get_range_count() const { return ranges_.size(); }

  // Calls visit(range, row, col, value) in parallel. Without kReadsValues, `value` is 0.
  template <bool kReadsValues = true, typename Visit>
  void for_each_entry(const Visit& visit) const {
    parallel_for(ranges_.size(), [&](std::size_t range, std::size_t) {
      for (std::size_t line = ranges_[range].begin; line < ranges_[range].end; ++line) {
        if (line % kInterruptCheckInterval == 0) check_interrupt();
        if (x_.lines_are_rows) {
          read_row<kReadsValues>(range, line, visit);
        } else if (features_[line] != kUnselected) {
          read_column<kReadsValues>(range, line, visit);
        }
      }
    });
  }

  // Sums term(col, value) by row or by column.
  template <typename Term>
  std::vector<double> sum_entries(bool by_rows, const Term& term) const {
    const std::size_t length = by_rows ? x_.get_row_count() : x_.get_col_count();
    // Ranges of lines write different sums if those are by line.
    const std::size_t stride = by_rows == x_.lines_are_rows ? 0 : length;
    std::vector<double> sums(length + stride * (ranges_.size() - 1));
    for_each_entry(
        [&](std::size_t range, std::size_t row, std::size_t col, double value) {
          sums[range * stride + (by_rows ? row : col)] += term(col, value);
        });
    for (std::size_t first = length; first < sums.size(); first += length) {
      for (std::size_t i = 0; i < length; ++i) sums[i] += sums[first + i];
    }
    sums.resize(length);
    return sums;
  }

 private:
  double get_row_factor(std::size_t row) const {
    return x_.row_factors == nullptr ? 1 : x_.row_factors[row];
  }

  template <bool kReadsValues, typename Visit>
  void read_row(std::size_t range, std::size_t row, const Visit& visit) const {
    RowTransformCache cache(x_.transform, get_row_factor(row));
    for (int entry = x_.offsets[row]; entry < x_.offsets[row + 1]; ++entry) {
      const std::uint32_t col = features_[x_.indices[entry]];
      if (col == kUnselected) continue;
      visit(range, row, col, kReadsValues ? cache.get_transformed(x_.values[entry]) : 0);
    }
  }

  template <bool kReadsValues, typename Visit>
  void read_column(std::size_t range, std::size_t line, const Visit& visit) const {
    for (int entry = x_.offsets[line]; entry < x_.offsets[line + 1]; ++entry) {
      const std::size_t row = x_.indices[entry];
      visit(range, row, features_[line],
            kReadsValues
                ? apply_transform(x_.transform, x_.values[entry] * get_row_factor(row))
                : 0);
    }
  }

  const SparseFeatures& x_;
  std::vector<Range> ranges_;
  std::vector<std::uint32_t> features_;  // by stored column
};

}  // namespace

void transform_dense(MatrixView x, const double* row_factors, ValueTransform transform,
                     double* out) {
  parallel_for(x.col_count, [&](std::size_t col, std::size_t) {
    for (std::size_t row = 0; row < x.row_count; ++row) {
      const double value = x(row, col);
      out[col * x.row_count + row] =
          value == 0 || std::isnan(value)
              ? value
              : apply_transform(transform, value * row_factors[row]);
    }
  });
}

std::vector<double> compute_row_sums(const SparseFeatures& x) {
  return EntryReader(x).sum_entries(true,
                                    [](std::size_t, double value) { return value; });
}

ColumnMoments compute_column_moments(const SparseFeatures& x) {
  const EntryReader reader(x);
  const auto row_count = static_cast<double>(x.get_row_count());
  std::vector<double> means =
      reader.sum_entries(false, [](std::size_t, double value) { return value; });
  for (double& mean : means) mean /= row_count;
  std::vector<double> square_sums =
      reader.sum_entries(false, [&](std::size_t col, double value) {
        return (value - means[col]) * (value - means[col]);
      });
  SparseFeatures pattern = x;
  pattern.transform = ValueTransform::kNone;
  const std::vector<double> entry_counts =
      EntryReader(pattern).sum_entries(false, [](std::size_t, double) { return 1.0; });
  for (std::size_t col = 0; col < means.size(); ++col) {
    square_sums[col] += (row_count - entry_counts[col]) * means[col] * means[col];
  }
  return {std::move(means), std::move(square_sums)};
}

void write_dense(const SparseFeatures& x, double* out) {
  const std::size_t row_count = x.get_row_count();
  parallel_for(x.get_col_count(), [&](std::size_t col, std::size_t) {
    std::fill_n(out + col * row_count, row_count, 0.0);
  });
  EntryReader(x).for_each_entry(
      [&](std::size_t, std::size_t row, std::size_t col, double value) {
        out[col * row_count + row] = value;
      });
}

CompressedLines compress_lines(const SparseFeatures& x, bool by_rows,
                               const double* column_factors) {
  const EntryReader reader(x);
  const std::size_t line_count = by_rows ? x.get_row_count() : x.get_col_count();
  // When the storage is transposed, each range fills its own part of every line.
  const std::size_t part_count =
      by_rows == x.lines_are_rows ? 1 : reader.get_range_count();
  const std::size_t stride = part_count > 1 ? line_count : 0;
  Indices cursors(part_count * line_count);
  reader.for_each_entry<false>(
      [&](std::size_t range, std::size_t row, std::size_t col, double) {
        ++cursors[range * stride + (by_rows ? row : col)];
      });
  CompressedLines lines;
  lines.line_length = by_rows ? x.get_col_count() : x.get_row_count();
  lines.offsets.assign(line_count + 1, 0);
  std::size_t entry_count = 0;
  for (std::size_t line = 0; line < line_count; ++line) {
    for (std::size_t part = 0; part < part_count; ++part) {
      const std::size_t part_size =
          std::exchange(cursors[part * stride + line], entry_count);
      entry_count += part_size;
    }
    lines.offsets[line + 1] = entry_count;
  }
  lines.indices = Buffer<std::uint32_t>(entry_count);
  lines.values = Buffer<double>(entry_count);
  reader.for_each_entry([&](std::size_t range, std::size_t row, std::size_t col,
                            double value) {
    const std::size_t entry = cursors[range * stride + (by_rows ? row : col)]++;
    lines.indices[entry] = static_cast<std::uint32_t>(by_rows ? col : row);
    lines.values[entry] = column_factors == nullptr ? value : value * column_factors[col];
  });
  return lines;
}

}  // namespace steady::sparse
