#include "resample/overlap.h"

#include <stdexcept>

#include "support/constants.h"
#include "validity/agreement.h"

namespace steady::resample {

namespace {

std::vector<int> select_labels(const Clustering& clustering, const Indices& indices) {
  std::vector<int> labels(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i)
    labels[i] = clustering.labels[indices[i]];
  return labels;
}

}  // namespace

AgreementIndex parse_agreement_index(const std::string& name) {
  if (name == "ari") return compute_adjusted_rand;
  if (name == "fowlkes_mallows") return compute_fowlkes_mallows;
  if (name == "jaccard") return compute_pair_jaccard;
  throw std::invalid_argument("Unknown index: " + name);
}

std::vector<double> compute_overlap_agreement(const ClusteredSample& first,
                                              const ClusteredSample& second,
                                              AgreementIndex index) {
  const Indices& first_rows = first.sample.get_rows();
  const Indices& second_rows = second.sample.get_rows();
  Indices in_first;
  Indices in_second;
  for (std::size_t i = 0, j = 0; i < first_rows.size(); ++i) {
    while (j < second_rows.size() && second_rows[j] < first_rows[i]) ++j;
    if (j == second_rows.size() || second_rows[j] != first_rows[i]) continue;
    in_first.push_back(i);
    in_second.push_back(j);
  }

  std::vector<double> scores(first.clusterings.size(), kUndefined);
  for (std::size_t k = 0; k < scores.size(); ++k) {
    if (first.clusterings[k].has_failed() || second.clusterings[k].has_failed()) continue;
    const Contingency table = cross_tabulate(
        select_labels(first.clusterings[k], in_first).data(),
        select_labels(second.clusterings[k], in_second).data(), in_first.size());
    if (table.total > 1) scores[k] = index(table);
  }
  return scores;
}

}  // namespace steady::resample
