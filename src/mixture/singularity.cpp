#include "mixture/singularity.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace steady::mixture {

namespace {

// Cross products round to about epsilon * sd * (sd + |mean|). A covariance whose inverse
// magnifies that error to a few percent cannot be distinguished from a singular one.
// `get_diagonals(j)` returns entry j of the covariance's diagonal and of its inverse's.
template <typename GetDiagonals>
bool magnifies_rounding(std::size_t size, const double* mean,
                        const GetDiagonals& get_diagonals) {
  constexpr double kMaxMagnification = 1e14;
  double magnification = 0;
  for (std::size_t j = 0; j < size; ++j) {
    const auto [variance, precision] = get_diagonals(j);
    magnification += precision * (variance + std::sqrt(variance) * std::fabs(mean[j]));
  }
  return !(magnification < kMaxMagnification);
}

struct Diagonals {
  double variance = 0;
  double precision = 0;
};

bool is_singular_whitened(const SquareMatrix& covariance, const SquareMatrix& whitener,
                          const double* mean) {
  return magnifies_rounding(covariance.size(), mean, [&](std::size_t j) {
    Diagonals diagonals{covariance(j, j), 0};
    for (std::size_t i = j; i < covariance.size(); ++i) {
      diagonals.precision += whitener(i, j) * whitener(i, j);
    }
    return diagonals;
  });
}

// The variance of column j in component k, given the preceding columns or along axis j.
double get_conditional_variance(const Parameters& parameters, std::size_t k,
                                std::size_t j) {
  if (parameters.whiteners.empty()) {
    return parameters.volumes[k] *
           parameters.shapes[k * parameters.get_continuous_count() + j];
  }
  const double inverse_root = parameters.whiteners[k % parameters.whiteners.size()](j, j);
  return 1 / (inverse_root * inverse_root);
}

bool is_singular_component(const Parameters& parameters, std::size_t k) {
  const std::size_t p = parameters.get_continuous_count();
  const double* const mean = parameters.means.data() + k * p;
  if (!parameters.whiteners.empty()) {
    const std::size_t index = k % parameters.whiteners.size();
    return is_singular_whitened(parameters.covariances[index],
                                parameters.whiteners[index], mean);
  }
  return magnifies_rounding(p, mean, [&](std::size_t j) {
    if (parameters.axes.empty()) {
      const double variance = get_conditional_variance(parameters, k, j);
      return Diagonals{variance, 1 / variance};
    }
    Diagonals diagonals;
    for (std::size_t axis = 0; axis < p; ++axis) {
      const double loading = parameters.axes.front()(axis, j);
      const double variance = get_conditional_variance(parameters, k, axis);
      diagonals.variance += loading * loading * variance;
      diagonals.precision += loading * loading / variance;
    }
    return diagonals;
  });
}

}  // namespace

bool has_singular_covariance(const Parameters& parameters) {
  for (std::size_t k = 0; k < parameters.get_component_count(); ++k) {
    if (is_singular_component(parameters, k)) return true;
  }
  return false;
}

bool is_singular_matrix(const SquareMatrix& covariance, const double* mean,
                        SquareMatrix& whitener) {
  return !invert_cholesky(covariance, whitener) ||
         is_singular_whitened(covariance, whitener, mean);
}

bool has_varying_covariances(Model model) {
  return model.volume == Constraint::kVarying || model.shape == Constraint::kVarying ||
         model.axes == Constraint::kVarying;
}

bool is_degenerate(const Parameters& parameters, const Values& counts, Model model) {
  constexpr double kMinRows = 5;
  constexpr double kSmallComponentFactor = 5;
  constexpr double kMinSmallVarianceRatio = 1e-3;
  constexpr double kMinVarianceRatio = 1e-8;
  if (!has_varying_covariances(model)) return false;
  const std::size_t p = parameters.get_continuous_count();
  const double min_rows = model.axes == Constraint::kVarying
                              ? std::max(kMinRows, static_cast<double>(p) + 2)
                              : kMinRows;
  for (std::size_t j = 0; j < p; ++j) {
    double average = 0;
    for (std::size_t k = 0; k < counts.size(); ++k) {
      average += parameters.weights[k] * get_conditional_variance(parameters, k, j);
    }
    for (std::size_t k = 0; k < counts.size(); ++k) {
      const double min_ratio = counts[k] < kSmallComponentFactor * min_rows
                                   ? kMinSmallVarianceRatio
                                   : kMinVarianceRatio;
      // The margin of half a row allows for memberships just below 1.
      if (counts[k] < min_rows - 0.5 ||
          get_conditional_variance(parameters, k, j) < min_ratio * average) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace steady::mixture
