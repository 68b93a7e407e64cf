#include "linalg/pca.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>

#include "linalg/spectrum.h"
#include "linalg/symmetric_eigen.h"
#include "simd/pair_kernels.h"
#include "support/equal_rows.h"
#include "support/parallel.h"

namespace steady {

namespace {

void scale_values(double* values, std::size_t count, double factor) {
  std::transform(values, values + count, values,
                 [factor](double x) { return x * factor; });
}

// Deterministic pseudo-random values (the finaliser of SplitMix64), in general position.
void fill_with_arbitrary_direction(double* values, std::size_t count,
                                   std::size_t direction_index) {
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t bits = (direction_index * count + i + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    values[i] = static_cast<double>(bits >> 11U) * 0x1p-53 - 0.5;
  }
}

// Subtracts from each column of `block` its projection on the orthonormal `basis`.
void project_out(MatrixView basis, double* block, std::size_t cols) {
  if (basis.col_count == 0) return;
  const Matrix weights = compute_inner_products(
      view_columns(basis), view_columns({block, basis.row_count, cols}));
  const Matrix projection =
      compute_inner_products(view_rows(basis), view_columns(weights.get_view()));
  std::transform(block, block + basis.row_count * cols, projection.get_view().data, block,
                 std::minus<>());
}

void run_gram_schmidt(double* block, std::size_t rows, std::size_t cols) {
  for (std::size_t col = 0; col < cols; ++col) {
    double* const column = block + col * rows;
    for (const double* previous = block; previous < column; previous += rows) {
      const double projection = std::inner_product(column, column + rows, previous, 0.0);
      for (std::size_t row = 0; row < rows; ++row)
        column[row] -= projection * previous[row];
    }
    scale_values(column, rows,
                 1 / std::sqrt(std::inner_product(column, column + rows, column, 0.0)));
  }
}

// Block Gram-Schmidt, applied twice (Barlow and Smoktunowicz 2013). The columns before
// `cols` are orthonormal already.
void orthonormalise_columns(double* vectors, std::size_t rows, Range cols) {
  constexpr std::size_t kBlock = 24;
  for (std::size_t first = cols.begin; first < cols.end; first += kBlock) {
    const std::size_t count = std::min(kBlock, cols.end - first);
    for (int pass = 0; pass < 2; ++pass) {
      project_out({vectors, rows, first}, vectors + first * rows, count);
      run_gram_schmidt(vectors + first * rows, rows, count);
    }
  }
}

// From x = U S V': V = x' U / S. Division by a small singular value amplifies the residue
// of the large components, which is then projected out. A component with zero variance
// has no defined direction, and gets an arbitrary one that is orthogonal to the others.
void write_wide_loadings(const StandardisedView& data, const Spectrum& spectrum,
                         double* loadings) {
  constexpr double kMinNonzeroRatio = 1e-12;
  const std::size_t features = data.x.col_count;
  const std::size_t rank = spectrum.vectors.get_col_count();
  const std::vector<double>& values = spectrum.singular_values;
  compute_inner_products({data, false}, view_columns(spectrum.vectors.get_view()),
                         loadings);
  std::size_t resolved_count = 0;
  for (std::size_t j = 0; j < rank; ++j) {
    if (values[j] > kMinNonzeroRatio * values[0]) {
      scale_values(loadings + j * features, features, 1 / values[j]);
      resolved_count += static_cast<std::size_t>(j < spectrum.resolved_count);
    } else {
      fill_with_arbitrary_direction(loadings + j * features, features, j);
    }
  }
  orthonormalise_columns(loadings, features, {resolved_count, rank});
}

// The scores are U S, which avoids a second product with the data.
void write_wide_components(const StandardisedView& data, const Spectrum& spectrum,
                           double* loadings, double* scores) {
  const MatrixView x = data.x;
  const MatrixView vectors = spectrum.vectors.get_view();
  write_wide_loadings(data, spectrum, loadings);
  const Indices source = find_first_equal_rows(x);
  for (std::size_t j = 0; j < vectors.col_count; ++j) {
    const double sign = get_dominant_sign(loadings + j * x.col_count, x.col_count);
    if (sign < 0) scale_values(loadings + j * x.col_count, x.col_count, sign);
    const double length = sign * spectrum.singular_values[j];
    for (std::size_t row = 0; row < x.row_count; ++row) {
      scores[j * x.row_count + row] = length * vectors(source[row], j);
    }
  }
}

void write_tall_components(const StandardisedView& data, const Spectrum& spectrum,
                           double* loadings, double* scores) {
  const MatrixView vectors = spectrum.vectors.get_view();
  std::copy_n(vectors.data, vectors.row_count * vectors.col_count, loadings);
  for (std::size_t j = 0; j < vectors.col_count; ++j) {
    double* const column = loadings + j * vectors.row_count;
    scale_values(column, vectors.row_count, get_dominant_sign(column, vectors.row_count));
  }
  compute_inner_products({data, true},
                         view_columns({loadings, vectors.row_count, vectors.col_count}),
                         scores);
}

}  // namespace

std::vector<double> compute_principal_components(const StandardisedView& data,
                                                 std::size_t rank, double* loadings,
                                                 double* scores) {
  const bool is_wide = data.x.row_count < data.x.col_count;
  const Spectrum spectrum = compute_spectrum({data, is_wide}, rank);
  (is_wide ? write_wide_components : write_tall_components)(data, spectrum, loadings,
                                                            scores);
  return spectrum.singular_values;
}

}  // namespace steady
