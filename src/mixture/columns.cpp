#include "mixture/columns.h"

#include <algorithm>
#include <cmath>

namespace steady::mixture {

namespace {

// A deviation this many times the spread leaves six significant digits of the spread.
constexpr double kMaxDynamicRange = 1e10;

// Reorders `values`, which must not be empty.
double select_quantile(Values& values, double probability) {
  const auto index =
      static_cast<std::ptrdiff_t>(probability * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + index, values.end());
  return values[index];
}

// The observed values of at most about 2,000 evenly spaced rows.
Values sample_column(MatrixView x, std::size_t col) {
  constexpr std::size_t kSampleSize = 1000;
  const std::size_t stride = std::max<std::size_t>(x.row_count / kSampleSize, 1);
  Values sample;
  for (std::size_t row = 0; row < x.row_count; row += stride) {
    if (!std::isnan(x(row, col))) sample.push_back(x(row, col));
  }
  return sample;
}

// A quantile of the non-zero absolute deviations from `origin`, or 0 if there are none.
double compute_deviation_quantile(const Values& sample, double origin,
                                  double probability) {
  Values deviations;
  for (const double value : sample) {
    if (value != origin) deviations.push_back(std::fabs(value - origin));
  }
  return deviations.empty() ? 0 : select_quantile(deviations, probability);
}

// A large variance can come from distant outliers or clusters, beside which the clusters
// would all appear singular. The unit then comes from the spread near the median.
double choose_unit(MatrixView x, std::size_t col, double variance) {
  constexpr double kMinOrdinary = 1e-6;
  constexpr double kMaxOrdinary = 1e12;
  constexpr double kMaxInflation = 1e4;
  if (variance > kMaxOrdinary) {
    Values sample = sample_column(x, col);
    const double spread =
        sample.empty()
            ? 0
            : compute_deviation_quantile(sample, select_quantile(sample, 0.5), 0.25);
    if (spread > 0 && variance > kMaxInflation * spread * spread) {
      variance =
          std::max(spread * spread, variance / (kMaxDynamicRange * kMaxDynamicRange));
    }
  }
  const bool is_ordinary = variance >= kMinOrdinary && variance <= kMaxOrdinary;
  return is_ordinary || variance == 0 ? 1 : variance;
}

}  // namespace

ColumnSummary assign_column_types(std::size_t col_count, const Indices& level_counts) {
  ColumnSummary summary;
  for (std::size_t col = 0; col < col_count; ++col) {
    if (level_counts.empty() || level_counts[col] == 0) {
      summary.continuous_columns.push_back(col);
    } else {
      summary.items.push_back({col, level_counts[col], summary.get_level_count()});
    }
  }
  return summary;
}

ColumnSummary summarise_columns(MatrixView x, const Indices& level_counts) {
  ColumnSummary summary = assign_column_types(x.col_count, level_counts);
  for (const std::size_t col : summary.continuous_columns) {
    const double* const column = x.get_column(col);
    double count = 0;
    double sum = 0;
    for (std::size_t i = 0; i < x.row_count; ++i) {
      if (std::isnan(column[i])) continue;
      count += 1;
      sum += column[i];
    }
    count = std::max(count, 1.0);
    const double mean = sum / count;
    double squares = 0;
    for (std::size_t i = 0; i < x.row_count; ++i) {
      if (!std::isnan(column[i])) squares += (column[i] - mean) * (column[i] - mean);
    }
    summary.centre.push_back(mean);
    summary.variances.push_back(squares / count);
    summary.units.push_back(choose_unit(x, col, squares / count));
  }
  return summary;
}

std::vector<ExtremeValue> find_extreme_values(MatrixView x) {
  std::vector<ExtremeValue> extremes;
  for (std::size_t col = 0; col < x.col_count; ++col) {
    Values sample = sample_column(x, col);
    if (sample.empty()) continue;
    const double median = select_quantile(sample, 0.5);
    const double limit =
        kMaxDynamicRange * compute_deviation_quantile(sample, median, 0.9);
    for (std::size_t row = 0; row < x.row_count && limit > 0; ++row) {
      if (std::fabs(x(row, col) - median) > limit) extremes.push_back({row, col});
    }
  }
  return extremes;
}

}  // namespace steady::mixture
