#include "linalg/landmark_scaling.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "distance/undefined.h"
#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"
#include "linalg/tridiagonal_form.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

// The unsquared distances from every point (row) to each landmark (column).
Matrix compute_landmark_distances(const Distances& distances, const Indices& landmarks,
                                  bool are_squared) {
  const std::size_t offset = round_up(landmarks.size(), Tile::kRows);
  Indices joined = landmarks;
  joined.resize(offset, landmarks.front());
  for (std::size_t point = 0; point < distances.size(); ++point) joined.push_back(point);
  const std::unique_ptr<Distances> subset = distances.make_subset(joined);

  Matrix result(distances.size(), landmarks.size());
  std::vector<Tile> tiles(get_worker_count());
  parallel_ranges(distances.size(), Tile::kCols, [&](Range points, std::size_t worker) {
    Tile& tile = tiles[worker];
    tile.cols = {offset + points.begin, offset + points.end};
    for (std::size_t first = 0; first < landmarks.size(); first += Tile::kRows) {
      check_interrupt();
      tile.rows = {first, std::min(landmarks.size(), first + Tile::kRows)};
      subset->fill(tile);
      for (std::size_t j = tile.rows.begin; j < tile.rows.end; ++j) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
          const double value = point == landmarks[j] ? 0 : tile(j, offset + point);
          if (std::isnan(value)) throw_undefined_distance();
          result(point, j) =
              are_squared ? std::sqrt(std::max(value, 0.0)) : std::max(value, 0.0);
        }
      }
    }
  });
  return result;
}

// Distances below 1e-6 of max_distance count as zero, and those within 1e-9 as tied.
void find_min_distance(MatrixView distances, LandmarkScaling& scaling) {
  const double* const first = distances.data;
  const double* const last = first + distances.row_count * distances.col_count;
  const double zero_limit = 1e-6 * scaling.max_distance;
  scaling.min_distance = kInfinity;
  for (const double* value = first; value != last; ++value) {
    if (*value > zero_limit)
      scaling.min_distance = std::min(scaling.min_distance, *value);
  }
  const double tie_limit = scaling.min_distance * (1 + 1e-9);
  scaling.min_distance_count = std::count_if(first, last, [&](double value) {
    return value > zero_limit && value <= tie_limit;
  });
}

// Replaces each distance by (m - (distance / unit)^2) / 2, where m is the mean of the
// squares of its column over the landmark rows.
void convert_to_inner_products(Matrix& values, const Indices& landmarks, double unit) {
  parallel_for(values.get_col_count(), [&](std::size_t col, std::size_t) {
    double* const first = values.get_column(col);
    double* const last = first + values.get_row_count();
    std::transform(first, last, first,
                   [unit](double value) { return (value / unit) * (value / unit); });
    double mean = 0;
    for (const std::size_t landmark : landmarks) mean += first[landmark];
    mean /= static_cast<double>(landmarks.size());
    std::transform(first, last, first,
                   [mean](double square) { return (mean - square) / 2; });
  });
}

SymmetricEigen decompose_landmark_gram(MatrixView products, const Indices& landmarks) {
  const std::size_t size = landmarks.size();
  Matrix gram = make_padded_matrix(size);
  for (std::size_t row = 0; row < size; ++row) {
    double mean = 0;
    for (std::size_t col = 0; col < size; ++col) mean += products(landmarks[row], col);
    mean /= static_cast<double>(size);
    for (std::size_t col = 0; col <= row; ++col) {
      gram(row, col) = products(landmarks[row], col) - mean;
    }
  }
  return {std::move(gram), size};
}

}  // namespace

LandmarkScaling compute_landmark_scaling(const Distances& distances,
                                         const Indices& landmarks,
                                         LandmarkOptions options) {
  constexpr double kMinRelativeEigenvalue = 1e-10;
  Matrix values = compute_landmark_distances(distances, landmarks, options.are_squared);
  LandmarkScaling scaling;
  for (std::size_t col = 0; col < landmarks.size(); ++col) {
    for (const std::size_t row : landmarks) {
      scaling.max_distance = std::max(scaling.max_distance, values(row, col));
    }
  }
  find_min_distance(values.get_view(), scaling);
  const double unit = scaling.max_distance > 0 ? scaling.max_distance : 1;
  convert_to_inner_products(values, landmarks, unit);

  const SymmetricEigen eigen = decompose_landmark_gram(values.get_view(), landmarks);
  scaling.eigenvalues = eigen.get_values();
  Matrix axes = eigen.compute_vectors(make_index_sequence(options.dimension_count));
  for (std::size_t axis = 0; axis < options.dimension_count; ++axis) {
    double* const vector = axes.get_column(axis);
    const double value = scaling.eigenvalues[axis];
    const double weight =
        value > 0 && value > kMinRelativeEigenvalue * scaling.eigenvalues.front()
            ? get_dominant_sign(vector, landmarks.size()) * unit / std::sqrt(value)
            : 0;
    for (std::size_t j = 0; j < landmarks.size(); ++j) vector[j] *= weight;
  }
  scaling.coordinates =
      compute_inner_products(view_rows(values.get_view()), view_columns(axes.get_view()));
  return scaling;
}

}  // namespace steady
