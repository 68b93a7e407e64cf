// Summaries of each column, which skip missing values, and standardising by them.
#pragma once

#include <vector>

#include "support/matrix.h"

namespace steady {

// Sums are kept in long double, as R keeps them, so the results are bit-identical to
// scale().
std::vector<double> compute_column_means(MatrixView x);

// The root mean square about `centres`, with one less than the count as its divisor.
std::vector<double> compute_column_sds(MatrixView x, const double* centres);

std::vector<double> compute_column_medians(MatrixView x);

// The median absolute deviation from `centres`.
std::vector<double> compute_column_mads(MatrixView x, const double* centres);

// The columns that vary by no more than rounding error.
Indices find_constant_columns(MatrixView x);

// Writes (x - centres) / scales to `out`. Missing values are first replaced by `fills`,
// if not null.
void standardise_columns(MatrixView x, const double* fills, const double* centres,
                         const double* scales, double* out);

}  // namespace steady
