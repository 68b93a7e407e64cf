#pragma once

#include <cstddef>
#include <vector>

#include "support/matrix.h"

namespace steady::selection {

// Each column is a point, because points are visited one at a time.
using Points = MatrixView;

// A set of points, with a centre and radius that are robust to outliers.
struct Group {
  Group() = default;
  Group(Points points, Indices members);

  std::size_t size() const { return members.size(); }

  Indices members;            // ascending
  std::vector<char> is_core;  // for each member: not an outlier
  std::size_t core_size = 0;
  std::vector<double> centre;  // the mean of the core
  double radius = 0;           // the median distance from it
};

// The non-empty groups of `labels`, which count from 1. A lower label is excluded.
std::vector<Group> make_groups(Points points, const std::vector<int>& labels);

Matrix transpose_matrix(MatrixView x);

double compute_squared_distance(const double* a, const double* b, std::size_t dimensions);

// `values` must not be empty.
double compute_median(const std::vector<double>& values);

// R's default quantile of at least two `sorted` values.
double interpolate_quantile(const std::vector<double>& sorted, double probability);

}  // namespace steady::selection
