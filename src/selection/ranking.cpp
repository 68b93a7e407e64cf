#include "selection/ranking.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "selection/contrast.h"
#include "selection/separation.h"
#include "support/parallel.h"
#include "validity/contingency.h"

namespace steady::selection {

namespace {

// The score by which a merger of the valley search's groups must beat them, unless they
// are decisively separated or the families agree on them.
constexpr double kValleyMargin = 0.2;
// The fraction of rows that a candidate must keep with their separated group. Cutting
// across two groups keeps half. The views of wide data place the borders differently, so
// less is required there.
constexpr double kMinKeptFraction = 0.85;
constexpr double kMinKeptFractionOfViews = 0.6;
// Two partitions with this agreement have the same clusters, and differ at the borders.
// For two equal clusters it allows a ninth of the rows to differ.
constexpr double kMinVariantAgreement = 0.6;

// Whether `candidate` keeps or merges the separated groups, and does not cut across them.
bool respects_groups(const Candidate& candidate, const Candidate& groups,
                     double min_fraction) {
  if (candidate.get_cluster_count() > groups.get_cluster_count()) return false;
  const Contingency table =
      cross_tabulate(groups.labels.data(), candidate.labels.data(), groups.labels.size());
  Indices majorities(groups.get_cluster_count());
  for (const Contingency::Cell& cell : table.cells) {
    majorities[cell.row] = std::max(majorities[cell.row], cell.count);
  }
  const std::size_t kept_count =
      std::accumulate(majorities.begin(), majorities.end(), std::size_t{0});
  return static_cast<double>(kept_count) >=
         min_fraction * static_cast<double>(table.total);
}

// Of equal partitions, the first family of the enumeration ranks first.
void sort_candidates(std::vector<Candidate>& candidates, double valley_separation,
                     std::size_t min_size) {
  const auto valleys = find_family(candidates, Family::kValley);
  const bool has_valleys = valleys != candidates.end();
  const bool is_count_fixed = has_valleys && (valleys->agreement >= kConsensus ||
                                              valley_separation >= kDecisiveScore);
  const bool has_views = std::any_of(candidates.begin(), candidates.end(),
                                     [](const Candidate& each) { return each.view > 0; });
  const double min_fraction = has_views ? kMinKeptFractionOfViews : kMinKeptFraction;
  std::vector<std::tuple<bool, bool, double, std::size_t, Family, std::size_t>> keys;
  for (const Candidate& candidate : candidates) {
    const bool has_valley_count =
        has_valleys && candidate.get_cluster_count() == valleys->get_cluster_count();
    const bool contradicts_valleys =
        has_valleys && (!respects_groups(candidate, *valleys, min_fraction) ||
                        (is_count_fixed && !has_valley_count));
    const bool has_tiny_cluster =
        candidate.family != Family::kValley && candidate.get_min_size() < min_size;
    keys.emplace_back(has_tiny_cluster, contradicts_valleys,
                      -(candidate.get_score() + (has_valley_count ? kValleyMargin : 0)),
                      candidate.view, candidate.family, keys.size());
  }
  std::sort(keys.begin(), keys.end());
  std::vector<Candidate> ranked;
  ranked.reserve(keys.size());
  for (const auto& key : keys) ranked.push_back(std::move(candidates[std::get<5>(key)]));
  candidates = std::move(ranked);
}

// For each cluster count, the indices of its best candidate and of that one's variants.
std::vector<Indices> list_variants(const std::vector<Candidate>& candidates,
                                   std::size_t min_size) {
  std::map<std::size_t, Indices> variants_by_count;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const Candidate& candidate = candidates[index];
    Indices& variants = variants_by_count[candidate.get_cluster_count()];
    const auto has_same_labels = [&](std::size_t other) {
      return candidates[other].labels == candidate.labels;
    };
    if (variants.empty() ||
        (candidate.get_min_size() >= min_size &&
         std::none_of(variants.begin(), variants.end(), has_same_labels) &&
         compute_agreement(candidate.labels, candidates[variants.front()].labels) >=
             kMinVariantAgreement)) {
      variants.push_back(index);
    }
  }
  std::vector<Indices> lists;
  for (auto& [count, variants] : variants_by_count) {
    if (variants.size() > 1) lists.push_back(std::move(variants));
  }
  return lists;
}

// The score favours round clusters, so it places the border between correlated ones
// badly. The gap does not depend on the correlations, and its log is added for variants.
void promote_widest_gaps(MatrixView x, std::size_t min_size,
                         std::vector<Candidate>& candidates) {
  const Matrix points = transpose_matrix(x);
  const std::vector<Indices> lists = list_variants(candidates, min_size);
  Indices compared;
  for (const Indices& list : lists)
    compared.insert(compared.end(), list.begin(), list.end());
  parallel_for(compared.size(), [&](std::size_t task, std::size_t) {
    Candidate& candidate = candidates[compared[task]];
    candidate.gap = compute_mean_gap(points.get_view(), candidate.labels);
  });
  const auto compute_total = [&](std::size_t index) {
    return candidates[index].get_score() + std::log(candidates[index].gap);
  };
  for (const Indices& list : lists) {
    const std::size_t best =
        *std::max_element(list.begin(), list.end(), [&](std::size_t a, std::size_t b) {
          return compute_total(a) < compute_total(b);
        });
    if (best != list.front()) std::swap(candidates[best], candidates[list.front()]);
  }
}

}  // namespace

std::vector<Candidate>::iterator find_family(std::vector<Candidate>& candidates,
                                             Family family) {
  return std::find_if(candidates.begin(), candidates.end(),
                      [family](const Candidate& each) { return each.family == family; });
}

void rank_candidates(MatrixView x, double valley_separation, std::size_t min_size,
                     std::vector<Candidate>& candidates) {
  sort_candidates(candidates, valley_separation, min_size);
  promote_widest_gaps(x, min_size, candidates);
}

std::vector<Candidate>::iterator find_refinement(std::vector<Candidate>& candidates) {
  const Candidate& best = candidates.front();
  return std::find_if(candidates.begin(), candidates.end(), [&](const Candidate& each) {
    return each.get_cluster_count() == best.get_cluster_count() + 1 &&
           respects_groups(best, each, kMinKeptFraction);
  });
}

}  // namespace steady::selection
