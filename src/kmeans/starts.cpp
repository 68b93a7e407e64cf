#include "kmeans/starts.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "simd/centre_kernels.h"
#include "support/constants.h"
#include "support/equal_rows.h"
#include "support/error.h"
#include "support/parallel.h"

namespace steady::kmeans {

namespace {

// The row at which the running total of `weights` exceeds `fraction` of their sum.
std::size_t sample_weighted_row(const std::vector<double>& weights, double fraction) {
  const double target = fraction * std::accumulate(weights.begin(), weights.end(), 0.0);
  double total = 0;
  std::size_t chosen = 0;
  for (std::size_t row = 0; row < weights.size() && total <= target; ++row) {
    total += weights[row];
    if (weights[row] > 0) chosen = row;
  }
  return chosen;
}

// Arthur and Vassilvitskii (2007): each further centre is a row, chosen in proportion to
// its squared distance from the nearest centre so far.
Indices select_plus_plus_rows(MatrixView x, std::size_t first, const double* uniforms,
                              std::size_t cluster_count) {
  constexpr std::size_t kRowsPerTask = 2048;
  Indices rows = {first};
  std::vector<double> nearest(x.row_count, kInfinity);
  Buffer<double> squares(x.row_count);
  while (rows.size() < cluster_count) {
    const Matrix centre = select_rows(x, {rows.back()});
    parallel_ranges(x.row_count, kRowsPerTask, [&](Range range, std::size_t) {
      simd::compute_squared_distances(x.data + range.begin, x.row_count, x.col_count,
                                      range.size(), centre.get_view().data,
                                      squares.data() + range.begin);
      for (std::size_t row = range.begin; row < range.end; ++row) {
        nearest[row] = std::min(nearest[row], squares[row]);
      }
    });
    rows.push_back(sample_weighted_row(nearest, uniforms[rows.size() - 1]));
  }
  return rows;
}

}  // namespace

StartSampler::StartSampler(MatrixView x) : StartSampler(find_first_equal_rows(x)) {}

StartSampler::StartSampler(Indices row_ids) : row_ids_(std::move(row_ids)) {
  if (row_ids_.empty()) return;
  std::vector<char> seen(*std::max_element(row_ids_.begin(), row_ids_.end()) + 1);
  distinct_.reserve(row_ids_.size());
  for (std::size_t row = 0; row < row_ids_.size(); ++row) {
    if (std::exchange(seen[row_ids_[row]], 1) == 0) distinct_.push_back(row);
  }
}

bool StartSampler::has_duplicate_rows(const Indices& rows) const {
  Indices ids = compose_indices(row_ids_, rows);
  std::sort(ids.begin(), ids.end());
  return std::adjacent_find(ids.begin(), ids.end()) != ids.end();
}

StartDraws StartSampler::draw_starts(Random& random, std::size_t cluster_count,
                                     const KmeansOptions& options) const {
  if (cluster_count > get_distinct_count()) {
    const std::string max_count = std::to_string(get_distinct_count());
    throw Error("too_many_clusters", "`centers` is " + std::to_string(cluster_count) +
                                         ", but the number of distinct rows in `x` is " +
                                         max_count + ". Use at most " + max_count +
                                         " clusters.");
  }
  StartDraws draws = {cluster_count, options.start_count, {}, {}};
  // A single start is drawn from all rows, and redrawn from the distinct rows if it has
  // duplicates.
  if (options.init == Init::kRandom && options.start_count == 1) {
    draws.rows = sample_distinct(random, row_ids_.size(), cluster_count);
    if (!has_duplicate_rows(draws.rows)) return draws;
    draws.rows.clear();
  }
  for (std::size_t start = 0; start < options.start_count; ++start) {
    if (start % 1024 == 1023) check_interrupt();
    if (options.init == Init::kPlusPlus) {
      draws.rows.push_back(random.draw_index(row_ids_.size()));
      for (std::size_t i = 1; i < cluster_count; ++i)
        draws.uniforms.push_back(random.draw_uniform());
      continue;
    }
    for (const std::size_t index :
         sample_distinct(random, get_distinct_count(), cluster_count)) {
      draws.rows.push_back(distinct_[index]);
    }
  }
  return draws;
}

Matrix make_initial_centres(MatrixView x, const StartDraws& draws, std::size_t start) {
  const std::size_t k = draws.cluster_count;
  if (draws.uniforms.empty()) {
    const std::size_t* const rows = draws.rows.data() + start * k;
    return select_rows(x, Indices(rows, rows + k));
  }
  const double* const uniforms = draws.uniforms.data() + start * (k - 1);
  return select_rows(x, select_plus_plus_rows(x, draws.rows[start], uniforms, k));
}

}  // namespace steady::kmeans
