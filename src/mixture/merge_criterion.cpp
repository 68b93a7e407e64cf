#include "mixture/merge_criterion.h"

#include <cmath>

#include "mixture/log_product.h"
#include "support/constants.h"

namespace steady::mixture {

// The ridge is the mean of the columns' variances.
MergeCriterion::MergeCriterion(MatrixView x, bool is_spherical, VectorAlgebra algebra)
    : algebra_(algebra),
      col_count_(x.col_count),
      difference_(x.col_count),
      row_(x.col_count),
      merged_(x.col_count) {
  if (is_spherical) return;
  const double root_count = std::sqrt(static_cast<double>(x.row_count * x.col_count));
  const double fraction = 1 / std::sqrt(static_cast<double>(x.row_count));
  Values sums(col_count_);
  for (std::size_t i = 0; i < x.row_count; ++i) {
    for (std::size_t j = 0; j < col_count_; ++j) row_[j] = x(i, j) / root_count;
    algebra.add_scaled(col_count_, fraction, row_.data(), sums.data());
  }
  Values column(x.row_count);
  for (std::size_t j = 0; j < col_count_; ++j) {
    for (std::size_t i = 0; i < x.row_count; ++i)
      column[i] = x(i, j) / root_count - fraction * sums[j];
    ridge_ += algebra.dot(x.row_count, column.data(), column.data());
  }
  ridge_ = std::max(ridge_, kEpsilon);
}

MergeCluster MergeCriterion::make_singleton(MatrixView x, std::size_t row) const {
  MergeCluster cluster{1, 0, ridge_ > 0 ? std::log(ridge_) : 0, Values(col_count_),
                       TriangularFactor(col_count_)};
  for (std::size_t j = 0; j < col_count_; ++j) cluster.scaled_sum[j] = x(row, j);
  return cluster;
}

// Returns the gap's squared length.
double MergeCriterion::compute_difference(const MergeCluster& first,
                                          const MergeCluster& second) {
  const double fraction = 1 / (first.size + second.size);
  const double first_root = std::sqrt(first.size * fraction);
  const double second_root = std::sqrt(second.size * fraction);
  const bool singles = first.size + second.size == 2;
  for (std::size_t j = 0; j < col_count_; ++j) {
    difference_[j] =
        second_root * (first.scaled_sum[j] - (singles ? second.scaled_sum[j] : 0));
  }
  if (!singles)
    algebra_.add_scaled(col_count_, -first_root, second.scaled_sum.data(),
                        difference_.data());
  return algebra_.dot(col_count_, difference_.data(), difference_.data());
}

void MergeCriterion::add_truncated_factor(const MergeCluster& cluster,
                                          TriangularFactor& factor) {
  for (std::size_t i = 0; i < cluster.factor.get_row_count(); ++i) {
    std::copy_n(cluster.factor.get_row(0), col_count_, row_.begin());
    factor.add(row_.data(), i);
  }
}

// A determinant is at most the power of its mean eigenvalue.
bool MergeCriterion::needs_determinant(const MergeCluster& older, double trace,
                                       double size) const {
  constexpr double kNegligible = 1e-17;
  const auto columns = static_cast<double>(col_count_);
  if (size <= columns || trace == 0) return false;
  double truncated_trace = 0;
  for (std::size_t j = 0; j < col_count_ && older.factor.get_row_count() > 0; ++j) {
    const double entry = older.factor.get_row(0)[j];
    truncated_trace += entry * entry * static_cast<double>(j + 1);
  }
  return std::pow((trace + truncated_trace) / (size * columns), columns) >
         kNegligible * (trace + ridge_) / size;
}

double MergeCriterion::compute_merged_term(const MergeCluster& older,
                                           const MergeCluster& newer) {
  const double squares = compute_difference(older, newer);
  const double size = older.size + newer.size;
  const double trace = (older.trace + newer.trace) + squares;
  const double spread = (trace + ridge_) / size;
  double log_volume = std::log(spread);
  if (needs_determinant(older, trace, size)) {
    merged_ = newer.factor;
    add_truncated_factor(older, merged_);
    merged_.add(difference_.data());
    LogProduct determinant;
    for (std::size_t j = 0; j < col_count_; ++j) {
      determinant.multiply(merged_.get_row(j)[j] * merged_.get_row(j)[j] / size);
    }
    const double log_determinant = determinant.get_value();
    log_volume = log_determinant <= 0
                     ? std::log(std::exp(log_determinant) + spread)
                     : log_determinant + std::log1p(std::exp(-log_determinant) * spread);
  }
  return size * log_volume;
}

double MergeCriterion::compute_cost(const MergeCluster& older,
                                    const MergeCluster& newer) {
  return ridge_ == 0 ? compute_difference(older, newer)
                     : compute_merged_term(older, newer) - (older.term + newer.term);
}

MergeCluster MergeCriterion::merge_clusters(const MergeCluster& older,
                                            const MergeCluster& newer, bool just_formed,
                                            bool older_first) {
  const MergeCluster& first = older_first ? older : newer;
  const MergeCluster& second = older_first ? newer : older;
  MergeCluster merged{older.size + newer.size, 0, 0, first.scaled_sum,
                      TriangularFactor(col_count_)};
  const double fraction = 1 / merged.size;
  const double first_root = std::sqrt(first.size * fraction);
  for (double& value : merged.scaled_sum) value *= first_root;
  algebra_.add_scaled(col_count_, std::sqrt(second.size * fraction),
                      second.scaled_sum.data(), merged.scaled_sum.data());
  if (ridge_ == 0) return merged;

  merged.term = just_formed ? compute_merged_term(older, newer)
                            : compute_cost(older, newer) + (older.term + newer.term);
  merged.trace =
      (older.trace + newer.trace) + (just_formed ? compute_difference(older, newer)
                                                 : compute_difference(first, second));
  if (just_formed) {
    merged.factor = newer.factor;
  } else {
    add_truncated_factor(newer, merged.factor);
  }
  add_truncated_factor(older, merged.factor);
  merged.factor.add(difference_.data());
  return merged;
}

}  // namespace steady::mixture
