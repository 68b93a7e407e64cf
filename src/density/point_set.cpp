#include "density/point_set.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "distance/computed.h"
#include "distance/great_circle.h"
#include "distance/neighbour_distances.h"
#include "distance/undefined.h"
#include "support/parallel.h"

namespace steady {

namespace {

bool uses_unit_vectors(Metric metric) {
  return metric.is_similarity() || metric.kind == MetricKind::kHaversine;
}

Matrix compute_unit_vectors(MatrixView x, Metric metric) {
  const ComputedDistances distances(x, metric);
  const Panels& points = distances.get_points();
  Matrix vectors(points.size(), points.get_feature_count());
  for (std::size_t feature = 0; feature < vectors.get_col_count(); ++feature) {
    for (std::size_t row = 0; row < points.size(); ++row) {
      vectors(row, feature) = points(row, feature);
      if (std::isnan(vectors(row, feature))) throw_undefined_distance();
    }
  }
  return vectors;
}

std::vector<Neighbour> find_nearest_by_tiles(const ComputedDistances& points,
                                             const ComputedDistances& queries,
                                             double radius) {
  std::vector<Neighbour> nearest(queries.size());
  std::vector<Tile> tiles(get_worker_count());
  parallel_ranges(queries.size(), Tile::kRows, [&](Range rows, std::size_t worker) {
    Tile& tile = tiles[worker];
    tile.rows = rows;
    for (std::size_t col = 0; col < points.size(); col += Tile::kCols) {
      check_interrupt();
      tile.cols = {col, std::min(points.size(), col + Tile::kCols)};
      queries.fill_against(points, tile);
      for (std::size_t i = rows.begin; i < rows.end; ++i) {
        for (std::size_t j = col; j < tile.cols.end; ++j) {
          const double distance = tile(i, j);
          if (distance <= radius && distance < nearest[i].distance) {
            nearest[i] = {j, distance};
          }
        }
      }
    }
  });
  return nearest;
}

}  // namespace

PointSet::PointSet(MatrixView x, Metric metric) : metric_(metric), coordinates_(x) {
  if (uses_unit_vectors(metric)) {
    unit_vectors_ = compute_unit_vectors(x, metric);
    coordinates_ = unit_vectors_.get_view();
  } else if (metric.kind != MetricKind::kEuclidean) {
    distances_ = std::make_unique<ComputedDistances>(x, metric);
  }
}

PointSet::PointSet(std::unique_ptr<Distances> distances)
    : distances_(std::move(distances)) {}

std::unique_ptr<NeighbourSearch> PointSet::make_search() const {
  return has_coordinates() ? make_kd_search(coordinates_) : make_tile_search(*distances_);
}

double PointSet::to_search_distance(double distance) const {
  if (metric_.kind == MetricKind::kHaversine) return kilometres_to_chord(distance);
  return metric_.is_similarity() ? std::sqrt(2 * distance) : distance;
}

double PointSet::to_metric_distance(double search_distance) const {
  if (metric_.kind == MetricKind::kHaversine) return chord_to_kilometres(search_distance);
  return metric_.is_similarity() ? search_distance * search_distance / 2
                                 : search_distance;
}

double estimate_search_memory(PointSetShape shape) {
  // The k-d tree copies the coordinates in double and single precision, and other metrics
  // transform them first. A row also has its position in the search order, its node's
  // bounds and its result.
  constexpr double kBytesPerRow = 5 * sizeof(double);
  constexpr double kTreeBytesPerValue = sizeof(double) + sizeof(float);
  constexpr double kTransformBytesPerValue = 2 * sizeof(double);
  const double bytes_per_value =
      kTreeBytesPerValue + (shape.is_euclidean ? 0 : kTransformBytesPerValue);
  return shape.row_count * (shape.feature_count * bytes_per_value + kBytesPerRow);
}

Matrix compute_neighbour_distances(const PointSet& points, const Indices& ranks,
                                   std::size_t step) {
  Matrix distances = compute_neighbour_distances(*points.make_search(), ranks, step);
  double* const values = distances.get_column(0);
  std::transform(values, values + distances.get_row_count() * ranks.size(), values,
                 [&](double distance) { return points.to_metric_distance(distance); });
  return distances;
}

std::vector<Neighbour> find_nearest_rows(MatrixView x, MatrixView queries, Metric metric,
                                         double radius) {
  if (x.row_count == 0 || queries.row_count == 0) {
    return std::vector<Neighbour>(queries.row_count);
  }
  if (!uses_unit_vectors(metric) && metric.kind != MetricKind::kEuclidean) {
    return find_nearest_by_tiles({x, metric}, {queries, metric}, radius);
  }
  const PointSet points(x, metric);
  std::vector<Neighbour> nearest = find_nearest_rows(
      points.get_coordinates(), PointSet(queries, metric).get_coordinates(),
      points.to_search_distance(radius));
  for (Neighbour& neighbour : nearest) {
    if (neighbour.row == Neighbour::kNone) continue;
    neighbour.distance = points.to_metric_distance(neighbour.distance);
  }
  return nearest;
}

}  // namespace steady
