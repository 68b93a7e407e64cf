#include "kmeans/running_means.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/constants.h"

namespace steady::kmeans {

namespace {

// An incremental update costs about as much as summing this many rows.
constexpr std::size_t kUpdateCost = 8;

double compute_max_row_norm(const KmeansData& data) {
  const simd::Rounding rounding = data.get_rounding();
  const double* const origin = rounding.origin;
  return std::sqrt(std::inner_product(origin, origin + rounding.stride, origin, 0.0)) +
         data.get_radius() / rounding.scale;
}

}  // namespace

RunningMeans::RunningMeans(const KmeansData& data, Centres& centres)
    : data_(data),
      centres_(centres),
      labels_(data.size(), 0),
      roundoff_(kEpsilon * compute_max_row_norm(data)),
      errors_(centres.get_cluster_count()) {}

void RunningMeans::apply_reassignments(const std::vector<Reassignment>& moves) {
  if (!are_means_ || moves.size() * kUpdateCost > data_.size()) {
    for (const Reassignment& reassignment : moves)
      labels_[reassignment.point] = reassignment.to;
    recompute_means();
    return;
  }
  bool was_emptied = false;
  for (const Reassignment& reassignment : moves) {
    const double* const row = data_.get_exact_row(reassignment.point, scratch_);
    const Label from = std::exchange(labels_[reassignment.point], reassignment.to);
    was_emptied = was_emptied || centres_.get_sizes()[from] == 1;
    update_mean(from, row, -1);
    update_mean(reassignment.to, row, 1);
  }
  for (std::size_t cluster = 0; cluster < errors_.size(); ++cluster) {
    max_error_ = std::max(max_error_, errors_[cluster] + get_summation_error(cluster));
  }
  if (was_emptied || max_error_ * data_.get_rounding().scale > kMaxError)
    recompute_means();
}

// An update scales the error that the mean had, and adds three roundings of its own.
void RunningMeans::update_mean(std::size_t cluster, const double* row, int change) {
  const double size = static_cast<double>(centres_.get_sizes()[cluster]);
  errors_[cluster] = errors_[cluster] * size / (size + change) + 4 * roundoff_;
  centres_.update_mean(simd::MeanUpdate::kMacQueen, cluster, row, change, row);
}

double RunningMeans::get_summation_error(std::size_t cluster) const {
  return static_cast<double>(centres_.get_sizes()[cluster]) * roundoff_;
}

void RunningMeans::recompute_means() {
  centres_.set_to_means(labels_.data());
  for (std::size_t cluster = 0; cluster < errors_.size(); ++cluster) {
    errors_[cluster] = get_summation_error(cluster);
  }
  max_error_ = 0;
  are_means_ = true;
}

void RunningMeans::make_exact() {
  if (max_error_ > 0) recompute_means();
}

Label RunningMeans::find_nearest(const double* row) {
  const Label best = centres_.find_nearest(row);
  if (max_error_ == 0) return best;
  const double first = std::sqrt(centres_.compute_squared_distance(row, best));
  const double second =
      std::sqrt(centres_.compute_squared_distance(row, centres_.find_nearest(row, best)));
  const double rounding =
      static_cast<double>(data_.get_feature_count() + 4) * kEpsilon * second;
  if (second - first > 2 * (max_error_ + rounding)) return best;
  recompute_means();
  return centres_.find_nearest(row);
}

}  // namespace steady::kmeans
