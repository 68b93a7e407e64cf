#include "mixture/tied_covariances.h"

#include <cmath>
#include <numeric>

#include "mixture/log_product.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady::mixture {

namespace {

// Calls visit(k, a, b) for every entry of `matrices`.
template <typename Visit>
void visit_entries(const std::vector<SquareMatrix>& matrices, const Visit& visit) {
  const std::size_t size = matrices.front().size();
  for (std::size_t k = 0; k < matrices.size(); ++k) {
    for (std::size_t a = 0; a < size; ++a) {
      for (std::size_t b = 0; b < size; ++b) visit(k, a, b);
    }
  }
}

}  // namespace

TiedCovarianceSolver::TiedCovarianceSolver(TiedEntries tied, std::size_t size,
                                           std::size_t component_count)
    : tied_(tied),
      size_(size),
      work_(size),
      row_sums_(size),
      precisions_(component_count, work_),
      preconditioner_(precisions_),
      update_(precisions_),
      residual_(precisions_),
      direction_(precisions_),
      product_(precisions_) {}

// The orthogonal projection onto the symmetric matrices that satisfy the constraint.
void TiedCovarianceSolver::average_tied_entries(Matrices& matrices) const {
  for (std::size_t a = 0; a < size_; ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      const bool is_tied = (a == b) == (tied_ == TiedEntries::kVariances);
      double mean = 0;
      for (const SquareMatrix& matrix : matrices) mean += matrix(a, b);
      mean /= static_cast<double>(matrices.size());
      for (SquareMatrix& matrix : matrices) {
        matrix(b, a) = matrix(a, b) = is_tied ? mean : matrix(a, b);
      }
    }
  }
}

void TiedCovarianceSolver::set_diagonal_start(const Moments& moments,
                                              Matrices& covariances) const {
  const double total = std::accumulate(moments.counts.begin(), moments.counts.end(), 0.0);
  for (std::size_t j = 0; j < size_; ++j) {
    double pooled = 0;
    for (const SquareMatrix& scatter : moments.scatters) pooled += scatter(j, j) / total;
    for (SquareMatrix& covariance : covariances) covariance(j, j) = pooled;
  }
}

// The sum of count * log det(covariance) + trace(precision * scatter), or infinity if a
// matrix is not positive definite. Sets precisions_.
double TiedCovarianceSolver::evaluate_deviance(const Moments& moments,
                                               const Matrices& covariances,
                                               Matrices& whiteners) {
  double deviance = 0;
  for (std::size_t k = 0; k < covariances.size(); ++k) {
    if (!invert_cholesky(covariances[k], whiteners[k])) return kInfinity;
    cross_multiply(whiteners[k], whiteners[k], precisions_[k]);
    compute_row_products(precisions_[k], moments.scatters[k], row_sums_.data());
    LogProduct inverse_root;
    for (std::size_t j = 0; j < size_; ++j) {
      inverse_root.multiply(whiteners[k](j, j));
      deviance += row_sums_[j];
    }
    deviance -= 2 * moments.counts[k] * inverse_root.get_value();
  }
  return deviance;
}

// output = the projection of count * precision * input * precision.
void TiedCovarianceSolver::apply_information(const Values& counts, const Matrices& input,
                                             Matrices& output) {
  for (std::size_t k = 0; k < input.size(); ++k) {
    multiply(input[k], precisions_[k], output[k]);
    multiply(precisions_[k], output[k], work_);
    output[k].clear();
    output[k].add(counts[k], work_);
  }
  average_tied_entries(output);
}

// Sets update_ to the scoring step, and returns the predicted decrease of the deviance.
double TiedCovarianceSolver::solve_scoring_system(const Moments& moments,
                                                  const Matrices& covariances) {
  constexpr double kRelativeResidual = 1e-4;
  constexpr int kMaxIterations = 50;
  visit_entries(update_, [&](std::size_t k, std::size_t a, std::size_t b) {
    const SquareMatrix& precision = precisions_[k];
    const double cross = a == b ? 0 : precision(a, b) * precision(a, b);
    preconditioner_[k](a, b) =
        moments.counts[k] * (precision(a, a) * precision(b, b) + cross);
    product_[k](a, b) =
        moments.scatters[k](a, b) / moments.counts[k] - covariances[k](a, b);
    update_[k](a, b) = direction_[k](a, b) = 0;
  });
  average_tied_entries(preconditioner_);
  apply_information(moments.counts, product_, residual_);

  double decrease = 0;
  double initial_norm = 0;
  double previous_norm = kInfinity;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    double norm = 0;
    visit_entries(update_, [&](std::size_t k, std::size_t a, std::size_t b) {
      product_[k](a, b) = residual_[k](a, b) / preconditioner_[k](a, b);
      norm += product_[k](a, b) * residual_[k](a, b);
    });
    if (iteration == 0) initial_norm = norm;
    if (!(norm > kRelativeResidual * initial_norm)) break;
    for (std::size_t k = 0; k < update_.size(); ++k) {
      product_[k].add(norm / previous_norm, direction_[k]);
    }
    std::swap(direction_, product_);
    apply_information(moments.counts, direction_, product_);
    double curvature = 0;
    visit_entries(update_, [&](std::size_t k, std::size_t a, std::size_t b) {
      curvature += direction_[k](a, b) * product_[k](a, b);
    });
    if (!(curvature > 0)) break;
    for (std::size_t k = 0; k < update_.size(); ++k) {
      update_[k].add(norm / curvature, direction_[k]);
      residual_[k].add(-norm / curvature, product_[k]);
    }
    decrease += norm * norm / curvature / 2;
    previous_norm = norm;
  }
  return decrease;
}

// EM needs only an increase of the likelihood at each M step, so scoring stops early.
bool TiedCovarianceSolver::update_covariances(const Moments& moments,
                                              Parameters& parameters) {
  constexpr int kMaxScoringSteps = 20;
  constexpr double kNegligibleDecrease = 0.1;
  constexpr int kMaxHalvings = 20;
  Matrices& covariances = parameters.covariances;
  if (!is_started_) set_diagonal_start(moments, covariances);
  is_started_ = true;
  double deviance = evaluate_deviance(moments, covariances, parameters.whiteners);
  if (!std::isfinite(deviance)) return false;
  for (int step = 0; step < kMaxScoringSteps; ++step) {
    check_interrupt();
    const double predicted_decrease = solve_scoring_system(moments, covariances);
    Matrices& trial = product_;
    double trial_deviance = kInfinity;
    for (int halving = 0; halving < kMaxHalvings && !(trial_deviance <= deviance);
         ++halving) {
      const double length = std::ldexp(1.0, -halving);
      trial = covariances;
      for (std::size_t k = 0; k < trial.size(); ++k) trial[k].add(length, update_[k]);
      trial_deviance = evaluate_deviance(moments, trial, direction_);
    }
    if (!(trial_deviance <= deviance)) break;
    std::swap(covariances, trial);
    std::swap(parameters.whiteners, direction_);
    deviance = trial_deviance;
    if (predicted_decrease < kNegligibleDecrease) break;
  }
  return true;
}

}  // namespace steady::mixture
