// The type, location and scale of each column of a mixture's data.
#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady::mixture {

using Values = std::vector<double>;

// A categorical column. Its values are the codes 1 to `level_count`, or NaN if missing.
struct ItemColumn {
  std::size_t column;
  std::size_t level_count;
  std::size_t first_level;  // the total level count of the preceding items
};

// Subsets and resamples share the summary of the full data, so that parameters carry
// over. `centre`, `variances` and `units` have one entry per continuous column.
struct ColumnSummary {
  Indices continuous_columns;
  std::vector<ItemColumn> items;
  Values centre;
  Values variances;
  // The variance that counts as 1 in mclust's singularity thresholds, which are absolute.
  // It is 1 for a column of ordinary magnitude.
  Values units;

  std::size_t get_level_count() const {
    return items.empty() ? 0 : items.back().first_level + items.back().level_count;
  }

  // Converts component means to the coordinates of the input.
  Values add_centre(Values means) const {
    for (std::size_t i = 0; i < means.size(); ++i) means[i] += centre[i % centre.size()];
    return means;
  }
};

// Fills `continuous_columns` and `items` only. `level_counts` has one entry per column,
// 0 for a continuous one, or is empty if all `col_count` columns are continuous.
ColumnSummary assign_column_types(std::size_t col_count, const Indices& level_counts);

// Missing values are ignored.
ColumnSummary summarise_columns(MatrixView x, const Indices& level_counts = {});

struct ExtremeValue {
  std::size_t row;
  std::size_t column;
};

// The values so far from the rest of their column that double precision cannot
// represent a component's deviations at both locations.
std::vector<ExtremeValue> find_extreme_values(MatrixView x);

}  // namespace steady::mixture
