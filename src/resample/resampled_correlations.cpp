#include "resample/resampled_correlations.h"

#include <cmath>
#include <vector>

#include "distance/distances.h"
#include "distance/similarity.h"
#include "linalg/product.h"
#include "support/error.h"
#include "support/job.h"

namespace steady::resample {

namespace {

// The reciprocal norm of a row, from its sum of `squares` and the part of that sum which
// is `due_to_mean`.
double compute_inverse_norm(double squares, double due_to_mean) {
  constexpr double kConstantTolerance = 1e-12;
  if (!(squares - due_to_mean > kConstantTolerance * squares)) {
    throw Error("constant", "A row is constant in the resampled columns.");
  }
  return 1 / std::sqrt(squares - due_to_mean);
}

// Rounds to a multiple of 2^-40, so that correlations that are equal but for the
// product's rounding error, which depends on the instruction set, are tied exactly.
double convert_to_distance(double correlation) {
  constexpr double kRounder = 0x1.8p12;
  return ((1 - correlation) + kRounder) - kRounder;
}

Matrix compute_gram(const Matrix& x) {
  Matrix gram(x.get_row_count(), x.get_row_count());
  compute_lower_gram(view_rows(x.get_view()), gram.get_column(0), x.get_row_count());
  return gram;
}

}  // namespace

struct ResampledCorrelations::WeightedColumns {
  Indices indices;
  std::vector<double> root_weights;
  double total_weight = 0;

  Matrix gather(const Matrix& source) const {
    Matrix result = select_submatrix(
        source.get_view(), make_index_sequence(source.get_row_count()), indices);
    for (std::size_t j = 0; j < indices.size(); ++j) {
      double* const column = result.get_column(j);
      const double factor = root_weights[j];
      for (std::size_t i = 0; i < source.get_row_count(); ++i) column[i] *= factor;
    }
    return result;
  }
};

ResampledCorrelations::ResampledCorrelations(MatrixView x, bool is_centred)
    : is_centred_(is_centred),
      values_(x.row_count, x.col_count),
      observed_(x.row_count, x.col_count) {
  bool has_missing = false;
  std::vector<double> row;
  for (std::size_t i = 0; i < x.row_count; ++i) {
    check_interrupt();
    row.clear();
    for (std::size_t j = 0; j < x.col_count; ++j) {
      if (!std::isnan(x(i, j))) row.push_back(x(i, j));
    }
    has_missing = has_missing || row.size() < x.col_count;
    if (!row.empty()) {
      normalise_row(is_centred ? MetricKind::kPearson : MetricKind::kCosine, row);
    }
    for (std::size_t j = 0, next = 0; j < x.col_count; ++j) {
      const bool is_observed = !std::isnan(x(i, j));
      observed_(i, j) = is_observed ? 1 : 0;
      values_(i, j) = is_observed ? row[next++] : 0;
    }
  }
  if (!has_missing) observed_ = Matrix();
}

Buffer<double> ResampledCorrelations::compute_distances(const Indices& columns) const {
  std::vector<double> weights(values_.get_col_count());
  for (const std::size_t column : columns) ++weights[column];
  WeightedColumns weighted{{}, {}, static_cast<double>(columns.size())};
  for (std::size_t column = 0; column < weights.size(); ++column) {
    if (weights[column] == 0) continue;
    weighted.indices.push_back(column);
    weighted.root_weights.push_back(std::sqrt(weights[column]));
  }
  Buffer<double> condensed(count_pairs(values_.get_row_count()));
  if (observed_.get_row_count() == 0) {
    fill_complete(weighted, condensed.data());
  } else {
    fill_incomplete(weighted, condensed.data());
  }
  return condensed;
}

void ResampledCorrelations::fill_complete(const WeightedColumns& columns,
                                          double* condensed) const {
  const std::size_t n = values_.get_row_count();
  Matrix weighted(n, columns.indices.size());
  // Each row's sum, divided by the root of the total weight.
  std::vector<double> sums(n);
  const double sum_factor = is_centred_ ? 1 / std::sqrt(columns.total_weight) : 0;
  for (std::size_t j = 0; j < weighted.get_col_count(); ++j) {
    const double* const source = values_.get_view().get_column(columns.indices[j]);
    double* const target = weighted.get_column(j);
    const double root_weight = columns.root_weights[j];
    const double factor = root_weight * root_weight * sum_factor;
    for (std::size_t i = 0; i < n; ++i) {
      const double value = source[i];
      target[i] = root_weight * value;
      sums[i] += factor * value;
    }
  }
  Matrix gram = compute_gram(weighted);
  std::vector<double> inverse_norms(n);
  for (std::size_t i = 0; i < n; ++i) {
    inverse_norms[i] = compute_inverse_norm(gram(i, i), sums[i] * sums[i]);
  }
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = i + 1; j < n; ++j) {
      *condensed++ = convert_to_distance((gram(j, i) - sums[i] * sums[j]) *
                                         (inverse_norms[i] * inverse_norms[j]));
    }
  }
}

void ResampledCorrelations::fill_incomplete(const WeightedColumns& columns,
                                            double* condensed) const {
  const std::size_t n = values_.get_row_count();
  Matrix weighted = columns.gather(values_);
  const Matrix observed = columns.gather(observed_);
  Matrix gram = compute_gram(weighted);
  Matrix counts = compute_gram(observed);
  // Entry (i, j) sums over row i's values in the columns that row j has.
  Matrix sums = compute_inner_products(view_rows(weighted.get_view()),
                                       view_rows(observed.get_view()));
  for (std::size_t j = 0; j < weighted.get_col_count(); ++j) {
    const double* const source = values_.get_view().get_column(columns.indices[j]);
    for (std::size_t i = 0; i < n; ++i) weighted(i, j) *= source[i];
  }
  Matrix squares = compute_inner_products(view_rows(weighted.get_view()),
                                          view_rows(observed.get_view()));
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = i + 1; j < n; ++j) {
      const double factor = is_centred_ ? 1 / counts(j, i) : 0;
      const double first = sums(i, j);
      const double second = sums(j, i);
      *condensed++ = convert_to_distance(
          (gram(j, i) - factor * first * second) *
          compute_inverse_norm(squares(i, j), factor * first * first) *
          compute_inverse_norm(squares(j, i), factor * second * second));
    }
  }
}

}  // namespace steady::resample
