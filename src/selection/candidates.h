// The candidate partitions, and the criteria by which they are ranked.
#pragma once

#include <cstddef>
#include <vector>

#include "selection/family.h"
#include "selection/family_fitter.h"
#include "support/constants.h"

namespace steady::selection {

struct Candidate {
  // `row_labels` is not empty.
  Candidate(Family method_family, std::size_t view_index, RowLabels row_labels);

  std::size_t get_cluster_count() const { return sizes.size(); }
  std::size_t get_min_size() const;
  // The criteria share the scale from 0 to 1, and are not weighted.
  double get_score() const { return agreement + silhouette + modularity; }

  Family family;
  std::size_t view;  // the index of the matrix to which it was fitted
  RowLabels labels;  // in order of first appearance
  Indices sizes;

  // The adjusted Rand index with the most similar partition of each other family,
  // averaged over the families and views.
  double agreement = 0;
  // The remaining criteria are averaged over the views.
  double silhouette = 0;
  double modularity = 0;
  // compute_mean_gap(), if it was compared with a variant of the same partition.
  double gap = kUndefined;
};

// The adjusted Rand index.
double compute_agreement(const RowLabels& first, const RowLabels& second);

// Sets the criteria of each candidate. `fitters` has an element for each view.
void score_candidates(std::vector<FamilyFitter>& fitters,
                      std::vector<Candidate>& candidates);

}  // namespace steady::selection
