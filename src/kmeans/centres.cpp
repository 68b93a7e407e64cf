#include "kmeans/centres.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/constants.h"
#include "support/parallel.h"

namespace steady::kmeans {

namespace {

constexpr std::size_t kValuesPerThread = std::size_t{1} << 17;

}  // namespace

Centres::Centres(const KmeansData& data, MatrixView initial, HostLanguage language)
    : data_(data),
      language_(language),
      sizes_(initial.row_count),
      exact_(get_cluster_count() * data.get_exact_stride()),
      rounded_(get_cluster_count() * data.get_rounded_stride()),
      leave_weight_(round_up(get_cluster_count(), simd::kTile), 1),
      join_weight_(round_up(get_cluster_count(), simd::kTile), 1),
      view_{rounded_.data(),           get_cluster_count(),  data.get_feature_count(),
            data.get_rounded_stride(), leave_weight_.data(), join_weight_.data(),
            data.get_tolerance()} {
  std::fill(exact_.begin(), exact_.end(), 0.0);
  std::fill(rounded_.begin(), rounded_.end(), 0.0F);
  for (std::size_t cluster = 0; cluster < get_cluster_count(); ++cluster) {
    for (std::size_t col = 0; col < initial.col_count; ++col) {
      exact_[cluster * data.get_exact_stride() + col] = initial(cluster, col);
    }
    round_centre(cluster);
  }
}

Matrix Centres::to_matrix() const {
  Matrix result(get_cluster_count(), data_.get_feature_count());
  for (std::size_t cluster = 0; cluster < get_cluster_count(); ++cluster) {
    for (std::size_t col = 0; col < result.get_col_count(); ++col) {
      result(cluster, col) = get_exact(cluster)[col];
    }
  }
  return result;
}

double Centres::compute_squared_distance(const double* row, std::size_t cluster) const {
  const double* const centre = get_exact(cluster);
  double square = 0;
  for (std::size_t col = 0; col < data_.get_feature_count(); ++col) {
    const double difference = row[col] - centre[col];
    square = host_mul_add(language_, difference, difference, square);
  }
  return square;
}

Label Centres::find_nearest(const double* row, Label excluded) const {
  Label best = excluded == 0 ? 1 : 0;
  double min_square = kInfinity;
  for (Label cluster = 0; cluster < static_cast<Label>(get_cluster_count()); ++cluster) {
    const double square = compute_squared_distance(row, cluster);
    if (square < min_square && cluster != excluded) {
      min_square = square;
      best = cluster;
    }
  }
  return best;
}

// A cluster's rows must be added in order, so the work is partitioned by cluster.
void Centres::set_to_means(const Label* labels) {
  const std::size_t tasks =
      std::clamp<std::size_t>(data_.size() * data_.get_feature_count() / kValuesPerThread,
                              1, std::min(get_worker_count(), get_cluster_count()));
  parallel_for(tasks, [&](std::size_t task, std::size_t) {
    std::vector<char> is_selected(get_cluster_count());
    for (std::size_t cluster = task; cluster < get_cluster_count(); cluster += tasks)
      is_selected[cluster] = 1;
    compute_means(labels, is_selected);
  });
}

void Centres::compute_means(const Label* labels, const std::vector<char>& is_selected) {
  const std::size_t stride = data_.get_exact_stride();
  const std::size_t block = std::min(data_.get_rows_per_block(), data_.size());
  Buffer<double> sums(exact_.size());
  std::fill(sums.begin(), sums.end(), 0.0);
  Indices sizes(get_cluster_count());
  Buffer<std::uint32_t> selected(block);
  std::vector<double> scratch;
  for (std::size_t first = 0; first < data_.size(); first += block) {
    if (first > 0) check_interrupt();
    const Range rows = {first, std::min(data_.size(), first + block)};
    std::size_t selected_count = 0;
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      selected[selected_count] = i;
      selected_count += is_selected[labels[first + i]];
      ++sizes[labels[first + i]];
    }
    simd::add_rows(data_.get_exact_rows(rows, scratch), stride, labels + first,
                   selected.data(), selected_count, sums.data());
  }
  for (std::size_t cluster = 0; cluster < get_cluster_count(); ++cluster) {
    if (is_selected[cluster] == 0) continue;
    sizes_[cluster] = sizes[cluster];
    const double size = static_cast<double>(sizes[cluster]);
    for (std::size_t col = 0; col < data_.get_feature_count(); ++col) {
      exact_[cluster * stride + col] = sums[cluster * stride + col] / size;
    }
    round_centre(cluster);
  }
}

void Centres::round_centre(std::size_t cluster) {
  float* const rounded = rounded_.data() + cluster * data_.get_rounded_stride();
  if (!std::isfinite(
          simd::round_row(data_.get_rounding(), get_exact(cluster), rounded))) {
    std::fill_n(rounded, data_.get_feature_count(),
                std::numeric_limits<float>::infinity());
    std::fill(rounded + data_.get_feature_count(), rounded + data_.get_rounded_stride(),
              0.0F);
  }
}

simd::CentreMove Centres::begin_move(std::size_t cluster, int change,
                                     const double* anchor) {
  const double old_size = static_cast<double>(sizes_[cluster]);
  sizes_[cluster] += change;
  return {exact_.data() + cluster * data_.get_exact_stride(),
          rounded_.data() + cluster * data_.get_rounded_stride(), anchor, old_size,
          old_size + change};
}

void Centres::update_mean_unmeasured(std::size_t cluster, const double* row, int change) {
  simd::move_centre_unmeasured(data_.get_rounding(), row,
                               begin_move(cluster, change, nullptr));
}

simd::Displacement Centres::update_mean(simd::MeanUpdate update, std::size_t cluster,
                                        const double* row, int change,
                                        const double* anchor) {
  const simd::Displacement displacement = simd::move_centre(
      update, data_.get_rounding(), row, begin_move(cluster, change, anchor));
  if (sizes_[cluster] == 0) round_centre(cluster);
  return displacement;
}

std::vector<double> Centres::compute_within_squares(const Label* labels) const {
  std::vector<double> totals(get_cluster_count());
  std::vector<double> scratch;
  for (std::size_t first = 0; first < data_.size(); first += data_.get_rows_per_block()) {
    if (first > 0) check_interrupt();
    const Range rows = {first,
                        std::min(data_.size(), first + data_.get_rows_per_block())};
    simd::add_squares(data_.get_exact_rows(rows, scratch), data_.get_exact_stride(),
                      labels + first, rows.size(), exact_.data(), totals.data());
  }
  return totals;
}

}  // namespace steady::kmeans
