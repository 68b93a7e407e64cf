#include "selection/candidates.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "distance/computed.h"
#include "support/parallel.h"
#include "validity/agreement.h"
#include "validity/silhouette.h"

namespace steady::selection {

namespace {

// The families that test their own clusters give one partition each, which may be
// trivial.
bool has_k_range(Family family) {
  return family != Family::kValley && family != Family::kModes;
}

// At resolution 1, modularity prefers to cut large groups into parts.
constexpr double kResolution = 0.25;

// Equal partitions get equal agreement, so that the order of the families decides.
void share_agreement(std::vector<Candidate>& candidates) {
  std::map<RowLabels, double> best_by_labels;
  for (const Candidate& each : candidates) {
    best_by_labels[each.labels] = std::max(best_by_labels[each.labels], each.agreement);
  }
  for (Candidate& each : candidates) each.agreement = best_by_labels[each.labels];
}

void score_agreement(std::vector<Candidate>& candidates) {
  const std::size_t count = candidates.size();
  Matrix agreements(count, count);
  parallel_for(count, [&](std::size_t i, std::size_t) {
    for (std::size_t j = 0; j < i; ++j) {
      agreements(i, j) = agreements(j, i) =
          compute_agreement(candidates[i].labels, candidates[j].labels);
    }
  });
  for (std::size_t i = 0; i < count; ++i) {
    const auto own_source = std::make_pair(candidates[i].family, candidates[i].view);
    std::map<std::pair<Family, std::size_t>, double> best_by_source;
    for (std::size_t j = 0; j < count; ++j) {
      const auto source = std::make_pair(candidates[j].family, candidates[j].view);
      if (source == own_source || !has_k_range(source.first)) continue;
      best_by_source[source] = std::max(best_by_source[source], agreements(i, j));
    }
    for (const auto& [source, best] : best_by_source) {
      candidates[i].agreement += best / static_cast<double>(best_by_source.size());
    }
  }
}

}  // namespace

double compute_agreement(const RowLabels& first, const RowLabels& second) {
  return compute_adjusted_rand(cross_tabulate(first.data(), second.data(), first.size()));
}

Candidate::Candidate(Family method_family, std::size_t view_index, RowLabels row_labels)
    : family(method_family),
      view(view_index),
      labels(std::move(row_labels)),
      sizes(canonicalise_labels(labels)) {}

std::size_t Candidate::get_min_size() const {
  return *std::min_element(sizes.begin(), sizes.end());
}

void score_candidates(std::vector<FamilyFitter>& fitters,
                      std::vector<Candidate>& candidates) {
  score_agreement(candidates);
  share_agreement(candidates);
  std::vector<Labeling> labelings;
  labelings.reserve(candidates.size());
  for (const Candidate& candidate : candidates) labelings.push_back(candidate.labels);
  const double weight = 1 / static_cast<double>(fitters.size());
  for (FamilyFitter& fitter : fitters) {
    const std::vector<double> silhouettes =
        compute_mean_silhouettes(ComputedDistances(fitter.get_values(), {}), labelings);
    const graph::Graph& graph = fitter.get_graph();
    const Indices& first_rows = fitter.get_neighbours().nodes.first_rows;
    parallel_for(candidates.size(), [&](std::size_t index, std::size_t) {
      Candidate& candidate = candidates[index];
      graph::NodeLabels labels(first_rows.size());
      for (std::size_t node = 0; node < labels.size(); ++node) {
        labels[node] =
            static_cast<graph::NodeIndex>(candidate.labels[first_rows[node]] - 1);
      }
      candidate.modularity +=
          weight * graph::compute_modularity(graph, labels, kResolution);
      if (!std::isnan(silhouettes[index]))
        candidate.silhouette += weight * silhouettes[index];
    });
  }
}

}  // namespace steady::selection
