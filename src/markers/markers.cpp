#include "markers/markers.h"

#include <algorithm>
#include <cmath>

#include "support/parallel.h"

namespace steady::markers {

namespace {

struct LabelledValue {
  double value;
  int label;
};

struct ClusterTotals {
  double size = 0;
  double nonzero_count = 0;
  double positive_count = 0;
  double sum = 0;
  double rank_sum = 0;
};

// Zeros are one run of ties, so only the other values are sorted.
class FeatureScorer {
 public:
  FeatureScorer(const std::vector<int>& labels, std::size_t cluster_count)
      : labels_(labels), empty_totals_(cluster_count) {
    for (const int label : labels) {
      if (label >= 0) ++empty_totals_[label].size;
    }
  }

  // enumerate(add) calls add(row, value) for at least the rows whose value is not 0.
  template <typename Enumerate>
  void score_feature(std::size_t feature, const Enumerate& enumerate,
                     MarkerStatistics& statistics) {
    totals_ = empty_totals_;
    values_.clear();
    enumerate([&](std::size_t row, double value) {
      const int label = labels_[row];
      if (label < 0 || value == 0) return;
      ClusterTotals& totals = totals_[label];
      if (std::isnan(value)) {
        --totals.size;
        return;
      }
      ++totals.nonzero_count;
      totals.positive_count += static_cast<double>(value > 0);
      totals.sum += value;
      values_.push_back({value, label});
    });
    ClusterTotals all;
    for (const ClusterTotals& totals : totals_) {
      all.size += totals.size;
      all.nonzero_count += totals.nonzero_count;
      all.positive_count += totals.positive_count;
      all.sum += totals.sum;
    }
    sum_ranks(all);
    write_statistics(feature, all, statistics);
  }

 private:
  // A counting pass into equal-width buckets leaves the comparison sorts short.
  void sort_values() {
    const auto is_less = [](const LabelledValue& a, const LabelledValue& b) {
      return a.value < b.value;
    };
    constexpr std::size_t kMinBucketSortSize = 32;
    const std::size_t count = values_.size();
    if (count < kMinBucketSortSize)
      return std::sort(values_.begin(), values_.end(), is_less);
    const auto extremes = std::minmax_element(values_.begin(), values_.end(), is_less);
    const double lowest = extremes.first->value;
    const double factor =
        static_cast<double>(count - 1) / (extremes.second->value - lowest);
    if (!std::isnormal(factor)) return std::sort(values_.begin(), values_.end(), is_less);
    const auto get_bucket = [&](const LabelledValue& entry) {
      return static_cast<std::size_t>((entry.value - lowest) * factor);
    };
    bucket_ends_.assign(count + 1, 0);
    for (const LabelledValue& entry : values_) ++bucket_ends_[get_bucket(entry) + 1];
    for (std::size_t i = 1; i <= count; ++i) bucket_ends_[i] += bucket_ends_[i - 1];
    scratch_.resize(count);
    for (const LabelledValue& entry : values_)
      scratch_[bucket_ends_[get_bucket(entry)]++] = entry;
    values_.swap(scratch_);
    std::size_t first = 0;
    for (const std::size_t last : bucket_ends_) {
      if (last - first > 1)
        std::sort(values_.data() + first, values_.data() + last, is_less);
      first = last;
    }
  }

  // Ties get their mean rank.
  void sum_ranks(const ClusterTotals& all) {
    sort_values();
    const double zero_count = all.size - all.nonzero_count;
    const double zero_rank =
        all.nonzero_count - all.positive_count + (zero_count + 1) / 2;
    for (ClusterTotals& totals : totals_) {
      totals.rank_sum = (totals.size - totals.nonzero_count) * zero_rank;
    }
    for (std::size_t first = 0, last = 0; first < values_.size(); first = last) {
      const double value = values_[first].value;
      while (last < values_.size() && values_[last].value == value) ++last;
      const double rank =
          static_cast<double>(first + last + 1) / 2 + (value > 0 ? zero_count : 0);
      for (std::size_t i = first; i < last; ++i)
        totals_[values_[i].label].rank_sum += rank;
    }
  }

  void write_statistics(std::size_t feature, const ClusterTotals& all,
                        MarkerStatistics& statistics) const {
    for (std::size_t cluster = 0; cluster < totals_.size(); ++cluster) {
      const ClusterTotals& inside = totals_[cluster];
      const double outside_size = all.size - inside.size;
      statistics.mean_in(cluster, feature) = inside.sum / inside.size;
      statistics.mean_out(cluster, feature) = (all.sum - inside.sum) / outside_size;
      statistics.auc(cluster, feature) =
          (inside.rank_sum - inside.size * (inside.size + 1) / 2) /
          (inside.size * outside_size);
      statistics.share_in(cluster, feature) = inside.positive_count / inside.size;
      statistics.share_out(cluster, feature) =
          (all.positive_count - inside.positive_count) / outside_size;
    }
  }

  const std::vector<int>& labels_;
  std::vector<ClusterTotals> empty_totals_;
  std::vector<ClusterTotals> totals_;
  std::vector<LabelledValue> values_;
  std::vector<LabelledValue> scratch_;
  Indices bucket_ends_;
};

// read_feature(feature, add) enumerates one feature, as in score_feature().
template <typename ReadFeature>
MarkerStatistics score_features(std::size_t feature_count, const std::vector<int>& labels,
                                std::size_t cluster_count,
                                const ReadFeature& read_feature) {
  const auto make_table = [&] { return Matrix(cluster_count, feature_count); };
  MarkerStatistics statistics{make_table(), make_table(), make_table(), make_table(),
                              make_table()};
  std::vector<FeatureScorer> scorers(get_worker_count(),
                                     FeatureScorer(labels, cluster_count));
  constexpr std::size_t kRowsPerTask = std::size_t{1} << 18;
  Progress progress("Markers", feature_count);
  const auto score_range = [&](Range features, std::size_t worker) {
    for (std::size_t feature = features.begin; feature < features.end; ++feature) {
      scorers[worker].score_feature(
          feature, [&](const auto& add) { read_feature(feature, add); }, statistics);
    }
    progress.advance(features.size());
  };
  parallel_ranges(feature_count, divide_up(kRowsPerTask, labels.size()), score_range);
  return statistics;
}

}  // namespace

MarkerStatistics compute_marker_statistics(MatrixView x, const std::vector<int>& labels,
                                           std::size_t cluster_count) {
  return score_features(x.col_count, labels, cluster_count,
                        [x](std::size_t feature, const auto& add) {
                          for (std::size_t row = 0; row < x.row_count; ++row)
                            add(row, x(row, feature));
                        });
}

MarkerStatistics compute_marker_statistics(const sparse::SparseFeatures& x,
                                           const std::vector<int>& labels,
                                           std::size_t cluster_count) {
  const sparse::CompressedLines columns = sparse::compress_lines(x, false);
  return score_features(x.get_col_count(), labels, cluster_count,
                        [&columns](std::size_t feature, const auto& add) {
                          for (std::size_t entry = columns.offsets[feature];
                               entry < columns.offsets[feature + 1]; ++entry) {
                            add(columns.indices[entry], columns.values[entry]);
                          }
                        });
}

}  // namespace steady::markers
