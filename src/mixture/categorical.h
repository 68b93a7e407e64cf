// The component family of categorical columns: independent multinomial items. A missing
// answer contributes nothing to the likelihood.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mixture/columns.h"
#include "support/buffer.h"
#include "support/matrix.h"

namespace steady::mixture {

// The items of a set of rows, in blocks of simd::kBlockRows. Consecutive items share one
// joint code, so that a single table lookup scores several of them.
//
// A table has get_code_count() entries per component. Level vectors have
// ColumnSummary::get_level_count() entries per component.
class ItemCodes {
 public:
  // `rows` selects rows of `x`; if it is empty, all are used.
  ItemCodes(MatrixView x, const std::vector<ItemColumn>& items, const Indices& rows);

  std::size_t get_code_count() const { return code_count_; }

  // Writes one component's log probability of every joint code.
  void fill_log_table(const double* probabilities, double* table) const;
  // Adds one component's log probabilities to `scores`, for the rows of `block`.
  void add_scores(std::size_t block, const double* table, double* scores) const;
  // Adds one component's `memberships` in `block` to the entries of their joint codes.
  void add_counts(std::size_t block, const double* memberships, double* table) const;
  // Sums a table of counts by level, and returns its total. Overwrites `table`.
  double marginalise_counts(double* table, double* level_counts) const;

 private:
  struct JointItem {
    Range items;
    std::size_t first_code;
    std::size_t code_count;
  };

  const std::uint16_t* get_codes(std::size_t block, std::size_t joint_index) const;
  std::size_t count_rows(std::size_t block) const;

  std::vector<ItemColumn> items_;
  std::vector<JointItem> joint_items_;
  std::size_t row_count_;
  std::size_t code_count_ = 0;
  std::vector<std::uint16_t> codes_;
};

// The M step: each item's `level_counts` as proportions, for every component.
void estimate_probabilities(const std::vector<ItemColumn>& items,
                            const Values& level_counts, Values& probabilities);

// For each of `rows`, the index in `rows` of the first with the same answers.
Indices find_first_equal_patterns(MatrixView x, const std::vector<ItemColumn>& items,
                                  const Indices& rows);

}  // namespace steady::mixture
