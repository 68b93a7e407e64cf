#include "validity/level_moments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/parallel.h"

namespace steady {

namespace {

// Calls visit(level, value) for each value of a column that counts.
template <typename Visit>
void for_each_labelled(const double* values, std::size_t rows, const int* labels,
                       std::size_t levels, const Visit& visit) {
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t level = static_cast<std::size_t>(labels[row]) - 1;
    if (level < levels && !std::isnan(values[row])) visit(level, values[row]);
  }
}

}  // namespace

// Sums are taken about a first estimate of the centre, so a large offset costs no digits.
LevelMoments compute_level_moments(MatrixView x, const int* labels, std::size_t levels) {
  constexpr std::size_t kValuesPerTask = std::size_t{1} << 15;
  const std::vector<double> zeros(levels * x.col_count);
  LevelMoments moments{zeros, zeros, zeros, std::vector<double>(x.col_count)};
  const auto summarise = [&](std::size_t col) {
    const auto for_each = [&](const auto& visit) {
      for_each_labelled(x.get_column(col), x.row_count, labels, levels, visit);
    };
    std::vector<double> counts(levels);
    std::vector<double> sums(levels);
    for_each([&](std::size_t level, double value) {
      counts[level] += 1;
      sums[level] += value;
    });
    const double centre = std::accumulate(sums.begin(), sums.end(), 0.0) /
                          std::accumulate(counts.begin(), counts.end(), 0.0);
    std::vector<double> shifts(levels);
    for_each([&](std::size_t level, double value) { shifts[level] += value - centre; });
    for (std::size_t level = 0; level < levels; ++level) shifts[level] /= counts[level];
    std::vector<double> squares(levels);
    for_each([&](std::size_t level, double value) {
      const double deviation = (value - centre) - shifts[level];
      squares[level] += deviation * deviation;
    });
    moments.centres[col] = centre;
    std::copy(counts.begin(), counts.end(), moments.counts.data() + col * levels);
    std::copy(shifts.begin(), shifts.end(), moments.shifts.data() + col * levels);
    std::copy(squares.begin(), squares.end(), moments.squares.data() + col * levels);
  };
  parallel_ranges(x.col_count, divide_up(kValuesPerTask, x.row_count + 1),
                  [&](Range cols, std::size_t) {
                    for (std::size_t col = cols.begin; col < cols.end; ++col)
                      summarise(col);
                  });
  return moments;
}

}  // namespace steady
