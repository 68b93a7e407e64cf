#pragma once

#include <cstddef>
#include <vector>

#include "kmeans/centres.h"
#include "kmeans/gram_matrix.h"

namespace steady::kmeans {

// A partition whose centres are implicit in the sums of a Gram matrix's rows. A distance
// costs O(1) and a transfer O(rows), whatever the number of features.
class GramClusters {
 public:
  // `sizes` are those of the clusters of `labels`, and must be positive.
  GramClusters(const GramMatrix& gram, const Labels& labels, const Indices& sizes);

  std::size_t get_size(std::size_t cluster) const { return clusters_[cluster].size; }

  // The decrease of the objective if `point` leaves `cluster`, and the increase if it
  // joins.
  double compute_removal_gain(std::size_t point, std::size_t cluster) const {
    return compute_squared_distance(point, cluster) * clusters_[cluster].leave_weight;
  }
  double compute_insertion_cost(std::size_t point, std::size_t cluster) const {
    return compute_squared_distance(point, cluster) * clusters_[cluster].join_weight;
  }

  // True if stats::kmeans() must order two gains or costs as these values do.
  bool is_decisive(double difference) const {
    return difference > 4 * max_error_ || difference < -4 * max_error_;
  }

  // Each cluster's sum of squares for the current `labels`, less (`sign` -1) or plus (1)
  // its error bound.
  std::vector<double> compute_within_bounds(const Labels& labels, double sign) const;

  void transfer_point(std::size_t point, std::size_t from, std::size_t to);

 private:
  struct ClusterSums {
    std::size_t size = 0;
    double total = 0;  // of the dot products of all pairs of its rows
    // Bounds on the accumulated error of a value of sums_ and of `total`, in roundoffs of
    // the squared radius.
    double sum_error = 0;
    double total_error = 0;
    // Functions of the above.
    double sum_factor = 0;
    double squared_norm = 0;
    double leave_weight = 0;
    double join_weight = 0;
  };

  double compute_squared_distance(std::size_t point, std::size_t cluster) const {
    return gram_.get_squared_norm(point) + clusters_[cluster].squared_norm -
           sums_[cluster * gram_.get_stride() + point] * clusters_[cluster].sum_factor;
  }

  void update_total(std::size_t point, std::size_t cluster, int change);
  void update_coefficients(ClusterSums& cluster);

  const GramMatrix& gram_;
  std::vector<ClusterSums> clusters_;
  std::vector<double> sums_;  // for each cluster, the sum of its rows of gram_
  double max_error_ = 0;      // from any squared distance to the reference's
};

}  // namespace steady::kmeans
