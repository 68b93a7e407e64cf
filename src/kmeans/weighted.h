// k-means with a weight for each row. It minimises the weighted sum of squared distances,
// which for whole-number weights is the objective of repeated rows.
#pragma once

#include <cstddef>
#include <vector>

#include "kmeans/data.h"
#include "kmeans/kmeans.h"
#include "kmeans/options.h"
#include "kmeans/starts.h"
#include "support/matrix.h"

namespace steady::kmeans {

// The rows of `x` with a positive weight, which are the ones that are fitted. `weights`
// must be finite and at least 0, with one above 0. `x` must outlive this object.
class WeightedRows {
 public:
  WeightedRows(MatrixView x, const std::vector<double>& weights);

  MatrixView get_values() const { return has_all_rows() ? x_ : selected_.get_view(); }
  const std::vector<double>& get_weights() const { return weights_; }
  // The weighted sum of squared distances from the weighted mean.
  double compute_total_squares() const;
  // Extends the labels and sizes of `fit` to all rows of `x`. A row of weight 0 goes to
  // its nearest centre.
  void label_all_rows(KmeansFit& fit) const;

 private:
  bool has_all_rows() const { return rows_.size() == x_.row_count; }

  MatrixView x_;
  Indices rows_;
  std::vector<double> weights_;
  Matrix selected_;
};

// One start, from the rows of `initial`. `weights` has a positive value for each row.
KmeansFit fit_weighted_from_centres(const KmeansData& data,
                                    const std::vector<double>& weights,
                                    MatrixView initial, const KmeansOptions& options);

// The start with the lowest objective. Ties go to the lowest start index.
KmeansFit fit_best_weighted_start(const KmeansData& data,
                                  const std::vector<double>& weights,
                                  const StartDraws& draws, const KmeansOptions& options,
                                  const StartObserver& observe = nullptr);

}  // namespace steady::kmeans
