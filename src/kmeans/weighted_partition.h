#pragma once

#include <cstddef>
#include <vector>

#include "kmeans/centres.h"
#include "kmeans/data.h"
#include "kmeans/options.h"
#include "simd/nearest_kernels.h"
#include "support/buffer.h"
#include "support/matrix.h"

namespace steady::kmeans {

// The labels and weighted means of one start. Single precision only skips rows that
// cannot move, and every move is decided in double precision, so the labels are the same
// at every instruction set.
class WeightedPartition {
 public:
  // Assigns each row to the nearest row of `initial`. `weights` must be positive.
  WeightedPartition(const KmeansData& data, const std::vector<double>& weights,
                    MatrixView initial, Algorithm algorithm);

  // Moves each row in turn to its best cluster. Returns whether any row moved.
  bool run_sweep();
  // Recomputes the means from the labels, without the rounding errors of the moves.
  void recompute_means();

  const Labels& get_labels() const { return labels_; }
  // An empty cluster's centre is NaN.
  Matrix get_centres() const;
  std::vector<double> compute_within_squares() const;

 private:
  std::size_t get_cluster_count() const { return sizes_.size(); }
  bool run_tile(Range rows);
  void rank_tile(Range rows, simd::TileRanking& ranking);
  Label find_best_cluster(std::size_t row, const double* values) const;
  double compute_squared_distance(const double* values, std::size_t cluster) const;
  void add_row(const double* values, double weight, Label cluster);
  void update_centre(std::size_t cluster);

  const KmeansData& data_;
  const std::vector<double>& weights_;
  const Algorithm algorithm_;
  Labels labels_;
  Indices sizes_;
  std::vector<double> total_weights_;
  // The first row, which unlike the data's mean is the same at every instruction set.
  std::vector<double> origin_;
  // A row of get_exact_stride() for each cluster. The sums are about `origin_`.
  std::vector<double> sums_;
  Buffer<double> means_;
  Buffer<float> rounded_;
  std::vector<float> leave_factors_;
  std::vector<float> join_factors_;
  std::vector<double> scratch_;
  bool has_cancelled_ = false;  // whether a move cost the sums their precision
};

}  // namespace steady::kmeans
