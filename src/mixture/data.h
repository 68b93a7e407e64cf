// Rows in the layout of the mixture kernels: centred, weighted and in blocks.
#pragma once

#include <cstddef>
#include <vector>

#include "mixture/categorical.h"
#include "mixture/columns.h"
#include "simd/mixture_kernels.h"
#include "support/matrix.h"

namespace steady::mixture {

// An empty `rows` selects every row, and an empty `weights` gives each the weight 1.
struct RowSelection {
  Indices rows;
  Values weights;  // positive, one per selected row
};

// The fewest rows that have the likelihood of `x` under `weights`, which is empty or has
// one entry per row. Rows of weight 0 are dropped, and if every column is categorical,
// each distinct response pattern is selected once with its total weight.
RowSelection select_fitting_rows(MatrixView x, const ColumnSummary& summary,
                                 const Values& weights = {});

class Data {
 public:
  struct IncompleteRow {
    std::size_t row;  // within its block
    std::size_t pattern;
  };

  Data(MatrixView x, ColumnSummary summary, RowSelection selection = {});

  std::size_t get_row_count() const { return row_count_; }
  // The index in `x` of one of these rows.
  std::size_t get_source_row(std::size_t row) const {
    return source_rows_.empty() ? row : source_rows_[row];
  }
  std::size_t get_continuous_count() const { return summary_.continuous_columns.size(); }
  double get_total_weight() const { return total_weight_; }
  bool is_weighted() const { return is_weighted_; }
  const ColumnSummary& get_summary() const { return summary_; }

  bool has_items() const { return !summary_.items.empty(); }
  const ItemCodes& get_item_codes() const { return item_codes_; }

  std::size_t get_block_count() const { return divide_up(row_count_, simd::kBlockRows); }
  // The continuous columns. A missing value is 0 here.
  simd::RowBlock get_block(std::size_t index) const {
    const std::size_t first = index * simd::kBlockRows;
    return {values_.data() + first * get_continuous_count(),
            std::min(simd::kBlockRows, row_count_ - first), get_continuous_count()};
  }
  double get_value(std::size_t row, std::size_t col) const {
    return get_block(row / simd::kBlockRows)
        .values[col * simd::kBlockRows + row % simd::kBlockRows];
  }
  // The weights from the first row of `block` on, padded with zeros to whole blocks.
  const double* get_weights(std::size_t block) const {
    return weights_.data() + block * simd::kBlockRows;
  }

  // The distinct non-empty sets of missing continuous columns.
  const std::vector<Indices>& get_missing_patterns() const { return missing_patterns_; }
  // True if no continuous value is missing.
  bool is_complete() const { return missing_patterns_.empty(); }
  // Requires !is_complete().
  const std::vector<IncompleteRow>& get_incomplete_rows(std::size_t block) const {
    return incomplete_rows_[block];
  }

 private:
  void find_missing_patterns(MatrixView x);

  ColumnSummary summary_;
  Indices source_rows_;
  std::size_t row_count_;
  bool is_weighted_;
  double total_weight_ = 0;
  Buffer<double> values_;
  Values weights_;
  ItemCodes item_codes_;
  std::vector<Indices> missing_patterns_;
  std::vector<std::vector<IncompleteRow>> incomplete_rows_;
};

}  // namespace steady::mixture
