#include "linalg/spectrum.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "linalg/symmetric_eigen.h"
#include "linalg/tridiagonal_form.h"
#include "support/constants.h"
#include "support/error.h"
#include "support/parallel.h"

namespace steady {

namespace {

// Every eigenvalue of a Gram matrix has an error of about epsilon times the largest.
// Those above this fraction of the largest therefore have ten correct digits.
constexpr double kMinResolvedRatio = 1e-5;

// Scales the largest entry to between 1 and 2, exactly, and returns the divisor.
double normalise_gram(Matrix& lower, std::size_t size) {
  double largest = 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (!std::isfinite(lower(i, i))) {
      throw Error("scale",
                  "The centred and scaled values of `x` are too large to square. Divide "
                  "`x` by a constant.");
    }
    largest = std::max(largest, lower(i, i));
  }
  if (largest < std::numeric_limits<double>::min()) return 1;
  const double unit = std::ldexp(1.0, std::ilogb(largest));
  const double factor = 1 / unit;
  for (std::size_t col = 0; col < size; ++col) {
    for (std::size_t row = col; row < size; ++row) lower(row, col) *= factor;
  }
  return unit;
}

// `vectors` holds the resolved ones among the first `vector_count`, then all unresolved
// ones. If the largest value is at most `noise_floor`, all count as resolved.
Spectrum compute_gram_spectrum(const VectorSet& input, std::size_t vector_count,
                               double noise_floor) {
  const std::size_t size = input.get_vector_count();
  Matrix gram = make_padded_matrix(size);
  compute_lower_gram(input, gram.get_column(0), gram.get_row_count());
  const double scale_root = std::sqrt(normalise_gram(gram, size));
  const SymmetricEigen eigen(std::move(gram), size);
  const std::vector<double> values = eigen.get_values();
  const double largest = values.front();
  const bool all_noise = std::sqrt(std::max(largest, 0.0)) * scale_root <= noise_floor;
  Spectrum spectrum;
  Indices ranks;
  for (std::size_t rank = 0; rank < size; ++rank) {
    const double value = std::max(values[rank], 0.0);
    const bool is_resolved = all_noise || value >= kMinResolvedRatio * largest;
    spectrum.singular_values.push_back(std::sqrt(value) * scale_root);
    spectrum.resolved_count += static_cast<std::size_t>(is_resolved);
    if (rank < vector_count || !is_resolved) ranks.push_back(rank);
  }
  spectrum.vectors = eigen.compute_vectors(ranks);
  return spectrum;
}

// The Gram matrix's rounding leaves up to epsilon / kMinResolvedRatio of a resolved
// vector in each later one, which would dominate the error of a small component's scores.
// Products with the data itself measure those angles, and a first-order rotation removes
// them.
void decouple_small_vectors(const VectorSet& input, Spectrum& spectrum) {
  const std::size_t size = input.get_vector_count();
  const std::size_t large_count = spectrum.resolved_count;
  const std::size_t small_count = spectrum.vectors.get_col_count() - large_count;
  double* const large_data = spectrum.vectors.get_column(0);
  double* const small_data = spectrum.vectors.get_column(large_count);
  const MatrixView large{large_data, size, large_count};
  const MatrixView small{small_data, size, small_count};
  const Matrix scores =
      compute_inner_products(input.transpose_view(), view_columns(small));
  const Matrix images = compute_inner_products(input, view_columns(scores.get_view()));
  Matrix angles =
      compute_inner_products(view_columns(large), view_columns(images.get_view()));
  for (std::size_t col = 0; col < small_count; ++col) {
    for (std::size_t row = 0; row < large_count; ++row) {
      const double value = spectrum.singular_values[row];
      angles(row, col) = angles(row, col) / value / value;
    }
  }
  const Matrix small_shift =
      compute_inner_products(view_rows(large), view_columns(angles.get_view()));
  const Matrix large_shift =
      compute_inner_products(view_rows(small), view_rows(angles.get_view()));
  std::transform(small_data, small_data + size * small_count, small_shift.get_view().data,
                 small_data, std::minus<>());
  std::transform(large_data, large_data + size * large_count, large_shift.get_view().data,
                 large_data, std::plus<>());
}

// The unresolved eigenvectors are mixed among themselves, but together they span the
// right space. The data projected on it has lost its large components, so its own Gram
// matrix resolves the next five orders of magnitude. That makes at most eight levels.
// NOLINTNEXTLINE(misc-no-recursion)
Spectrum compute_refined_spectrum(const VectorSet& input, std::size_t vector_count,
                                  double noise_floor) {
  Spectrum spectrum = compute_gram_spectrum(input, vector_count, noise_floor);
  const std::size_t size = input.get_vector_count();
  const std::size_t resolved_count = spectrum.resolved_count;
  if (resolved_count == size) return spectrum;

  const std::size_t accepted_count = std::min(vector_count, resolved_count);
  const MatrixView basis{spectrum.vectors.get_column(accepted_count), size,
                         size - resolved_count};
  const Matrix projected =
      compute_inner_products(input.transpose_view(), view_columns(basis));
  std::vector<double>& values = spectrum.singular_values;
  const Spectrum remainder = compute_refined_spectrum(
      view_columns(projected.get_view()), vector_count - accepted_count,
      std::max(noise_floor, kEpsilon * values[0]));
  for (std::size_t i = resolved_count; i < size; ++i) {
    // Rounding must not undo the order where the two levels meet.
    values[i] = std::min(remainder.singular_values[i - resolved_count],
                         values[resolved_count - 1]);
  }
  Matrix vectors(size, vector_count);
  std::copy_n(spectrum.vectors.get_column(0), size * accepted_count,
              vectors.get_column(0));
  compute_inner_products(view_rows(basis), view_columns(remainder.vectors.get_view()),
                         vectors.get_column(accepted_count));
  spectrum.vectors = std::move(vectors);
  if (vector_count > resolved_count) decouple_small_vectors(input, spectrum);
  return spectrum;
}

}  // namespace

Spectrum compute_spectrum(const VectorSet& input, std::size_t vector_count) {
  return compute_refined_spectrum(input, vector_count, 0);
}

}  // namespace steady
