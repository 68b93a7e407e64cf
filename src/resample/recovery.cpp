#include "resample/recovery.h"

#include <limits>

#include "validity/contingency.h"

namespace steady::resample {

Recovery compute_recovery(const int* original, std::size_t cluster_count,
                          const Sample& sample, const std::vector<int>& labels) {
  // Labels move up by one, so that noise is tabulated: it counts in a cluster's size on
  // the other side, though it is no cluster's match.
  std::vector<int> original_labels(sample.size());
  std::vector<int> resample_labels(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const std::size_t row = sample.get_rows()[i];
    original_labels[i] = row == kNoRow || original[row] < 0 ? 0 : original[row] + 1;
    resample_labels[i] = labels[i] + 1;
  }
  const Contingency table =
      cross_tabulate(original_labels.data(), resample_labels.data(), sample.size());

  Recovery recovery{std::vector<double>(cluster_count), {}, {}};
  std::vector<int> matches(cluster_count + 1, -1);
  matches[0] = 0;
  for (const Contingency::Cell& cell : table.cells) {
    if (cell.row == 0 || cell.col == 0) continue;
    const std::size_t union_size =
        table.row_totals[cell.row] + table.col_totals[cell.col] - cell.count;
    const double jaccard =
        static_cast<double>(cell.count) / static_cast<double>(union_size);
    if (jaccard > recovery.jaccard[cell.row - 1]) {
      recovery.jaccard[cell.row - 1] = jaccard;
      matches[cell.row] = static_cast<int>(cell.col);
    }
  }
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (original_labels[i] == 0) continue;
    recovery.compared.push_back(sample.get_rows()[i]);
    if (labels[i] == matches[original_labels[i] - 1])
      recovery.recovered.push_back(sample.get_rows()[i]);
  }
  return recovery;
}

std::vector<double> score_failed_resample(const int* original, std::size_t cluster_count,
                                          const Sample& sample) {
  std::vector<double> jaccard(cluster_count);
  for (const std::size_t row : sample.get_rows()) {
    if (row != kNoRow && original[row] > 0)
      jaccard[original[row] - 1] = std::numeric_limits<double>::quiet_NaN();
  }
  return jaccard;
}

}  // namespace steady::resample
