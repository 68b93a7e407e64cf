#include "kmeans/memory.h"

#include <algorithm>

#include "kmeans/data.h"
#include "kmeans/gram_matrix.h"
#include "kmeans/start_agreement.h"

namespace steady::kmeans {

double estimate_memory(std::size_t row_count, std::size_t col_count,
                       std::size_t cluster_count, const KmeansOptions& options,
                       std::size_t thread_count) {
  const auto n = static_cast<double>(row_count);
  const auto p = static_cast<double>(col_count);
  const auto k = static_cast<double>(std::min(cluster_count, row_count));
  // Two single-precision copies with padded rows, and an exact copy of limited size.
  const double value_count = n * (p + 4);
  const double data_bytes =
      2 * sizeof(float) * value_count +
      sizeof(double) * std::min<double>(value_count, KmeansData::kMaxExactCopySize);
  // Resampling can repay a Gram matrix at any `start_count`.
  const bool may_use_gram =
      GramMatrix::is_profitable(row_count, col_count, options, row_count);
  const double gram_bytes = may_use_gram ? sizeof(double) * n * n : 0;
  // Labels, bounds and centres of each running start and of the best one.
  const auto running_count =
      static_cast<double>(std::min(options.start_count, thread_count) + 1);
  const double running_bytes = running_count * (16 * n + 48 * k * p);
  // Draws, objectives and the label subsample of every start.
  const double bytes_per_start =
      16 * k + sizeof(Label) * std::min<double>(n, StartAgreement::kMinRowCount) + 64;
  return data_bytes + gram_bytes + running_bytes +
         static_cast<double>(options.start_count) * bytes_per_start;
}

}  // namespace steady::kmeans
