#include "medoids/medoid_search.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
#include <utility>

#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

using StripValues = std::array<double, kBlockSide>;

void for_each_strip(const DistanceTable& table,
                    const std::function<void(std::size_t)>& task) {
  constexpr std::size_t kValuesPerTask = std::size_t{1} << 17;
  parallel_ranges(table.get_strip_count(),
                  divide_up(kValuesPerTask, table.size() * kBlockSide),
                  [&](Range strips, std::size_t) {
                    for (std::size_t s = strips.begin; s < strips.end; ++s) task(s);
                  });
}

// The cost of a point before the first medoid. Its rounding breaks ties for the first
// medoid, so it equals the reference's, unless the added 1 would dominate the distances.
double compute_initial_cost(const DistanceTable& table) {
  return table.get_max_distance() * 1.1 + (table.get_max_distance() < 1e-8 ? 0 : 1);
}

}  // namespace

Indices build_medoids(const DistanceTable& table, std::size_t k) {
  const std::size_t n = table.size();
  std::vector<simd::CappedRow> rows(n);
  for (std::size_t j = 0; j < n; ++j) {
    rows[j] = {j, compute_initial_cost(table), compute_initial_cost(table)};
  }
  std::vector<double> changes(table.get_strip_count() * kBlockSide);
  Progress progress("Medoids", k);
  Indices medoids;
  while (medoids.size() < k) {
    for_each_strip(table, [&](std::size_t strip) {
      simd::compute_capped_sums(table.get_strip(strip), rows.data(), n,
                                &changes[strip * kBlockSide]);
    });
    for (const std::size_t medoid : medoids) changes[medoid] = kInfinity;
    // Ties go to the highest index.
    std::size_t best = 0;
    for (std::size_t j = 1; j < n; ++j) best = changes[j] <= changes[best] ? j : best;
    medoids.push_back(best);
    for (simd::CappedRow& row : rows) {
      row.cap = row.base = std::min(row.base, table(best, row.row));
    }
    progress.advance();
  }
  return medoids;
}

MedoidSearch::MedoidSearch(const DistanceTable& table, Indices start)
    : table_(table),
      medoids_(std::move(start)),
      is_medoid_(table.size()),
      slot_(table.size()),
      nearest_(table.size()),
      second_(table.size()),
      kept_rows_(table.size()),
      removed_rows_(table.size()) {
  std::sort(medoids_.begin(), medoids_.end());
  for (const std::size_t medoid : medoids_) is_medoid_[medoid] = true;
  for (std::size_t point = 0; point < table.size(); ++point) assign_point(point);
  group_by_medoid();
}

void MedoidSearch::assign_point(std::size_t point) {
  nearest_[point] = second_[point] = kInfinity;
  for (std::size_t slot = 0; slot < medoids_.size(); ++slot) {
    update_nearest(point, slot, table_(medoids_[slot], point));
  }
}

void MedoidSearch::update_nearest(std::size_t point, std::size_t slot, double distance) {
  second_[point] = std::min(second_[point], std::max(nearest_[point], distance));
  slot_[point] = distance < nearest_[point] ? slot : slot_[point];
  nearest_[point] = std::min(nearest_[point], distance);
}

void MedoidSearch::group_by_medoid() {
  group_start_.assign(medoids_.size() + 1, 0);
  for (const std::size_t slot : slot_) ++group_start_[slot];
  std::partial_sum(group_start_.begin(), group_start_.end(), group_start_.begin());
  for (std::size_t point = table_.size(); point-- > 0;) {
    const std::size_t index = --group_start_[slot_[point]];
    kept_rows_[index] = {point, nearest_[point], nearest_[point]};
    removed_rows_[index] = {point, second_[point], nearest_[point]};
  }
  cost_ = std::accumulate(nearest_.begin(), nearest_.end(), 0.0);
}

void MedoidSearch::apply_swap(Swap swap) {
  const std::size_t removed = std::exchange(medoids_[swap.slot], swap.candidate);
  is_medoid_[removed] = false;
  is_medoid_[swap.candidate] = true;
  for (std::size_t point = 0; point < table_.size(); ++point) {
    if (table_(removed, point) <= second_[point]) {
      assign_point(point);
    } else {
      update_nearest(point, swap.slot, table_(swap.candidate, point));
    }
  }
  group_by_medoid();
}

// The terms of a swap that does not raise the cost add up to at most twice the cost in
// size. This covers their sum in any order, twice over.
double MedoidSearch::get_rounding_bound() const {
  return 8 * static_cast<double>(table_.size() + medoids_.size()) * kEpsilon *
         std::abs(cost_);
}

bool MedoidSearch::is_better(Swap a, Swap b) const {
  return std::tie(a.change, a.candidate, medoids_[a.slot]) <
         std::tie(b.change, b.candidate, medoids_[b.slot]);
}

std::vector<double> MedoidSearch::estimate_changes(std::size_t strip) const {
  std::vector<double> changes(medoids_.size() * kBlockSide);
  StripValues shared{};
  StripValues gains;
  for (std::size_t slot = 0; slot < medoids_.size(); ++slot) {
    const std::size_t first = group_start_[slot];
    const std::size_t count = group_start_[slot + 1] - first;
    double* const own = &changes[slot * kBlockSide];
    simd::compute_capped_sums(table_.get_strip(strip), kept_rows_.data() + first, count,
                              gains.data());
    simd::compute_capped_sums(table_.get_strip(strip), removed_rows_.data() + first,
                              count, own);
    for (std::size_t c = 0; c < kBlockSide; ++c) {
      own[c] -= gains[c];
      shared[c] += gains[c];
    }
  }
  for (std::size_t slot = 0; slot < medoids_.size(); ++slot) {
    double* const own = &changes[slot * kBlockSide];
    for (std::size_t c = 0; c < kBlockSide; ++c) own[c] += shared[c];
  }
  return changes;
}

MedoidSearch::Swap MedoidSearch::find_best_swap(
    std::size_t candidate, const std::vector<double>& changes) const {
  Swap best{kInfinity, candidate, 0};
  if (is_medoid_[candidate]) return best;
  for (std::size_t slot = 0; slot < medoids_.size(); ++slot) {
    const double change = changes[slot * kBlockSide + candidate % kBlockSide];
    if (change < best.change) best = {change, candidate, slot};
  }
  return best;
}

// Recomputes the swaps estimated below `limit` in the reference's summation order.
MedoidSearch::Swap MedoidSearch::confirm_best_swap(std::size_t strip,
                                                   double limit) const {
  const std::vector<double> estimates = estimate_changes(strip);
  const Range points = table_.get_strip_points(strip);
  std::vector<simd::CappedRow> rows(table_.size());
  Swap best{kInfinity, 0, 0};
  for (std::size_t slot = 0; slot < medoids_.size(); ++slot) {
    Indices candidates;
    for (std::size_t point = points.begin; point < points.end; ++point) {
      const double change = estimates[slot * kBlockSide + point % kBlockSide];
      if (!is_medoid_[point] && change <= limit) candidates.push_back(point);
    }
    if (candidates.empty()) continue;
    check_interrupt();
    for (std::size_t j = 0; j < rows.size(); ++j) {
      rows[j] = {j, slot_[j] == slot ? second_[j] : nearest_[j], nearest_[j]};
    }
    StripValues changes;
    simd::compute_capped_sums(table_.get_strip(strip), rows.data(), rows.size(),
                              changes.data());
    for (const std::size_t point : candidates) {
      const Swap swap{changes[point % kBlockSide], point, slot};
      if (is_better(swap, best)) best = swap;
    }
  }
  return best;
}

void MedoidSearch::run_best_swaps() {
  std::vector<double> strip_minima(table_.get_strip_count());
  while (cost_ > 0) {
    for_each_strip(table_, [&](std::size_t strip) {
      const std::vector<double> changes = estimate_changes(strip);
      const Range points = table_.get_strip_points(strip);
      strip_minima[strip] = kInfinity;
      for (std::size_t point = points.begin; point < points.end; ++point) {
        strip_minima[strip] =
            std::min(strip_minima[strip], find_best_swap(point, changes).change);
      }
    });
    const double limit =
        std::min(0.0, *std::min_element(strip_minima.begin(), strip_minima.end())) +
        get_rounding_bound();
    // A swap is applied only if it gains more than a few ulps of the cost.
    Swap best{-16 * kEpsilon * cost_, 0, 0};
    bool improves = false;
    for (std::size_t strip = 0; strip < table_.get_strip_count(); ++strip) {
      if (strip_minima[strip] > limit) continue;
      const Swap swap = confirm_best_swap(strip, limit);
      if (swap.change >= best.change) continue;
      best = swap;
      improves = true;
    }
    if (!improves) return;
    // The reference keeps a running total, whose rounding decides the best start.
    const double running_cost = cost_ + best.change;
    apply_swap(best);
    cost_ = running_cost;
  }
}

void MedoidSearch::run_eager_swaps() {
  std::vector<double> changes;
  std::size_t candidate = 0;
  for (std::size_t rejected_count = 0; rejected_count < table_.size() && cost_ > 0;
       ++rejected_count) {
    if (changes.empty() || candidate % kBlockSide == 0) {
      check_interrupt();
      changes = estimate_changes(candidate / kBlockSide);
    }
    const Swap swap = find_best_swap(candidate, changes);
    if (swap.change < -get_rounding_bound()) {
      apply_swap(swap);
      changes.clear();
      rejected_count = 0;
    }
    candidate = (candidate + 1) % table_.size();
  }
}

}  // namespace steady
