#include "resample/consensus.h"

#include <algorithm>
#include <string>
#include <vector>

#include "bindings/hclust.h"
#include "bindings/resample.h"
#include "distance/square_matrix.h"
#include "hclust/build_tree.h"
#include "resample/consensus_histogram.h"
#include "resample/consensus_labels.h"
#include "support/parallel.h"

namespace {

using steady::resample::Assignments;
using steady::resample::Consensus;
using steady::resample::ConsensusHistogram;

// An integer array of rows by k by resamples.
Assignments as_assignments(SEXP array) {
  const SEXP dim = Rf_getAttrib(array, R_DimSymbol);
  if (TYPEOF(array) != INTSXP || Rf_length(dim) != 3) Rcpp::stop("Expected assignments.");
  const auto extent = [dim](int i) { return static_cast<std::size_t>(INTEGER(dim)[i]); };
  return {INTEGER_RO(array), extent(0), extent(1), extent(2)};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
int cpp_get_consensus_exact_limit() { return steady::resample::kConsensusExactLimit; }

// The scores are the assignments.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_run_consensus_batch(const Rcpp::List& job, int reps, bool draws_only) {
  const steady::r::ResampleBatch batch(job, reps, draws_only);
  const std::size_t n = batch.get_row_count();
  const std::size_t k_count = batch.get_k_count();
  Rcpp::IntegerVector assignments(
      Rcpp::no_init(static_cast<R_xlen_t>(n * k_count * batch.get_replicate_count())));
  assignments.attr("dim") = Rcpp::Dimension(n, k_count, batch.get_replicate_count());
  int* const all_labels = assignments.begin();
  const int absent = NA_INTEGER;
  const auto record = [&](std::size_t rep,
                          std::vector<steady::resample::ClusteredSample>& drawn) {
    const auto& [sample, clusterings] = drawn.front();
    for (std::size_t k = 0; k < k_count; ++k) {
      int* const labels = all_labels + (rep * k_count + k) * n;
      std::fill_n(labels, n, absent);
      for (std::size_t i = 0; i < clusterings[k].labels.size(); ++i) {
        labels[sample.get_rows()[i]] = clusterings[k].labels[i];
      }
    }
  };
  const Rcpp::List diagnostics = batch.run("Resamples", record);
  return Rcpp::List::create(Rcpp::Named("scores") = assignments,
                            Rcpp::Named("incidents") = diagnostics);
}

// A column for each k: the pairs in each bin, and then the ambiguous pairs.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_count_consensus_bins(SEXP assignments, double lower,
                                             double upper) {
  std::vector<ConsensusHistogram> histograms;
  const Assignments view = as_assignments(assignments);
  steady::r::run_job(
      [&] { histograms = compute_consensus_histograms(view, lower, upper); });
  Rcpp::NumericMatrix counts(ConsensusHistogram::kBins + 1,
                             static_cast<int>(histograms.size()));
  double* count = counts.begin();
  for (const ConsensusHistogram& histogram : histograms) {
    for (const std::uint64_t pairs : histogram.bins)
      *count++ = static_cast<double>(pairs);
    *count++ = static_cast<double>(histogram.ambiguous);
  }
  return counts;
}

// The final labels at those 1-based indices of `ks`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_consensus_labels(SEXP assignments,
                                        const Rcpp::IntegerVector& r_indices,
                                        const std::vector<int>& ks,
                                        const std::string& linkage) {
  const Assignments view = as_assignments(assignments);
  const steady::Indices k_indices = steady::r::from_r_indices(r_indices);
  std::vector<std::vector<int>> labels(k_indices.size());
  steady::r::run_job([&] {
    steady::parallel_for(labels.size(), [&](std::size_t i, std::size_t) {
      labels[i] = compute_consensus_labels(view, k_indices[i], ks[k_indices[i]],
                                           steady::parse_linkage(linkage));
    });
  });
  return Rcpp::wrap(labels);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_build_consensus_tree(SEXP assignments, int r_index,
                                    const std::string& linkage) {
  const Assignments view = as_assignments(assignments);
  steady::Dendrogram tree;
  steady::r::run_job([&] {
    tree = build_tree(Consensus(view, r_index - 1, Consensus::Form::kDistance),
                      {steady::parse_linkage(linkage), false});
  });
  return steady::r::to_r_tree(tree);
}

// The dimnames are set here because setting them in R could copy the result.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_compute_consensus_matrix(SEXP assignments, int r_index,
                                                 const Rcpp::LogicalVector& ever_drawn,
                                                 SEXP dimnames) {
  const Assignments view = as_assignments(assignments);
  const int n = static_cast<int>(view.point_count);
  Rcpp::NumericMatrix matrix =
      steady::r::allocate_r_matrix(view.point_count, view.point_count);
  double* const values = matrix.begin();
  steady::r::run_job([&] {
    write_square_matrix(Consensus(view, r_index - 1, Consensus::Form::kShare), 1, values);
  });
  steady::r::replace_nan_with_na(values, view.point_count * view.point_count);
  for (int i = 0; i < n; ++i) {
    if (ever_drawn[i] == 0) matrix(i, i) = NA_REAL;
  }
  matrix.attr("dimnames") = dimnames;
  return matrix;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_item_consensus(SEXP assignments, int r_index,
                                      const std::vector<int>& labels, int clusters) {
  const Assignments view = as_assignments(assignments);
  steady::resample::ItemConsensus items;
  steady::r::run_job([&] {
    items = compute_item_consensus(view, r_index - 1, labels.data(), clusters);
  });
  return Rcpp::List::create(
      Rcpp::Named("sums") = steady::r::to_r_matrix(items.sums.get_view()),
      Rcpp::Named("pairs") = steady::r::to_r_matrix(items.pairs.get_view()));
}
