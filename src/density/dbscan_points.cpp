// DBSCAN of a PointSet: converts the radii, and collapses equal rows where that is
// faster.
#include <cmath>
#include <cstddef>
#include <utility>

#include "density/dbscan.h"
#include "support/equal_rows.h"

namespace steady {

namespace {

// Whether a row has about three copies or more on average. Among m of n rows, each with c
// copies, about m^2 (c - 1) / 2n pairs are equal.
bool has_many_duplicates(MatrixView x) {
  constexpr std::size_t kMinRowCount = 256;
  constexpr std::size_t kMinSampleDuplicates = 16;
  if (x.row_count < kMinRowCount) return false;
  Indices rows(static_cast<std::size_t>(4 * std::sqrt(static_cast<double>(x.row_count))));
  // A large prime stride scatters the sample, even over sorted rows, and repeats no row.
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i * 2654435761U % x.row_count;
  const Indices distinct =
      list_distinct_rows(find_first_equal_rows(select_rows(x, rows).get_view()));
  return rows.size() - distinct.size() >= kMinSampleDuplicates;
}

// Each set of equal rows becomes one point, weighted by its row count.
std::vector<DbscanFit> fit_distinct_rows(MatrixView x,
                                         std::vector<DbscanOptions> settings) {
  Indices points = find_first_equal_rows(x);
  const Indices distinct = list_distinct_rows(points);
  std::vector<double> copy_counts(distinct.size());
  for (std::size_t row = 0, next = 0; row < x.row_count; ++row) {
    points[row] = points[row] == row ? next++ : points[points[row]];
    ++copy_counts[points[row]];
  }
  for (DbscanOptions& options : settings) options.weights = copy_counts.data();
  std::vector<DbscanFit> fits =
      fit_dbscan(*make_kd_search(select_rows(x, distinct).get_view()), settings);
  for (DbscanFit& fit : fits) {
    DbscanFit expanded{std::vector<int>(x.row_count),
                       std::vector<std::uint8_t>(x.row_count), fit.cluster_count};
    for (std::size_t row = 0; row < x.row_count; ++row) {
      expanded.labels[row] = fit.labels[points[row]];
      expanded.is_core[row] = fit.is_core[points[row]];
    }
    fit = std::move(expanded);
  }
  return fits;
}

}  // namespace

std::vector<DbscanFit> fit_dbscan(const PointSet& points,
                                  std::vector<DbscanOptions> settings) {
  bool is_weighted = false;
  for (DbscanOptions& options : settings) {
    options.eps = points.to_search_distance(options.eps);
    is_weighted |= options.weights != nullptr;
  }
  if (points.has_coordinates() && !is_weighted &&
      has_many_duplicates(points.get_coordinates())) {
    return fit_distinct_rows(points.get_coordinates(), std::move(settings));
  }
  return fit_dbscan(*points.make_search(), settings);
}

double estimate_dbscan_memory(PointSetShape shape, double fit_count) {
  // A label and a core flag, in the fit and in the host's copy of it.
  constexpr double kBytesPerResult = 4 * sizeof(int);
  return estimate_search_memory(shape) + kBytesPerResult * fit_count * shape.row_count;
}

}  // namespace steady
