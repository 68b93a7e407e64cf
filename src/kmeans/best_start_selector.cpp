#include "kmeans/best_start_selector.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/constants.h"
#include "support/host_arithmetic.h"

namespace steady::kmeans {

namespace {

// For each cluster of `a`, the cluster of `b` with the same rows and centre. Empty if the
// two fits differ by more than their numbering.
Labels find_relabelling(const KmeansFit& a, const KmeansFit& b) {
  if (a.objective != b.objective) return {};
  Labels match = match_clusters(a.labels, b.labels, a.sizes.size());
  const MatrixView first = a.centres.get_view();
  const MatrixView second = b.centres.get_view();
  for (std::size_t cluster = 0; cluster < match.size(); ++cluster) {
    if (match[cluster] < 0 || a.sizes[cluster] != b.sizes[match[cluster]]) return {};
    for (std::size_t col = 0; col < first.col_count; ++col) {
      if (first(cluster, col) != second(match[cluster], col)) return {};
    }
  }
  return match;
}

// The reference adds by columns for Hartigan-Wong, and by rows otherwise.
std::vector<double> compute_reference_squares(MatrixView x, const KmeansFit& fit,
                                              bool by_columns) {
  const MatrixView centres = fit.centres.get_view();
  std::vector<double> totals(centres.row_count);
  const auto add_square = [&](std::size_t row, std::size_t col) {
    const double difference = x(row, col) - centres(fit.labels[row], col);
    double& total = totals[fit.labels[row]];
    total = host_mul_add(by_columns ? HostLanguage::kFortran : HostLanguage::kC,
                         difference, difference, total);
  };
  if (by_columns) {
    for (std::size_t col = 0; col < x.col_count; ++col) {
      for (std::size_t row = 0; row < x.row_count; ++row) add_square(row, col);
    }
  } else {
    for (std::size_t row = 0; row < x.row_count; ++row) {
      for (std::size_t col = 0; col < x.col_count; ++col) add_square(row, col);
    }
  }
  return totals;
}

// R's sum().
double sum_in_extended_precision(const std::vector<double>& values) {
  return static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L));
}

}  // namespace

Labels match_clusters(const Labels& a, const Labels& b, std::size_t cluster_count) {
  Labels match(cluster_count, -1);
  for (std::size_t row = 0; row < a.size(); ++row) {
    Label& matched = match[a[row]];
    if (matched < 0) matched = b[row];
    if (matched != b[row]) return {};
  }
  return match;
}

// The extra mantissa bits of a long double must hold every partial sum exactly. Two bits
// are reserved for the rounding of the terms.
bool is_sum_exact(const std::vector<double>& within_squares, double objective) {
  constexpr int kSpareBits =
      std::numeric_limits<long double>::digits - std::numeric_limits<double>::digits;
  const double min_exact_term = std::ldexp(objective, 2 - kSpareBits);
  return std::all_of(
      within_squares.begin(), within_squares.end(),
      [min_exact_term](double value) { return value == 0 || value >= min_exact_term; });
}

void BestStartSelector::submit_fit(KmeansFit fit, std::size_t start) {
  StartEntry entry = {std::move(fit), start, {}};
  const std::lock_guard<std::mutex> lock(mutex_);
  if (best_.fit.labels.empty() || improves_on_best(entry)) best_ = std::move(entry);
}

bool BestStartSelector::improves_on_best(StartEntry& candidate) {
  const double difference = candidate.fit.objective - best_.fit.objective;
  const double terms = static_cast<double>(x_.row_count * x_.col_count + 4);
  const double tolerance = 2 * terms * kEpsilon;
  if (std::fabs(difference) > tolerance * best_.fit.objective) return difference < 0;

  const bool is_earlier = candidate.start < best_.start;
  const Labels match = find_relabelling(candidate.fit, best_.fit);
  if (!match.empty() && is_sum_exact(best_.fit.within_squares, best_.fit.objective))
    return is_earlier;

  if (best_.reference_squares.empty()) {
    best_.reference_squares = compute_reference_squares(x_, best_.fit, by_columns_);
  }
  if (match.empty()) {
    candidate.reference_squares =
        compute_reference_squares(x_, candidate.fit, by_columns_);
  }
  for (const Label cluster : match) {
    candidate.reference_squares.push_back(best_.reference_squares[cluster]);
  }
  const double candidate_objective =
      sum_in_extended_precision(candidate.reference_squares);
  const double best_objective = sum_in_extended_precision(best_.reference_squares);
  return candidate_objective < best_objective ||
         (candidate_objective == best_objective && is_earlier);
}

}  // namespace steady::kmeans
