#include "linalg/lanczos.h"

#include <Spectra/SymEigsSolver.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "linalg/symmetric_eigen.h"
#include "support/error.h"
#include "support/job.h"

namespace steady {

namespace {

constexpr Eigen::Index kMaxRestartCount = 2000;
constexpr std::size_t kMinSubspaceSize = 20;

// Spectra's convergence test is relative to each eigenvalue, which cannot be met for an
// eigenvalue of 0. This shift of the normalised operator puts a floor under it.
constexpr double kShift = 1e-4;

// The size of the product with a fixed vector of entries below 1, or 1 if that is zero.
double estimate_scale(const SymmetricOperator& multiply, std::size_t dimension) {
  std::vector<double> probe(dimension);
  std::vector<double> product(dimension);
  for (std::size_t i = 0; i < dimension; ++i)
    probe[i] = std::sin(static_cast<double>(i * i + 1));
  multiply(probe.data(), product.data());
  double scale = 0;
  for (const double value : product) scale = std::max(scale, std::abs(value));
  return scale > 0 ? std::ldexp(1.0, std::ilogb(scale)) : 1;
}

// The interface that Spectra requires of a matrix. Its thresholds for a breakdown are
// absolute, so the operator is divided by `scale`.
struct SpectraOperator {
  Eigen::Index rows() const { return dimension; }
  Eigen::Index cols() const { return dimension; }
  void perform_op(const double* input, double* output) const {
    check_interrupt();
    multiply(input, output);
    for (Eigen::Index i = 0; i < dimension; ++i)
      output[i] = output[i] / scale + kShift * input[i];
  }

  const SymmetricOperator& multiply;
  Eigen::Index dimension;
  double scale;
};

EigenPairs solve_dense(const SymmetricOperator& multiply, std::size_t dimension,
                       std::size_t pair_count) {
  Matrix dense = make_padded_matrix(dimension);
  std::vector<double> unit_vector(dimension);
  double scale = std::numeric_limits<double>::min();
  for (std::size_t col = 0; col < dimension; ++col) {
    check_interrupt();
    unit_vector[col] = 1;
    multiply(unit_vector.data(), dense.get_column(col));
    unit_vector[col] = 0;
    std::fill_n(dense.get_column(col), col, 0.0);
    for (std::size_t row = col; row < dimension; ++row) {
      scale = std::max(scale, std::abs(dense(row, col)));
    }
  }
  for (std::size_t col = 0; col < dimension; ++col) {
    for (std::size_t row = col; row < dimension; ++row) dense(row, col) /= scale;
  }
  const SymmetricEigen eigen(std::move(dense), dimension);
  std::vector<double> values = eigen.get_values();
  values.resize(pair_count);
  for (double& value : values) value *= scale;
  return {std::move(values), eigen.compute_vectors(make_index_sequence(pair_count))};
}

}  // namespace

EigenPairs find_leading_eigenpairs(const SymmetricOperator& multiply,
                                   std::size_t dimension, std::size_t pair_count,
                                   double tolerance) {
  const std::size_t subspace_size = std::max(5 * pair_count / 2 + 1, kMinSubspaceSize);
  // The iteration would need about as many products as there are columns.
  if (dimension <= 3 * subspace_size) return solve_dense(multiply, dimension, pair_count);

  SpectraOperator matrix{multiply, static_cast<Eigen::Index>(dimension),
                         estimate_scale(multiply, dimension)};
  Spectra::SymEigsSolver<double, Spectra::LARGEST_ALGE, SpectraOperator> solver(
      &matrix, static_cast<Eigen::Index>(pair_count),
      static_cast<Eigen::Index>(subspace_size));
  solver.init();
  solver.compute(kMaxRestartCount, tolerance);
  if (solver.info() != Spectra::SUCCESSFUL) {
    throw Error("convergence", "The Lanczos eigensolver did not converge.");
  }
  const Eigen::VectorXd values = (solver.eigenvalues().array() - kShift) * matrix.scale;
  const Eigen::MatrixXd vectors = solver.eigenvectors();
  EigenPairs pairs{{values.data(), values.data() + pair_count},
                   Matrix(dimension, pair_count)};
  std::copy_n(vectors.data(), dimension * pair_count, pairs.vectors.get_column(0));
  return pairs;
}

}  // namespace steady
