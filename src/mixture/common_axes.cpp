// The M steps of VEE, EVE and VVE, whose components share axes that have no closed form.
#include <algorithm>
#include <cmath>

#include "mixture/log_product.h"
#include "mixture/maximisation.h"
#include "mixture/singularity.h"
#include "support/constants.h"

namespace steady::mixture {

namespace {

// Stores the new value of an objective, and returns its relative change.
double update_objective(double& objective, double next) {
  const double change = std::fabs(next - objective) / (1 + std::fabs(next));
  objective = next;
  return change;
}

constexpr double kUnset = kInfinity;

// Where the columns' `variances` differ by more than kMaxVarianceRatio, the rotations
// barely progress, and the budget is a fixed number of operations.
std::size_t get_rotation_budget(const Values& variances) {
  constexpr double kMaxVarianceRatio = 1e8;
  constexpr std::size_t kMaxRotations = 200000;
  constexpr std::size_t kMaxOperations = 20000000;
  const auto [minimum, maximum] = std::minmax_element(variances.begin(), variances.end());
  const std::size_t p = variances.size();
  return *maximum > kMaxVarianceRatio * *minimum
             ? std::min(kMaxRotations, kMaxOperations / (p * p * p))
             : kMaxRotations;
}

}  // namespace

// VEE: the common matrix given the volumes and the volumes given the matrix, in turn.
bool Maximisation::fit_proportional(const Moments& moments) {
  if (rotated_scatters_.empty()) rotated_scatters_.assign(1, work_);
  SquareMatrix& common = work_;
  SquareMatrix& whitener = other_work_;
  SquareMatrix& precision = rotated_scatters_.front();
  for (std::size_t k = 0; k < component_count_; ++k) {
    if (is_singular_matrix(moments.scatters[k], &moments.means[k * col_count_], whitener))
      return false;
  }
  const auto columns = static_cast<double>(col_count_);
  Values& volumes = parameters_.volumes;
  volumes.assign(component_count_, 1);
  double objective = kUnset;
  double change = 1;
  for (int step = 1; change > kRootEpsilon && continue_inner_loop(step); ++step) {
    common.clear();
    for (std::size_t k = 0; k < component_count_; ++k)
      common.add(1 / volumes[k], moments.scatters[k]);
    if (!invert_cholesky(common, whitener)) return false;
    cross_multiply(whitener, whitener, precision);
    for (std::size_t j = 0; j < col_count_; ++j) factors_[j] = whitener(j, j);
    const double root_size = 1 / compute_geometric_mean(factors_.data(), col_count_);

    double next = 0;
    for (std::size_t k = 0; k < component_count_; ++k) {
      compute_row_products(moments.scatters[k], precision, factors_.data());
      double trace = 0;
      for (const double product : factors_) trace += product;
      volumes[k] = trace * root_size * root_size / (columns * divisors_[k]);
      next += columns * divisors_[k] * (1 + std::log(volumes[k]));
    }
    change = update_objective(objective, next);
  }

  decomposer_.compute_eigen(common, parameters_.axes.front(), factors_.data());
  const double size = compute_geometric_mean(factors_.data(), col_count_);
  for (std::size_t k = 0; k < component_count_; ++k) {
    for (std::size_t j = 0; j < col_count_; ++j) {
      parameters_.shapes[k * col_count_ + j] = factors_[j] / size;
    }
  }
  return exceed_threshold(kRootEpsilon);
}

// EVE and VVE: the axes given the shapes and the shapes given the axes, in turn.
// With columns on very different scales this can take a million steps. Each one improves
// the fit, so the steps past kUnbudgetedRotations have a budget for the whole run of EM.
bool Maximisation::fit_common_axes(const Moments& moments) {
  constexpr int kUnbudgetedRotations = 200;
  const std::size_t rotation_budget = get_rotation_budget(data_->get_summary().variances);
  if (scatter_axes_.empty()) {
    scatter_axes_.assign(component_count_, SquareMatrix::make_identity(col_count_));
    rotated_scatters_.assign(component_count_, work_);
    largest_eigenvalues_.resize(component_count_);
  }
  compute_spectra(moments, scatter_axes_);
  const SquareMatrix& axes = parameters_.axes.front();
  for (std::size_t k = 0; k < component_count_; ++k) {
    if (!(spectra_[(k + 1) * col_count_ - 1] >= kRootEpsilon * unit_)) return false;
    largest_eigenvalues_[k] = spectra_[k * col_count_];
    multiply(axes, moments.scatters[k], rotated_scatters_[k]);
  }

  double objective = kUnset;
  double change = 1;
  for (int step = 1; change > kRootEpsilon && continue_inner_loop(step); ++step) {
    if (step > kUnbudgetedRotations && ++rotation_count_ > rotation_budget) break;
    rotate_axes(moments);
    for (std::size_t k = 0; k < component_count_; ++k) {
      compute_row_products(rotated_scatters_[k], axes, &spectra_[k * col_count_]);
    }
    if (!fit_volumes_and_shapes(spectra_) || !exceed_threshold(kRootEpsilon))
      return false;
    double next = 0;
    for (std::size_t k = 0; k < component_count_; ++k)
      next += divisors_[k] * parameters_.volumes[k];
    change = update_objective(objective, next * static_cast<double>(col_count_));
  }
  return true;
}

// The two majorisation steps of Browne and McNicholas (2014), which each lower the sum of
// trace(scatter axes' inverse(shape) axes). The first bounds it through the largest
// eigenvalue of each scatter, and the second through that of each inverse shape.
void Maximisation::rotate_axes(const Moments& moments) {
  SquareMatrix& axes = parameters_.axes.front();
  SquareMatrix& target = work_;
  const auto move_to_target = [&] {
    if (decomposer_.orthogonalise(target, axes)) std::swap(axes, target);
    for (std::size_t k = 0; k < component_count_; ++k)
      multiply(axes, moments.scatters[k], rotated_scatters_[k]);
  };
  Values& inverse_shapes = spectra_;
  for (std::size_t i = 0; i < spectra_.size(); ++i)
    inverse_shapes[i] = 1 / parameters_.shapes[i];

  // This factor keeps the targets in range at any scale of the data.
  const double rescale = 1 / largest_eigenvalues_.front();
  target.clear();
  std::fill(other_factors_.begin(), other_factors_.end(), 0.0);
  for (std::size_t k = 0; k < component_count_; ++k) {
    for (std::size_t j = 0; j < col_count_; ++j) {
      factors_[j] = -rescale * inverse_shapes[k * col_count_ + j];
      other_factors_[j] -= largest_eigenvalues_[k] * factors_[j];
    }
    target.add_scaled_rows(factors_.data(), rotated_scatters_[k]);
  }
  target.add_scaled_rows(other_factors_.data(), axes);
  move_to_target();

  target.clear();
  for (std::size_t k = 0; k < component_count_; ++k) {
    const double* const inverse = &inverse_shapes[k * col_count_];
    const double maximum = *std::max_element(inverse, inverse + col_count_);
    for (std::size_t j = 0; j < col_count_; ++j)
      factors_[j] = rescale * (maximum - inverse[j]);
    target.add_scaled_rows(factors_.data(), rotated_scatters_[k]);
  }
  move_to_target();
}

}  // namespace steady::mixture
