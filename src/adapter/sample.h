#pragma once

#include <cstddef>
#include <limits>
#include <utility>

#include "distance/metric.h"
#include "support/matrix.h"

namespace steady::resample {

// The borrowed data to resample: features with a metric, or the values of a `dist`.
struct Population {
  std::size_t size = 0;
  MatrixView x;
  Metric metric;
  const double* condensed = nullptr;

  bool has_features() const { return x.data != nullptr; }
};

// The row index of a simulated point that has no source row.
constexpr std::size_t kNoRow = std::numeric_limits<std::size_t>::max();

// The points that one replicate clusters. Not thread-safe.
class Sample {
 public:
  // The submatrix at `rows` and `cols`. Empty `cols` selects all columns.
  Sample(const Population& population, Indices rows, Indices cols = {})
      : population_(population), rows_(std::move(rows)), cols_(std::move(cols)) {}

  // Simulated `values`, whose row i derives from population row rows[i].
  Sample(const Population& population, Indices rows, Matrix values)
      : population_(population),
        rows_(std::move(rows)),
        values_(std::move(values)),
        is_simulated_(true) {}

  std::size_t size() const { return rows_.size(); }
  const Indices& get_rows() const { return rows_; }
  const Indices& get_cols() const { return cols_; }
  // True if the points are unmodified population rows, so cached results apply.
  bool has_original_rows() const { return !is_simulated_ && cols_.empty(); }

  // The sample size divided by the population size.
  double get_sampling_fraction() const {
    return static_cast<double>(size()) / static_cast<double>(population_.size);
  }

  // Gathered on first use. The population must have features.
  MatrixView get_values() {
    if (values_.get_row_count() == 0) {
      values_ = cols_.empty() ? select_rows(population_.x, rows_)
                              : select_submatrix(population_.x, rows_, cols_);
    }
    return values_.get_view();
  }

 private:
  Population population_;
  Indices rows_;
  Indices cols_;
  Matrix values_;
  bool is_simulated_ = false;
};

}  // namespace steady::resample
