#include "mixture/density.h"

#include <cmath>
#include <numeric>

#include "mixture/log_product.h"
#include "support/job.h"

namespace steady::mixture {

using simd::kBlockRows;

namespace {

constexpr double kHalfLogTwoPi = 0.91893853320467274178;

// Inverts a positive definite matrix in place by sweeping, and returns the log of the
// inverse's determinant.
double invert(double* a, std::size_t size) {
  double log_determinant = 0;
  for (std::size_t k = 0; k < size; ++k) {
    double* const pivot_row = a + k * size;
    const double inverse = 1 / pivot_row[k];
    log_determinant += std::log(inverse);
    pivot_row[k] = 1;
    for (std::size_t j = 0; j < size; ++j) pivot_row[j] *= inverse;
    for (std::size_t i = 0; i < size; ++i) {
      if (i == k) continue;
      const double factor = a[i * size + k];
      a[i * size + k] = 0;
      for (std::size_t j = 0; j < size; ++j) a[i * size + j] -= factor * pivot_row[j];
    }
  }
  return log_determinant;
}

}  // namespace

Density::Scratch::Scratch(const Data& data, std::size_t component_count)
    : transformed(data.get_continuous_count() * kBlockRows),
      completed(data.is_complete()
                    ? 0
                    : component_count * data.get_continuous_count() * kBlockRows),
      gradients(2 * data.get_continuous_count()) {}

void Density::set_parameters(const Parameters& parameters, const Data& data) {
  parameters_ = &parameters;
  data_ = &data;
  component_count_ = parameters.get_component_count();
  const bool whitened = !parameters.whiteners.empty();
  transforms_ = whitened ? &parameters.whiteners : &parameters.axes;
  const std::size_t p = data.get_continuous_count();
  scales_.assign(component_count_ * p, 1);
  shifts_.resize(component_count_ * p);
  offsets_.resize(component_count_);
  zeros_.resize(p);

  for (std::size_t k = 0; k < component_count_; ++k) {
    const double* const mean = parameters.means.data() + k * p;
    const SquareMatrix* const transform =
        is_diagonal() ? nullptr : &(*transforms_)[k % transforms_->size()];
    LogProduct volume;
    for (std::size_t j = 0; j < p; ++j) {
      double& scale = scales_[k * p + j];
      if (!whitened) {
        scale = 1 / std::sqrt(parameters.volumes[k] * parameters.shapes[k * p + j]);
      }
      volume.multiply(whitened ? (*transform)(j, j) : scale);
      const double transformed_mean =
          transform == nullptr ? mean[j]
                               : std::inner_product(mean, mean + (whitened ? j + 1 : p),
                                                    transform->get_row(j), 0.0);
      shifts_[k * p + j] = -scale * transformed_mean;
    }
    volume.multiply(parameters.weights[k]);
    offsets_[k] = volume.get_value() - static_cast<double>(p) * kHalfLogTwoPi;
  }
  if (!data.is_complete()) set_patterns();

  const ItemCodes& codes = data.get_item_codes();
  item_tables_.resize(component_count_ * codes.get_code_count());
  for (std::size_t k = 0; k < component_count_ && data.has_items(); ++k) {
    codes.fill_log_table(
        &parameters.probabilities[k * data.get_summary().get_level_count()],
        &item_tables_[k * codes.get_code_count()]);
  }
}

// With precision P, the missing values m have the conditional covariance inverse(P[m,
// m]). The density of the observed values is that of the completed row, divided by the
// conditional density at its mode.
void Density::set_patterns() {
  const std::size_t p = data_->get_continuous_count();
  if (!is_diagonal()) {
    precisions_.resize(component_count_, SquareMatrix(p));
    SquareMatrix standardiser(p);
    for (std::size_t k = 0; k < component_count_; ++k) {
      standardiser.clear();
      standardiser.add_scaled_rows(&scales_[k * p],
                                   (*transforms_)[k % transforms_->size()]);
      cross_multiply(standardiser, standardiser, precisions_[k]);
    }
  }
  residuals_.clear();
  residual_offsets_.clear();
  pattern_offsets_.clear();
  for (const Indices& missing : data_->get_missing_patterns()) {
    check_interrupt();
    for (std::size_t k = 0; k < component_count_; ++k) {
      const std::size_t start = residuals_.size();
      LogProduct variances;
      for (const std::size_t a : missing) {
        if (is_diagonal()) {
          residuals_.push_back(1 / (scales_[k * p + a] * scales_[k * p + a]));
          variances.multiply(residuals_.back());
        } else {
          for (const std::size_t b : missing) residuals_.push_back(precisions_[k](a, b));
        }
      }
      const double log_determinant = is_diagonal()
                                         ? variances.get_value()
                                         : invert(&residuals_[start], missing.size());
      residual_offsets_.push_back(start);
      pattern_offsets_.push_back(log_determinant / 2 +
                                 static_cast<double>(missing.size()) * kHalfLogTwoPi);
    }
  }
}

void Density::complete_block(std::size_t block, std::size_t component,
                             Scratch& scratch) const {
  const std::size_t p = data_->get_continuous_count();
  const double* const mean = &parameters_->means[component * p];
  double* const x = scratch.completed.data() + component * p * kBlockRows;
  double* const gradients = scratch.gradients.data();
  double* const deviations = gradients + p;
  std::copy_n(data_->get_block(block).values, p * kBlockRows, x);
  for (const auto [row, pattern] : data_->get_incomplete_rows(block)) {
    const Indices& missing = data_->get_missing_patterns()[pattern];
    for (const std::size_t j : missing) x[j * kBlockRows + row] = mean[j];
    if (is_diagonal()) continue;

    const std::size_t count = missing.size();
    for (std::size_t j = 0; j < p; ++j) deviations[j] = x[j * kBlockRows + row] - mean[j];
    for (std::size_t a = 0; a < count; ++a) {
      gradients[a] = std::inner_product(deviations, deviations + p,
                                        precisions_[component].get_row(missing[a]), 0.0);
    }
    const double* const covariance = get_residual(pattern, component);
    for (std::size_t a = 0; a < count; ++a) {
      x[missing[a] * kBlockRows + row] -=
          std::inner_product(gradients, gradients + count, covariance + a * count, 0.0);
    }
  }
}

simd::RowBlock Density::get_completed_block(const Data& data, std::size_t block,
                                            std::size_t component,
                                            const Scratch& scratch) {
  simd::RowBlock x = data.get_block(block);
  if (!data.is_complete()) {
    x.values = scratch.completed.data() + component * x.columns * kBlockRows;
  }
  return x;
}

void Density::score_block(std::size_t block, Scratch& scratch, double* scores) const {
  const simd::MixtureKernels& kernels = simd::mixture_kernels();
  const bool incomplete = !data_->is_complete();
  for (std::size_t k = 0; k < component_count_; ++k) {
    if (incomplete) complete_block(block, k, scratch);
    simd::RowBlock x = get_completed_block(*data_, block, k, scratch);
    const double* const shift = shifts_.data() + k * x.columns;
    double* const column = scores + k * kBlockRows;
    if (is_triangular()) {
      const SquareMatrix& whitener = (*transforms_)[k];
      kernels.triangular_scores(x,
                                {whitener.get_row(0), whitener.get_shape().stride, shift},
                                offsets_[k], column);
    } else {
      if (!is_diagonal()) {
        const SquareMatrix& shared = transforms_->front();
        if (k == 0 || incomplete) {
          kernels.transform(x,
                            {shared.get_row(0), shared.get_shape().stride, zeros_.data()},
                            scratch.transformed.data());
        }
        x.values = scratch.transformed.data();
      }
      kernels.diagonal_scores(x, {scales_.data() + k * x.columns, 0, shift}, offsets_[k],
                              column);
    }
    if (data_->has_items()) {
      const ItemCodes& codes = data_->get_item_codes();
      codes.add_scores(block, &item_tables_[k * codes.get_code_count()], column);
    }
    if (!incomplete) continue;
    for (const auto [row, pattern] : data_->get_incomplete_rows(block)) {
      column[row] += pattern_offsets_[pattern * component_count_ + k];
    }
  }
}

}  // namespace steady::mixture
