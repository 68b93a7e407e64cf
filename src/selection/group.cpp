#include "selection/group.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/columns.h"

namespace steady::selection {

namespace {

constexpr int kTrimmingCount = 2;

void centre_on_core(Points points, Group& group) {
  group.centre.assign(points.row_count, 0);
  group.core_size = 0;
  for (std::size_t i = 0; i < group.size(); ++i) {
    if (group.is_core[i] == 0) continue;
    const double* const point = points.get_column(group.members[i]);
    for (std::size_t j = 0; j < points.row_count; ++j) group.centre[j] += point[j];
    ++group.core_size;
  }
  for (double& value : group.centre) value /= static_cast<double>(group.core_size);
}

}  // namespace

Group::Group(Points points, Indices member_indices)
    : members(std::move(member_indices)), is_core(members.size(), 1) {
  // In squared medians. Distances vary more about their median in few dimensions.
  const double outlier_threshold = 5 + 8 / static_cast<double>(points.row_count);
  std::vector<double> squares(size());
  centre_on_core(points, *this);
  for (int trimming = 0; trimming < kTrimmingCount; ++trimming) {
    for (std::size_t i = 0; i < size(); ++i) {
      squares[i] = compute_squared_distance(points.get_column(members[i]), centre.data(),
                                            points.row_count);
    }
    const double median_square = compute_median(squares);
    radius = std::sqrt(median_square);
    const std::vector<char> was_core = is_core;
    for (std::size_t i = 0; i < size(); ++i) {
      is_core[i] = squares[i] <= outlier_threshold * median_square ? 1 : 0;
    }
    if (is_core == was_core) break;
    centre_on_core(points, *this);
  }
}

std::vector<Group> make_groups(Points points, const std::vector<int>& labels) {
  std::vector<Group> groups;
  std::vector<Indices> members;
  for (std::size_t point = 0; point < labels.size(); ++point) {
    if (labels[point] < 1) continue;
    members.resize(std::max<std::size_t>(members.size(), labels[point]));
    members[labels[point] - 1].push_back(point);
  }
  for (Indices& group : members) {
    if (!group.empty()) groups.emplace_back(points, std::move(group));
  }
  return groups;
}

Matrix transpose_matrix(MatrixView x) {
  Matrix result(x.col_count, x.row_count);
  for (std::size_t row = 0; row < x.row_count; ++row) {
    for (std::size_t col = 0; col < x.col_count; ++col) result(col, row) = x(row, col);
  }
  return result;
}

double compute_squared_distance(const double* a, const double* b,
                                std::size_t dimensions) {
  double sum = 0;
  for (std::size_t j = 0; j < dimensions; ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}

double compute_median(const std::vector<double>& values) {
  return compute_column_medians({values.data(), values.size(), 1})[0];
}

double interpolate_quantile(const std::vector<double>& sorted, double probability) {
  const double position = probability * static_cast<double>(sorted.size() - 1);
  const std::size_t below =
      std::min(static_cast<std::size_t>(position), sorted.size() - 2);
  const double fraction = position - static_cast<double>(below);
  return sorted[below] + fraction * (sorted[below + 1] - sorted[below]);
}

}  // namespace steady::selection
