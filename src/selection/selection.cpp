#include "selection/selection.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "selection/ranking.h"
#include "selection/rare_groups.h"
#include "selection/separation.h"
#include "support/job.h"

namespace steady::selection {

namespace {

constexpr std::size_t kDefaultMaxK = 12;
// The default range leaves this many rows to a cluster.
constexpr std::size_t kMinMeanSize = 5;
// Above this dimension, a few thousand rows give no usable density estimate.
constexpr std::size_t kMaxModesDimension = 3;
// With fewer rows the neighbour lists are short, and chance disconnects the graph.
constexpr std::size_t kMinModesRowCount = 100;
constexpr std::array<Family, 5> kFamiliesWithK = {
    Family::kKmeans, Family::kWard, Family::kEqualMixture, Family::kVaryingMixture,
    Family::kSpectral};

// Doubles the expected count for as long as the search nearly reaches it.
ValleySearch search_valleys_adaptively(MatrixView x, SeededRandom random) {
  constexpr std::size_t kMaxExpectedK = 80;
  std::size_t expected_k = 10;
  ValleySearch search = search_valleys(x, expected_k, random);
  while (10 * search.best.group_count >= 9 * expected_k && expected_k < kMaxExpectedK) {
    expected_k *= 2;
    ValleySearch finer = search_valleys(x, expected_k, random);
    if (finer.best.group_count > search.best.group_count) search = std::move(finer);
  }
  return search;
}

void add_candidates(Family family, std::size_t view, std::vector<RowLabels> partitions,
                    std::vector<Candidate>& candidates) {
  for (RowLabels& labels : partitions) {
    if (labels.empty()) continue;
    Candidate candidate(family, view, std::move(labels));
    if (candidate.get_cluster_count() > 1) candidates.push_back(std::move(candidate));
  }
}

Indices list_k_values(const FamilyFitter& fitter, const Indices& requested,
                      const std::vector<Candidate>& candidates) {
  std::set<std::size_t> counts(requested.begin(), requested.end());
  const std::size_t max_k = std::clamp<std::size_t>(
      fitter.get_values().row_count / kMinMeanSize, 2, kDefaultMaxK);
  for (std::size_t k = 2; k <= max_k; ++k) counts.insert(k);
  for (const Candidate& candidate : candidates)
    counts.insert(candidate.get_cluster_count());
  return {counts.lower_bound(2), counts.upper_bound(fitter.get_distinct_count())};
}

std::vector<Candidate> fit_candidates(const std::vector<MatrixView>& views,
                                      const SelectionOptions& options,
                                      const ValleyPartition& valleys,
                                      const SeededRandom& random) {
  std::vector<FamilyFitter> fitters;
  fitters.reserve(views.size());
  for (const MatrixView view : views) fitters.emplace_back(view, random);
  std::vector<Candidate> candidates;
  add_candidates(Family::kValley, 0, {valleys.labels}, candidates);
  const std::size_t dimension = views[0].col_count;
  if (!options.is_discrete && dimension > 1 && dimension <= kMaxModesDimension &&
      views[0].row_count >= kMinModesRowCount) {
    add_candidates(Family::kModes, 0, fitters[0].fit_family(Family::kModes, {2}),
                   candidates);
  }
  const Indices k_values = list_k_values(fitters[0], options.k_values, candidates);
  Progress progress("Fitting the candidate methods",
                    views.size() * kFamiliesWithK.size());
  for (std::size_t view = 0; view < views.size(); ++view) {
    for (const Family family : kFamiliesWithK) {
      add_candidates(family, view, fitters[view].fit_family(family, k_values),
                     candidates);
      progress.advance();
    }
    add_candidates(Family::kLeiden, view, fitters[view].sweep_resolutions(), candidates);
  }
  score_candidates(fitters, candidates);
  return candidates;
}

// The valley search starts from k-means, which can miss a few long groups. If it found
// none, a candidate with decisively separated clusters replaces its result.
void adopt_separated_candidate(MatrixView x, Selection& selection) {
  constexpr std::size_t kMaxAdoptedK = 3;
  std::vector<Candidate>& candidates = selection.candidates;
  ValleyPartition& valleys = selection.valleys.best;
  if (valleys.group_count > 1) return;
  Indices indices;
  std::vector<RowLabels> labelings;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const std::size_t k = candidates[index].get_cluster_count();
    if (k > kMaxAdoptedK) continue;
    indices.push_back(index);
    labelings.push_back(candidates[index].labels);
  }
  const std::vector<double> scores = compute_min_separations(x, labelings);
  const auto best = std::max_element(scores.begin(), scores.end());
  if (best == scores.end() || *best < kDecisiveScore) return;
  Candidate adopted = candidates[indices[best - scores.begin()]];
  valleys = {adopted.labels, adopted.get_cluster_count(), *best};
  adopted.family = Family::kValley;
  adopted.view = 0;
  candidates.push_back(std::move(adopted));
}

// The criteria favour convex clusters. Where the families disagree on those, or those are
// no groups, the density modes have found groups of another shape.
void select_and_grade(MatrixView x, bool is_discrete, const SeededRandom& random,
                      Selection& selection) {
  std::vector<Candidate>& candidates = selection.candidates;
  adopt_separated_candidate(x, selection);
  rank_candidates(x, selection.valleys.best.separation, selection.min_group_size,
                  candidates);
  const auto modes = find_family(candidates, Family::kModes);
  // Arcs of a ring can pass the valley test, but not by this much.
  const ValleyPartition& valleys = selection.valleys.best;
  const bool has_modes =
      modes != candidates.end() && (valleys.group_count <= modes->get_cluster_count() ||
                                    valleys.separation < 2 * kDecisiveScore);
  if (!has_modes || candidates.front().agreement >= kConsensus) {
    selection.evidence =
        grade_evidence(x, candidates, selection.valleys.best, is_discrete, random);
  }
  if (has_modes && selection.evidence.get_grade() == Grade::kNone) {
    std::rotate(candidates.begin(), modes, modes + 1);
    selection.evidence = {Basis::kModes};
  }
}

// A separated group can consist of overlapping ones, which the valley search merges.
void split_overlapping_groups(MatrixView x, const SeededRandom& random,
                              Selection& selection) {
  std::vector<Candidate>& candidates = selection.candidates;
  while (true) {
    const auto finer = find_refinement(candidates);
    if (finer == candidates.end() || finer->get_min_size() < selection.min_group_size ||
        !has_bimodal_split(x, candidates.front(), *finer, random)) {
      return;
    }
    std::rotate(candidates.begin(), finer, finer + 1);
    selection.evidence = {Basis::kSomeValleys,
                          compute_min_separations(x, {candidates.front().labels})[0]};
  }
}

// Without groups among the other rows, the best partition has only the rare groups.
void add_rare_groups(const RareGroups& rare, std::size_t searched_count,
                     Selection& selection) {
  std::vector<Candidate>& candidates = selection.candidates;
  const bool has_other_groups = selection.evidence.get_grade() != Grade::kNone;
  candidates.insert(has_other_groups ? candidates.end() : candidates.begin(),
                    Candidate(Family::kValley, 0, RowLabels(searched_count, 1)));
  for (Candidate& candidate : candidates) {
    candidate.labels = rare.append_labels(std::move(candidate.labels));
    candidate.sizes = canonicalise_labels(candidate.labels);
  }
  if (!has_other_groups) selection.evidence.basis = Basis::kRare;
}

}  // namespace

Selection select_partition(const std::vector<MatrixView>& views,
                           const SelectionOptions& options, const SeededRandom& random) {
  const std::size_t row_count = views[0].row_count;
  const std::size_t max_rare_count =
      options.k_values.empty() ? row_count : options.k_values.back() - 1;
  const RareGroups rare =
      find_rare_groups(views[0], row_count > options.max_row_count ? max_rare_count : 0);
  Indices rows = rare.other_rows;
  rows.resize(std::min(rows.size(), options.max_row_count));
  std::vector<Matrix> samples;
  std::vector<MatrixView> sample_views;
  samples.reserve(views.size());
  sample_views.reserve(views.size());
  for (const MatrixView view : views) {
    sample_views.push_back(samples.emplace_back(select_rows(view, rows)).get_view());
  }
  const MatrixView x = sample_views[0];

  Selection selection;
  selection.rows = rare.list_rows(rows.size());
  selection.rare_group_count = rare.members.size();
  selection.min_group_size = get_min_group_size(x.row_count);
  selection.evidence.basis = Basis::kTooFewRows;
  if (FamilyFitter(x, random).get_distinct_count() > 2) {
    SelectionOptions main_options = options;
    for (std::size_t& k : main_options.k_values) k -= std::min(k, rare.members.size());
    selection.valleys = search_valleys_adaptively(x, random);
    selection.candidates =
        fit_candidates(sample_views, main_options, selection.valleys.best, random);
    select_and_grade(x, options.is_discrete, random, selection);
    // In wide data even a single class has significant substructure, such as batches.
    if (selection.evidence.basis == Basis::kValleys && !options.is_discrete &&
        views.size() == 1) {
      split_overlapping_groups(x, random, selection);
    }
  }
  if (!rare.members.empty()) add_rare_groups(rare, rows.size(), selection);
  return selection;
}

}  // namespace steady::selection
