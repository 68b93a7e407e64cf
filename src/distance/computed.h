#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "distance/distances.h"
#include "distance/metric.h"
#include "distance/panels.h"

namespace steady {

// Distances between rows of borrowed data, bit-identical to stats::dist() and with its
// handling of missing values.
class ComputedDistances final : public Distances {
 public:
  ComputedDistances(MatrixView x, Metric metric)
      : ComputedDistances(x, metric, make_index_sequence(x.row_count)) {}
  ComputedDistances(MatrixView x, Metric metric, Indices rows);

  std::size_t size() const override { return points_.size(); }
  void fill(Tile& tile) const override { fill_against(*this, tile); }
  std::unique_ptr<Distances> make_subset(const Indices& points) const override;

  // The tile's rows index this object's points and its columns those of `other`, which
  // must have the same metric and features.
  void fill_against(const ComputedDistances& other, Tile& tile) const;

  Metric get_metric() const { return metric_; }
  // Unit vectors under a similarity metric or kHaversine.
  const Panels& get_points() const { return points_; }

 private:
  bool has_nonfinite_points(Range points) const;
  bool is_nonfinite_point(std::size_t point) const {
    return !is_nonfinite_.empty() && is_nonfinite_[point];
  }
  void finish_similarities(const ComputedDistances& other, Tile& tile) const;
  void finish_counted(const ComputedDistances& other, Tile& tile) const;
  bool have_common_feature(std::size_t i, const ComputedDistances& other,
                           std::size_t j) const;

  MatrixView x_;
  Metric metric_;
  Indices rows_;
  Panels points_;
  // Flags the points with a non-finite value; empty if there are none.
  std::vector<bool> is_nonfinite_;
};

// Null unless these are Euclidean distances between rows of data.
const Panels* get_euclidean_points(const Distances& distances);

}  // namespace steady
