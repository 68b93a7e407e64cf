#include "validity/contingency.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace steady {

namespace {

bool is_scored(int first, int second) { return first > 0 && second > 0; }

std::size_t find_max_label(const int* labels, std::size_t points) {
  int maximum = 0;
  for (std::size_t i = 0; i < points; ++i) maximum = std::max(maximum, labels[i]);
  return maximum;
}

std::vector<Contingency::Cell> count_in_grid(const int* first, const int* second,
                                             std::size_t points, std::size_t rows,
                                             std::size_t cols) {
  Indices grid(rows * cols);
  for (std::size_t i = 0; i < points; ++i) {
    if (is_scored(first[i], second[i])) ++grid[(first[i] - 1) * cols + (second[i] - 1)];
  }
  std::vector<Contingency::Cell> cells;
  for (std::size_t index = 0; index < grid.size(); ++index) {
    if (grid[index] > 0) cells.push_back({index / cols, index % cols, grid[index]});
  }
  return cells;
}

// A counting sort by the first label, then a tally of each row's second labels.
std::vector<Contingency::Cell> count_by_row(const int* first, const int* second,
                                            std::size_t points, std::size_t rows,
                                            std::size_t cols) {
  Indices ends(rows + 1);
  for (std::size_t i = 0; i < points; ++i) {
    if (is_scored(first[i], second[i])) ++ends[first[i]];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> sorted(ends.back());
  for (std::size_t i = 0; i < points; ++i) {
    if (is_scored(first[i], second[i])) sorted[ends[first[i] - 1]++] = second[i] - 1;
  }

  std::vector<Contingency::Cell> cells;
  Indices counts(cols);
  for (std::size_t row = 0, begin = 0; row < rows; begin = ends[row++]) {
    for (std::size_t index = begin; index < ends[row]; ++index) ++counts[sorted[index]];
    for (std::size_t index = begin; index < ends[row]; ++index) {
      const std::size_t col = sorted[index];
      if (counts[col] > 0) cells.push_back({row, col, std::exchange(counts[col], 0)});
    }
  }
  return cells;
}

}  // namespace

Contingency cross_tabulate(const int* first, const int* second, std::size_t points) {
  const std::size_t rows = find_max_label(first, points);
  const std::size_t cols = find_max_label(second, points);
  const auto count = rows * cols <= points ? count_in_grid : count_by_row;
  Contingency table{count(first, second, points, rows, cols), Indices(rows),
                    Indices(cols)};
  for (const Contingency::Cell& cell : table.cells) {
    table.row_totals[cell.row] += cell.count;
    table.col_totals[cell.col] += cell.count;
    table.total += cell.count;
  }
  return table;
}

}  // namespace steady
