#include "kmeans/gram_matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/product.h"
#include "simd/centre_kernels.h"
#include "simd/nearest_kernels.h"
#include "support/constants.h"
#include "support/host_arithmetic.h"
#include "support/parallel.h"

namespace steady::kmeans {

GramMatrix::GramMatrix(MatrixView x, Indices rows)
    : x_(x),
      rows_(std::move(rows)),
      stride_(round_up(rows_.size(), simd::get_float_lane_count() / 2)),
      values_(rows_.size() * stride_),
      diagonal_(rows_.size()) {}

GramMatrix::GramMatrix(MatrixView x) : GramMatrix(x, make_index_sequence(x.row_count)) {
  constexpr std::size_t kRowsPerTask = 256;
  std::vector<double> means(x.col_count);
  for (std::size_t col = 0; col < x.col_count; ++col) {
    if (col % 4096 == 4095) check_interrupt();
    means[col] = simd::summarise_column(x.get_column(col), x.row_count).mean;
  }
  compute_lower_gram({{x, means.data()}, true}, values_.data(), stride_);
  parallel_ranges(size(), kRowsPerTask, [this](Range rows, std::size_t) {
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      double* const values = values_.data() + row * stride_;
      for (std::size_t col = 0; col < row; ++col) values[col] = get_row(col)[row];
      std::fill(values + size(), values + stride_, 0.0);
      diagonal_[row] = values[row];
    }
  });
  radius_ = std::sqrt(*std::max_element(diagonal_.begin(), diagonal_.end()));
  uncentred_radius_ = radius_ + std::sqrt(std::inner_product(means.begin(), means.end(),
                                                             means.begin(), 0.0));
}

GramMatrix::GramMatrix(const GramMatrix& source, const Indices& rows)
    : GramMatrix(source.x_, compose_indices(source.rows_, rows)) {
  radius_ = source.radius_;
  uncentred_radius_ = source.uncentred_radius_;
  for (std::size_t row = 0; row < size(); ++row) {
    const double* const source_values = source.get_row(rows[row]);
    double* const values = values_.data() + row * stride_;
    for (std::size_t col = 0; col < size(); ++col) values[col] = source_values[rows[col]];
    std::fill(values + size(), values + stride_, 0.0);
    diagonal_[row] = values[row];
  }
}

double GramMatrix::get_distance_error() const {
  constexpr double kUnderflowError = 1e-290;
  const auto roundoff_count = static_cast<double>(8 * (x_.col_count + 8));
  return roundoff_count * kEpsilon * radius_ * radius_ + kUnderflowError;
}

double GramMatrix::compute_exact_distance(std::size_t a, std::size_t b) const {
  double square = 0;
  for (std::size_t col = 0; col < x_.col_count; ++col) {
    const double difference = x_(rows_[a], col) - x_(rows_[b], col);
    square = host_mul_add(HostLanguage::kFortran, difference, difference, square);
  }
  return square;
}

bool GramMatrix::is_profitable(std::size_t row_count, std::size_t col_count,
                               const KmeansOptions& options, std::size_t start_count) {
  constexpr std::size_t kMaxRowCount = 4096;
  // The matrix of n rows costs about as much as n / kRowsPerStart starts save.
  constexpr std::size_t kRowsPerStart = 50;
  return options.algorithm == Algorithm::kHartiganWong && options.init == Init::kRandom &&
         row_count <= std::min(2 * col_count, kMaxRowCount) &&
         start_count > 1 + row_count / kRowsPerStart;
}

}  // namespace steady::kmeans
