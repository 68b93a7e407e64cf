// Between unit vectors, one minus the cosine is half the squared distance. So the
// similarity metrics share the Euclidean kernel, and equal rows have distance exactly 0.
#pragma once

#include <cstddef>
#include <vector>

#include "distance/metric.h"
#include "distance/panels.h"

namespace steady {

// Ranks, centres and scales `row` as `kind` requires. A constant row (a zero row for the
// cosine) becomes NaN, and a row with a missing value is unchanged.
void normalise_row(MetricKind kind, std::vector<double>& row);

void normalise_points(MetricKind kind, Panels& points);

// The distance between row i of a and row j of b, over the features observed in both.
double compute_pairwise_complete_distance(MetricKind kind, MatrixView a, std::size_t i,
                                          MatrixView b, std::size_t j);

}  // namespace steady
