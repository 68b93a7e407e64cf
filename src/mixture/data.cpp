#include "mixture/data.h"

#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace steady::mixture {

using simd::kBlockRows;

namespace {

RowSelection merge_equal_patterns(MatrixView x, const ColumnSummary& summary,
                                  const RowSelection& selection) {
  // Each entry is replaced by the index of its pattern once its row has been visited.
  Indices patterns = find_first_equal_patterns(x, summary.items, selection.rows);
  RowSelection merged;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (patterns[i] == i) {
      patterns[i] = merged.rows.size();
      merged.rows.push_back(selection.rows[i]);
      merged.weights.push_back(0);
    } else {
      patterns[i] = patterns[patterns[i]];
    }
    merged.weights[patterns[i]] += selection.weights[i];
  }
  return merged;
}

}  // namespace

RowSelection select_fitting_rows(MatrixView x, const ColumnSummary& summary,
                                 const Values& weights) {
  const bool is_categorical = summary.continuous_columns.empty();
  if (weights.empty() && !is_categorical) return {};
  RowSelection selection{Indices(x.row_count), Values(x.row_count)};
  std::size_t count = 0;
  for (std::size_t row = 0; row < x.row_count; ++row) {
    selection.rows[count] = row;
    selection.weights[count] = weights.empty() ? 1 : weights[row];
    count += selection.weights[count] > 0;
  }
  selection.rows.resize(count);
  selection.weights.resize(count);
  if (is_categorical) return merge_equal_patterns(x, summary, selection);
  return selection;
}

Data::Data(MatrixView x, ColumnSummary summary, RowSelection selection)
    : summary_(std::move(summary)),
      source_rows_(std::move(selection.rows)),
      row_count_(source_rows_.empty() ? x.row_count : source_rows_.size()),
      is_weighted_(!selection.weights.empty()),
      values_(round_up(row_count_, kBlockRows) * get_continuous_count()),
      weights_(is_weighted_ ? std::move(selection.weights) : Values(row_count_, 1)),
      item_codes_(x, summary_.items, source_rows_) {
  total_weight_ = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  weights_.resize(round_up(row_count_, kBlockRows));
  const std::size_t p = get_continuous_count();
  bool has_missing = false;
  for (std::size_t first = 0; first < row_count_; first += kBlockRows) {
    const std::size_t count = std::min(kBlockRows, row_count_ - first);
    for (std::size_t j = 0; j < p; ++j) {
      const double* const source = x.get_column(summary_.continuous_columns[j]);
      double* const destination = values_.data() + first * p + j * kBlockRows;
      for (std::size_t i = 0; i < count; ++i) {
        const double value = source[get_source_row(first + i)];
        const bool is_missing = std::isnan(value);
        has_missing |= is_missing;
        destination[i] = is_missing ? 0 : value - summary_.centre[j];
      }
      std::fill(destination + count, destination + kBlockRows, 0.0);
    }
  }
  if (has_missing) find_missing_patterns(x);
}

void Data::find_missing_patterns(MatrixView x) {
  incomplete_rows_.resize(get_block_count());
  std::map<Indices, std::size_t> pattern_indices;
  Indices missing;
  for (std::size_t i = 0; i < row_count_; ++i) {
    missing.clear();
    for (std::size_t j = 0; j < get_continuous_count(); ++j) {
      if (std::isnan(x(get_source_row(i), summary_.continuous_columns[j]))) {
        missing.push_back(j);
      }
    }
    if (missing.empty()) continue;
    const auto [entry, is_new] =
        pattern_indices.try_emplace(missing, missing_patterns_.size());
    if (is_new) missing_patterns_.push_back(missing);
    incomplete_rows_[i / kBlockRows].push_back({i % kBlockRows, entry->second});
  }
}

}  // namespace steady::mixture
