#include "mixture/maximisation.h"

#include <cmath>
#include <numeric>

#include "mixture/log_product.h"
#include "mixture/singularity.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady::mixture {

namespace {

double sum_values(const double* values, std::size_t count) {
  return std::accumulate(values, values + count, 0.0);
}

// Written so that NaN fails.
bool are_all_above(const Values& values, double limit) {
  return std::all_of(values.begin(), values.end(), [limit](double value) {
    return value > limit && value < kInfinity;
  });
}

// Stores `next`, and returns the size of the change.
double update_value(double& value, double next) {
  const double change = std::fabs(next - value) / (1 + next);
  value = next;
  return change;
}

}  // namespace

Maximisation::Maximisation(const Data& data, Model model, std::size_t component_count,
                           const PriorSettings* prior, StepContext step)
    : data_(&data),
      model_(model),
      component_count_(component_count),
      col_count_(data.get_continuous_count()),
      divisors_(component_count),
      spectra_(component_count * col_count_),
      factors_(col_count_),
      other_factors_(col_count_),
      decomposer_(model.is_full() ? col_count_ : 0),
      work_(model.is_full() ? col_count_ : 0),
      other_work_(work_) {
  if (prior != nullptr) prior_.emplace(*prior, data, model, component_count, step);
  parameters_.weights.resize(component_count);
  if (col_count_ == 0) return;
  const Values& units = data.get_summary().units;
  unit_ = *std::min_element(units.begin(), units.end());
  shape_unit_ = unit_ / compute_geometric_mean(units.data(), col_count_);
  if (model.tied != TiedEntries::kNone) {
    tied_solver_.emplace(model.tied, col_count_, component_count);
  }
  const std::size_t matrices = model.axes == Constraint::kVarying ? component_count : 1;
  if (model.is_unstructured() || model.axes == Constraint::kVarying) {
    parameters_.covariances.assign(matrices, work_);
    parameters_.whiteners.assign(matrices, work_);
  }
  if (model.is_unstructured()) return;
  parameters_.volumes.assign(component_count, 1);
  parameters_.shapes.assign(component_count * col_count_, 1);
  if (model.is_full())
    parameters_.axes.assign(matrices, SquareMatrix::make_identity(col_count_));
}

Status Maximisation::run_step(Moments& moments) {
  if (!are_all_above(moments.counts, kRootEpsilon)) return Status::kEmpty;
  if (prior_) prior_->apply_to_moments(moments);
  const double prior_row_count = prior_ ? prior_->get_prior_row_count() : 0;
  pooled_divisor_ = data_->get_total_weight() + prior_row_count;
  for (std::size_t k = 0; k < component_count_; ++k) {
    parameters_.weights[k] = moments.counts[k] / data_->get_total_weight();
    divisors_[k] = moments.counts[k] + prior_row_count;
  }
  estimate_probabilities(data_->get_summary().items, moments.level_counts,
                         parameters_.probabilities);
  if (col_count_ == 0) return Status::kFitted;
  parameters_.means = moments.means;
  return fit_covariances(moments) && !has_singular_covariance(parameters_)
             ? Status::kFitted
             : Status::kSingular;
}

bool Maximisation::fit_covariances(const Moments& moments) {
  if (model_.shape == Constraint::kIdentity) return fit_spheres(moments.squares);
  if (tied_solver_) return tied_solver_->update_covariances(moments, parameters_);
  if (model_.is_unstructured()) return fit_unstructured(moments);
  if (model_.axes == Constraint::kVarying) return fit_varying_axes(moments);
  if (model_.axes == Constraint::kEqual) {
    return model_.shape == Constraint::kEqual ? fit_proportional(moments)
                                              : fit_common_axes(moments);
  }
  if (model_.volume == Constraint::kVarying && model_.shape == Constraint::kVarying) {
    for (std::size_t k = 0; k < component_count_; ++k) {
      for (std::size_t j = 0; j < col_count_; ++j) {
        const double floor = kEpsilon * data_->get_summary().units[j];
        if (moments.squares[k * col_count_ + j] <= floor) return false;
      }
    }
  }
  return fit_volumes_and_shapes(moments.squares) && exceed_threshold(kEpsilon);
}

bool Maximisation::continue_inner_loop(int step) {
  constexpr int kStepsPerInterruptCheck = 4;
  if (step % kStepsPerInterruptCheck == 0) check_interrupt();
  return step < kMaxInnerSteps;
}

bool Maximisation::exceed_threshold(double limit) const {
  return are_all_above(parameters_.volumes, limit * unit_) &&
         are_all_above(parameters_.shapes, limit * shape_unit_);
}

void Maximisation::set_common_volume(double total) {
  parameters_.volumes.assign(component_count_, total / pooled_divisor_);
}

bool Maximisation::fit_spheres(const Values& squares) {
  const auto columns = static_cast<double>(col_count_);
  if (model_.volume == Constraint::kEqual) {
    set_common_volume(sum_values(squares.data(), squares.size()) / columns);
  } else {
    for (std::size_t k = 0; k < component_count_; ++k) {
      parameters_.volumes[k] =
          sum_values(&squares[k * col_count_], col_count_) / (columns * divisors_[k]);
    }
  }
  return exceed_threshold(kEpsilon);
}

bool Maximisation::fit_volumes_and_shapes(const Values& spectra) {
  if (model_.shape == Constraint::kEqual) {
    if (model_.volume == Constraint::kVarying)
      return alternate_volumes_and_shape(spectra);
    std::fill(factors_.begin(), factors_.end(), 0.0);
    for (std::size_t k = 0; k < component_count_; ++k) {
      for (std::size_t j = 0; j < col_count_; ++j)
        factors_[j] += spectra[k * col_count_ + j];
    }
  }
  double total = 0;
  for (std::size_t k = 0; k < component_count_; ++k) {
    const bool pooled = model_.shape == Constraint::kEqual;
    const double* const spectrum = pooled ? factors_.data() : &spectra[k * col_count_];
    const double size =
        pooled && k > 0 ? total : compute_geometric_mean(spectrum, col_count_);
    if (!(size > 0)) return false;
    total = pooled ? size : total + size;
    parameters_.volumes[k] = size / divisors_[k];
    for (std::size_t j = 0; j < col_count_; ++j) {
      parameters_.shapes[k * col_count_ + j] = spectrum[j] * (1 / size);
    }
  }
  if (model_.volume == Constraint::kEqual) set_common_volume(total);
  return true;
}

// The volumes given the shape and the shape given the volumes, in turn.
bool Maximisation::alternate_volumes_and_shape(const Values& spectra) {
  double* const shape = parameters_.shapes.data();
  Values& pooled = factors_;
  Values& inverse_shape = other_factors_;
  double change = 1;
  for (int step = 1; change > kRootEpsilon && continue_inner_loop(step); ++step) {
    change = 0;
    for (std::size_t j = 0; j < col_count_; ++j) inverse_shape[j] = 1 / shape[j];
    std::fill(pooled.begin(), pooled.end(), 0.0);
    for (std::size_t k = 0; k < component_count_; ++k) {
      const double* const spectrum = &spectra[k * col_count_];
      const double volume = std::inner_product(spectrum, spectrum + col_count_,
                                               inverse_shape.begin(), 0.0) /
                            (divisors_[k] * static_cast<double>(col_count_));
      if (!(volume > kEpsilon * unit_)) return false;
      change = std::max(change, update_value(parameters_.volumes[k], volume));
      for (std::size_t j = 0; j < col_count_; ++j)
        pooled[j] += spectrum[j] * (1 / volume);
    }
    const double size = compute_geometric_mean(pooled.data(), col_count_);
    for (std::size_t j = 0; j < col_count_; ++j) {
      change = std::max(change, update_value(shape[j], pooled[j] * (1 / size)));
      if (!(shape[j] > kEpsilon * shape_unit_)) return false;
    }
  }
  for (std::size_t k = 1; k < component_count_; ++k)
    std::copy_n(shape, col_count_, shape + k * col_count_);
  return true;
}

void Maximisation::compute_spectra(const Moments& moments,
                                   std::vector<SquareMatrix>& axes) {
  for (std::size_t k = 0; k < component_count_; ++k) {
    decomposer_.compute_eigen(moments.scatters[k], axes[k], &spectra_[k * col_count_]);
  }
}

bool Maximisation::fit_varying_axes(const Moments& moments) {
  compute_spectra(moments, parameters_.axes);
  if (model_.shape == Constraint::kEqual && !resolve_null_axes(moments)) return false;
  const double limit = model_.shape == Constraint::kVarying ? kRootEpsilon : kEpsilon;
  if (!fit_volumes_and_shapes(spectra_) || !exceed_threshold(limit)) return false;
  for (std::size_t k = 0; k < component_count_; ++k) {
    const double* const shape = &parameters_.shapes[k * col_count_];
    for (std::size_t j = 0; j < col_count_; ++j)
      factors_[j] = parameters_.volumes[k] * shape[j];
    const bool has_varying_shape = model_.shape == Constraint::kVarying;
    if (has_varying_shape && k > 0 &&
        spectra_[k * col_count_] <= limit * unit_ * shape[0])
      return false;
    if (model_.volume == model_.shape && factors_.back() <= limit * unit_) return false;
    decomposer_.compose_matrix(parameters_.axes[k], factors_.data(),
                               parameters_.covariances[k]);
    if (!invert_cholesky(parameters_.covariances[k], parameters_.whiteners[k]))
      return false;
  }
  return true;
}

bool Maximisation::fit_unstructured(const Moments& moments) {
  std::vector<SquareMatrix>& covariances = parameters_.covariances;
  const bool pooled = model_.axes == Constraint::kEqual;
  for (SquareMatrix& covariance : covariances) covariance.clear();
  for (std::size_t k = 0; k < component_count_; ++k) {
    covariances[pooled ? 0 : k].add(1 / (pooled ? pooled_divisor_ : divisors_[k]),
                                    moments.scatters[k]);
  }
  for (std::size_t k = 0; k < covariances.size(); ++k) {
    SquareMatrix& whitener = parameters_.whiteners[k];
    if (!invert_cholesky(covariances[k], whitener)) return false;
    double minimum = kInfinity;
    double maximum = 0;
    for (std::size_t j = 0; j < col_count_; ++j) {
      const double pivot =
          1 / (whitener(j, j) * std::sqrt(data_->get_summary().units[j]));
      minimum = std::min(minimum, pivot);
      maximum = std::max(maximum, pivot);
    }
    if (minimum <= kRootEpsilon * (1 + maximum)) return false;
  }
  return true;
}

}  // namespace steady::mixture
