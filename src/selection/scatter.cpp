#include "selection/scatter.h"

#include <algorithm>
#include <functional>

#include "linalg/product.h"

namespace steady::selection {

Residuals::Residuals(Points points, const std::vector<const Group*>& groups)
    : group_count(groups.size()) {
  std::size_t size = 0;
  for (const Group* group : groups) {
    size += group->size();
    core_size += group->core_size;
  }
  values = Matrix(points.row_count, size);
  std::size_t next_core = 0;
  std::size_t next_outlier = core_size;
  for (const Group* group : groups) {
    for (std::size_t i = 0; i < group->size(); ++i) {
      member_columns.push_back(group->is_core[i] != 0 ? next_core++ : next_outlier++);
      const double* const point = points.get_column(group->members[i]);
      std::transform(point, point + points.row_count, group->centre.begin(),
                     values.get_column(member_columns.back()), std::minus<>());
    }
  }
}

Scatter::Scatter(const Residuals& residuals)
    : matrix_(residuals.values.get_row_count()),
      degrees_of_freedom_(
          static_cast<double>(residuals.core_size - residuals.group_count)) {
  const MatrixView core = {residuals.values.get_view().data, matrix_.size(),
                           residuals.core_size};
  compute_lower_gram(view_rows(core), matrix_.get_row(0), matrix_.get_shape().stride);
  for (std::size_t i = 0; i < matrix_.size(); ++i) {
    trace_ += matrix_(i, i);
    for (std::size_t j = i; j < matrix_.size(); ++j) {
      matrix_(j, i) = matrix_(i, j);
      squares_ += (i == j ? 1 : 2) * matrix_(i, j) * matrix_(i, j);
    }
  }
}

// Twice the weight of Chen et al. (2010), "Shrinkage algorithms for MMSE covariance
// estimation": the groups were themselves fitted, so their scatter deserves less trust.
double Scatter::compute_ridge() const {
  const double p = static_cast<double>(matrix_.size());
  const double unevenness =
      (degrees_of_freedom_ + 1 - 2 / p) * (squares_ - trace_ * trace_ / p);
  const double weight =
      unevenness > 0 ? 2 * ((1 - 2 / p) * squares_ + trace_ * trace_) / unevenness : 1;
  const double share = std::clamp(weight, 1e-6, 0.999);
  return share / (1 - share) * trace_ / p;
}

Matrix Scatter::compute_whitener() const {
  const std::size_t p = matrix_.size();
  const double added = compute_ridge();
  mixture::SquareMatrix shrunk = matrix_;
  for (std::size_t j = 0; j < p; ++j) shrunk(j, j) += added;
  mixture::SquareMatrix inverse_root(p);
  if (!(added > 0) || !mixture::invert_cholesky(shrunk, inverse_root)) return {};
  Matrix result(p, p);
  for (std::size_t j = 0; j < p; ++j) {
    for (std::size_t i = 0; i < p; ++i) result(i, j) = j <= i ? inverse_root(i, j) : 0;
  }
  return result;
}

// tr(C)^2 / tr(C^2), with the unbiased estimate of the denominator.
double Scatter::compute_effective_dimensions() const {
  const double p = static_cast<double>(matrix_.size());
  const double unbiased = (squares_ - trace_ * trace_ / degrees_of_freedom_) *
                          degrees_of_freedom_ * degrees_of_freedom_ /
                          ((degrees_of_freedom_ - 1) * (degrees_of_freedom_ + 2));
  return unbiased > 0 ? std::clamp(trace_ * trace_ / unbiased, 1.0, p) : p;
}

}  // namespace steady::selection
