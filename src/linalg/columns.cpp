#include "linalg/columns.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "simd/pair_kernels.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

// Ranges of columns that start at multiples of `step`.
template <typename Action>
void for_each_range(MatrixView x, std::size_t step, const Action& action) {
  constexpr std::size_t kValuesPerTask = std::size_t{1} << 16;
  const std::size_t grain =
      divide_up(kValuesPerTask, std::max<std::size_t>(x.row_count, 1));
  parallel_ranges(x.col_count, round_up(grain, step),
                  [&](Range cols, std::size_t) { action(cols); });
}

template <typename Action>
void for_each_column(MatrixView x, const Action& action) {
  for_each_range(x, 1, [&](Range cols) {
    for (std::size_t col = cols.begin; col < cols.end; ++col) action(col);
  });
}

template <typename Summary>
std::vector<double> summarise_columns(MatrixView x, const Summary& summary) {
  std::vector<double> result(x.col_count);
  for_each_column(x, [&](std::size_t col) { result[col] = summary(col); });
  return result;
}

// Long double addition has a high latency, so several columns are interleaved.
constexpr std::size_t kInterleavedColumns = 4;

struct ColumnTotal {
  long double sum = 0;
  std::size_t count = 0;
};

// Applies finish() to each column's total of term(value, column).
template <typename Term, typename Finish>
std::vector<double> summarise_totals(MatrixView x, const Term& term,
                                     const Finish& finish) {
  std::vector<double> result(x.col_count);
  for_each_range(x, kInterleavedColumns, [&](Range cols) {
    for (std::size_t first = cols.begin; first < cols.end; first += kInterleavedColumns) {
      const auto col = [&](std::size_t i) {
        return std::min(first + i, x.col_count - 1);
      };
      std::array<ColumnTotal, kInterleavedColumns> totals;
      for (std::size_t row = 0; row < x.row_count; ++row) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < kInterleavedColumns; ++i) {
          const double value = x(row, col(i));
          if (std::isnan(value)) continue;
          totals[i].sum += term(value, col(i));
          ++totals[i].count;
        }
      }
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kInterleavedColumns; ++i)
        result[col(i)] = finish(totals[i]);
    }
  });
  return result;
}

template <typename Term>
double compute_median(const double* values, std::size_t size, const Term& term) {
  std::vector<double> terms;
  terms.reserve(size);
  for (std::size_t i = 0; i < size; ++i) {
    if (!std::isnan(values[i])) terms.push_back(term(values[i]));
  }
  if (terms.empty()) return kUndefined;
  const auto middle = terms.begin() + static_cast<std::ptrdiff_t>(terms.size() / 2);
  std::nth_element(terms.begin(), middle, terms.end());
  if (terms.size() % 2 == 1) return *middle;
  return (*std::max_element(terms.begin(), middle) + *middle) / 2;
}

double return_identity(double value) { return value; }

constexpr double kMaxResidue = 1e-12;

// The residue of a cancellation is tiny and has few significant bits, unlike a
// measurement in small units.
bool is_cancellation_residue(const double* values, std::size_t size,
                             double max_magnitude) {
  constexpr int kResidueBits = 24;
  if (max_magnitude > kMaxResidue) return false;
  const int shift = kResidueBits - std::ilogb(max_magnitude);
  return std::all_of(values, values + size, [shift](double value) {
    const double shifted = std::ldexp(value, shift);
    return std::isnan(value) || shifted == std::trunc(shifted);
  });
}

bool is_constant(const double* values, std::size_t size) {
  constexpr double kRounding = 32 * kEpsilon;
  // Most columns show that they vary in their first two values.
  if (size > 1 && std::abs(values[1] - values[0]) >
                      2 * (kMaxResidue + kRounding * std::abs(values[0]))) {
    return false;
  }
  const simd::ValueRange range = simd::compute_value_range(values, size);
  const double max_magnitude = std::max(-range.minimum, range.maximum);
  return range.maximum <= range.minimum ||
         range.maximum - range.minimum <= kRounding * max_magnitude ||
         is_cancellation_residue(values, size, max_magnitude);
}

}  // namespace

std::vector<double> compute_column_means(MatrixView x) {
  return summarise_totals(
      x, [](double value, std::size_t) { return value; },
      [](ColumnTotal total) {
        return static_cast<double>(total.sum / static_cast<long double>(total.count));
      });
}

std::vector<double> compute_column_sds(MatrixView x, const double* centres) {
  return summarise_totals(
      x,
      [centres](double value, std::size_t col) {
        return (value - centres[col]) * (value - centres[col]);
      },
      [](ColumnTotal total) {
        const double divisor = std::max(1.0, static_cast<double>(total.count) - 1);
        return std::sqrt(static_cast<double>(total.sum) / divisor);
      });
}

std::vector<double> compute_column_medians(MatrixView x) {
  return summarise_columns(x, [&](std::size_t col) {
    return compute_median(x.get_column(col), x.row_count, return_identity);
  });
}

std::vector<double> compute_column_mads(MatrixView x, const double* centres) {
  return summarise_columns(x, [&](std::size_t col) {
    const double centre = centres[col];
    return compute_median(x.get_column(col), x.row_count,
                          [centre](double value) { return std::abs(value - centre); });
  });
}

Indices find_constant_columns(MatrixView x) {
  std::vector<char> flags(x.col_count);
  for_each_column(x, [&](std::size_t col) {
    flags[col] = static_cast<char>(is_constant(x.get_column(col), x.row_count));
  });
  Indices constant;
  for (std::size_t col = 0; col < x.col_count; ++col) {
    if (flags[col] != 0) constant.push_back(col);
  }
  return constant;
}

void standardise_columns(MatrixView x, const double* fills, const double* centres,
                         const double* scales, double* out) {
  for_each_column(x, [&](std::size_t col) {
    const double* const source = x.get_column(col);
    double* const destination = out + col * x.row_count;
    const double centre = centres[col];
    const double scale = scales[col];
    for (std::size_t row = 0; row < x.row_count; ++row) {
      const bool filled = fills != nullptr && std::isnan(source[row]);
      destination[row] = ((filled ? fills[col] : source[row]) - centre) / scale;
    }
  });
}

}  // namespace steady
