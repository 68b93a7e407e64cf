#include "kmeans/gram_clusters.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "simd/gram_kernels.h"
#include "support/constants.h"

namespace steady::kmeans {

GramClusters::GramClusters(const GramMatrix& gram, const Labels& labels,
                           const Indices& sizes)
    : gram_(gram), clusters_(sizes.size()), sums_(sizes.size() * gram.get_stride()) {
  std::vector<std::uint32_t> rows(gram.size());
  std::iota(rows.begin(), rows.end(), 0);
  simd::add_rows(gram.get_row(0), gram.get_stride(), labels.data(), rows.data(),
                 rows.size(), sums_.data());
  for (std::size_t point = 0; point < gram.size(); ++point) {
    clusters_[labels[point]].total += sums_[labels[point] * gram.get_stride() + point];
  }
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    ClusterSums& cluster = clusters_[index];
    const auto size = static_cast<double>(sizes[index]);
    cluster.size = sizes[index];
    cluster.sum_error = size * size;
    cluster.total_error = 2 * size * size * size;
    update_coefficients(cluster);
  }
}

std::vector<double> GramClusters::compute_within_bounds(const Labels& labels,
                                                        double sign) const {
  std::vector<double> bounds(clusters_.size());
  // The reference adds one term for each value of the data.
  const auto term_count =
      static_cast<double>(gram_.size() * (gram_.get_feature_count() + 1));
  for (std::size_t point = 0; point < labels.size(); ++point) {
    if (get_size(labels[point]) == 1) continue;
    const double square = compute_squared_distance(point, labels[point]);
    bounds[labels[point]] +=
        square + sign * (2 * max_error_ + term_count * kEpsilon * std::fabs(square));
  }
  return bounds;
}

void GramClusters::transfer_point(std::size_t point, std::size_t from, std::size_t to) {
  update_total(point, from, -1);
  update_total(point, to, 1);
  const std::size_t stride = gram_.get_stride();
  simd::transfer_row(gram_.get_row(point), stride, &sums_[from * stride],
                     &sums_[to * stride]);
}

void GramClusters::update_total(std::size_t point, std::size_t index, int change) {
  ClusterSums& cluster = clusters_[index];
  const auto term_count = static_cast<double>(cluster.size + 1);
  cluster.total += 2 * change * sums_[index * gram_.get_stride() + point] +
                   gram_.get_squared_norm(point);
  cluster.total_error += 2 * (cluster.sum_error + term_count * term_count);
  cluster.sum_error += term_count;
  cluster.size += change;
  update_coefficients(cluster);
}

// The error has three parts: the dot products and the reference's sum of squares; the
// accumulated sums; and the reference's running mean, which rounds as often as sums_ does
// but at the magnitude of the uncentred rows.
void GramClusters::update_coefficients(ClusterSums& cluster) {
  const auto size = static_cast<double>(cluster.size);
  const double inverse = 1 / size;
  cluster.sum_factor = 2 * inverse;
  cluster.squared_norm = cluster.total * inverse * inverse;
  cluster.leave_weight = size / std::max(size - 1, 1.0);
  cluster.join_weight = size / (size + 1);

  const double radius = gram_.get_radius();
  const double roundoff_count =
      (2 * cluster.sum_error + cluster.total_error * inverse) * inverse;
  const double centre_error =
      2 * kEpsilon * gram_.get_uncentred_radius() * cluster.sum_error * inverse;
  const double error = roundoff_count * kEpsilon * radius * radius +
                       centre_error * (4 * radius + centre_error) +
                       gram_.get_distance_error();
  if (!(error <= max_error_)) max_error_ = error;
}

}  // namespace steady::kmeans
