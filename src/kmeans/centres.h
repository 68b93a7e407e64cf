#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kmeans/data.h"
#include "simd/centre_kernels.h"
#include "simd/nearest_kernels.h"
#include "support/buffer.h"
#include "support/host_arithmetic.h"
#include "support/matrix.h"

namespace steady::kmeans {

// Clusters are numbered from 0.
using Label = std::int32_t;
using Labels = std::vector<Label>;

// The centres of one start: exact (bit-identical to stats::kmeans()), and
// rounded for the filters. An empty cluster's centre is NaN, and is never the nearest.
class Centres {
 public:
  // `initial` has a row for each centre. `language` is that of the reference algorithm.
  Centres(const KmeansData& data, MatrixView initial,
          HostLanguage language = HostLanguage::kFortran);

  std::size_t get_cluster_count() const { return sizes_.size(); }
  const Indices& get_sizes() const { return sizes_; }
  const double* get_exact(std::size_t cluster) const {
    return exact_.data() + cluster * data_.get_exact_stride();
  }
  const simd::RoundedCentres& get_rounded() const { return view_; }
  Matrix to_matrix() const;

  // A squared distance, adding features in order as the reference does.
  double compute_squared_distance(const double* row, std::size_t cluster) const;
  // The nearest centre other than `excluded`. Ties go to the lowest index.
  Label find_nearest(const double* row, Label excluded = -1) const;

  // Makes each centre the mean of its rows.
  void set_to_means(const Label* labels);

  // Updates a mean for a row that joins (`change` 1) or leaves (-1) its cluster.
  simd::Displacement update_mean(simd::MeanUpdate update, std::size_t cluster,
                                 const double* row, int change, const double* anchor);

  // update_mean() for Hartigan-Wong, without measuring the displacement.
  void update_mean_unmeasured(std::size_t cluster, const double* row, int change);

  // Both are 1 until set.
  void set_weights(std::size_t cluster, double leave, double join) {
    leave_weight_[cluster] = static_cast<float>(leave);
    join_weight_[cluster] = static_cast<float>(join);
  }

  // Each cluster's sum of squared distances, in an unspecified summation order.
  std::vector<double> compute_within_squares(const Label* labels) const;

 private:
  void compute_means(const Label* labels, const std::vector<char>& is_selected);
  simd::CentreMove begin_move(std::size_t cluster, int change, const double* anchor);
  void round_centre(std::size_t cluster);

  const KmeansData& data_;
  HostLanguage language_;
  Indices sizes_;
  Buffer<double> exact_;
  Buffer<float> rounded_;
  std::vector<float> leave_weight_;
  std::vector<float> join_weight_;
  simd::RoundedCentres view_;
};

}  // namespace steady::kmeans
