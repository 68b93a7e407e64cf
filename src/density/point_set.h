// The input of the density methods. Where a metric is an increasing function of the
// Euclidean distance between unit vectors, as the cosine and the great-circle distance
// are, the k-d tree searches those vectors. Other metrics are searched tile by tile.
// Neither stores a distance matrix.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "distance/distances.h"
#include "distance/metric.h"
#include "distance/nearest_rows.h"
#include "distance/neighbour_search.h"
#include "support/matrix.h"

namespace steady {

class PointSet {
 public:
  // The rows of finite `x`, which is borrowed.
  PointSet(MatrixView x, Metric metric);
  explicit PointSet(std::unique_ptr<Distances> distances);

  // True if the search is Euclidean, over get_coordinates(). Otherwise it is over
  // get_distances().
  bool has_coordinates() const { return distances_ == nullptr; }
  MatrixView get_coordinates() const { return coordinates_; }
  const Distances& get_distances() const { return *distances_; }

  std::unique_ptr<NeighbourSearch> make_search() const;

  // Convert between a distance under the metric and the distance that the search uses.
  double to_search_distance(double distance) const;
  double to_metric_distance(double search_distance) const;

 private:
  Metric metric_;
  Matrix unit_vectors_;
  MatrixView coordinates_;
  std::unique_ptr<Distances> distances_;
};

// The size of a PointSet, for memory estimates.
struct PointSetShape {
  double row_count = 0;
  double feature_count = 0;  // 0 for stored distances
  bool is_euclidean = true;
};

// The peak bytes of a PointSet and one search of it, with a result per row.
double estimate_search_memory(PointSetShape shape);

// compute_neighbour_distances() under the metric of `points`.
Matrix compute_neighbour_distances(const PointSet& points, const Indices& ranks,
                                   std::size_t step);

// find_nearest_rows() under `metric`.
std::vector<Neighbour> find_nearest_rows(MatrixView x, MatrixView queries, Metric metric,
                                         double radius);

}  // namespace steady
