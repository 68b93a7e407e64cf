#include "selection/selection.h"

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "bindings/method_registry.h"
#include "bindings/support.h"
#include "selection/adapter.h"
#include "selection/separation.h"
#include "selection/voting.h"
#include "support/equal_rows.h"
#include "support/error.h"

namespace {

namespace r = steady::r;
namespace selection = steady::selection;
using Rcpp::Named;

steady::resample::FamilyOptions parse_family_options(const Rcpp::List& settings) {
  return {selection::parse_family(Rcpp::as<std::string>(settings["family"])),
          Rcpp::as<bool>(settings["isolates_rare_groups"])};
}

const r::MethodRegistration kFamilyRegistration("family", parse_family_options,
                                                steady::resample::make_family_adapter);

std::uint64_t draw_host_seed() {
  r::HostRandom generator;
  return steady::mixture::draw_seed(generator);
}

Rcpp::List to_candidate_columns(const std::vector<selection::Candidate>& candidates) {
  std::vector<std::string> methods;
  std::vector<int> counts, views, min_sizes;
  std::vector<double> agreements, silhouettes, modularities, scores, gaps;
  for (const selection::Candidate& candidate : candidates) {
    methods.emplace_back(selection::get_family_name(candidate.family));
    counts.push_back(static_cast<int>(candidate.get_cluster_count()));
    views.push_back(static_cast<int>(candidate.view) + 1);
    min_sizes.push_back(static_cast<int>(candidate.get_min_size()));
    agreements.push_back(candidate.agreement);
    silhouettes.push_back(candidate.silhouette);
    modularities.push_back(candidate.modularity);
    scores.push_back(candidate.get_score());
    gaps.push_back(std::isnan(candidate.gap) ? NA_REAL : candidate.gap);
  }
  return Rcpp::List::create(
      Named("k") = counts, Named("method") = methods, Named("view") = views,
      Named("smallest") = min_sizes, Named("agreement") = agreements,
      Named("silhouette") = silhouettes, Named("modularity") = modularities,
      Named("score") = scores, Named("gap") = gaps);
}

Rcpp::List to_test_fields(const selection::Selection& result) {
  const selection::Evidence& evidence = result.evidence;
  const steady::Indices& attempts = result.valleys.attempt_counts;
  const auto to_r_double = [](double value) {
    return std::isfinite(value) ? value : NA_REAL;
  };
  return Rcpp::List::create(
      Named("evidence") =
          selection::kGradeNames.at(static_cast<std::size_t>(evidence.get_grade())),
      Named("basis") =
          selection::kBasisNames.at(static_cast<std::size_t>(evidence.basis)),
      Named("separation") = to_r_double(evidence.separation),
      Named("threshold") = selection::kSeparationThreshold,
      Named("bimodality") = to_r_double(evidence.bimodality),
      Named("null_z") = to_r_double(evidence.null_z),
      Named("valley_count") = static_cast<int>(result.valleys.best.group_count),
      Named("attempts") = std::vector<int>(attempts.begin(), attempts.end()),
      Named("min_size") = static_cast<int>(result.min_group_size),
      Named("rare_count") = static_cast<int>(result.rare_group_count));
}

}  // namespace

// `views` is a list of matrices, and `k_values` ascends. See selection/selection.h.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_select_partition(const Rcpp::List& views, const std::vector<int>& k_values,
                                int max_row_count, bool is_discrete) {
  std::vector<steady::MatrixView> matrices;
  for (const SEXP view : views) matrices.push_back(r::as_matrix_view(view));
  const selection::SelectionOptions options = {{k_values.begin(), k_values.end()},
                                               static_cast<std::size_t>(max_row_count),
                                               is_discrete};
  const selection::SeededRandom random(draw_host_seed());
  selection::Selection result;
  r::run_job([&] { result = selection::select_partition(matrices, options, random); });
  std::vector<selection::RowLabels> labels;
  labels.reserve(result.candidates.size());
  for (const selection::Candidate& candidate : result.candidates) {
    labels.push_back(candidate.labels);
  }
  return Rcpp::List::create(Named("rows") = r::to_r_indices(result.rows),
                            Named("labels") = labels,
                            Named("candidates") = to_candidate_columns(result.candidates),
                            Named("tests") = to_test_fields(result));
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_fit_family(SEXP x, int k, const Rcpp::List& settings) {
  const std::uint64_t seed = draw_host_seed();
  selection::RowLabels labels;
  r::run_job([&] {
    labels = steady::resample::refit_family(r::as_matrix_view(x),
                                            {static_cast<std::size_t>(k)},
                                            parse_family_options(settings), seed)
                 .front();
    if (labels.empty())
      throw steady::Error("no_fit", "The selected method has no fit at `k`.");
  });
  return labels;
}

// For each of `labelings`, a list of the `labels` and `uncertainty` of `queries`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_vote_on_rows(SEXP reference, SEXP queries,
                            const std::vector<std::vector<int>>& labelings) {
  std::vector<selection::Votes> votes;
  r::run_job([&] {
    votes = selection::vote_on_rows(r::as_matrix_view(reference),
                                    r::as_matrix_view(queries), labelings);
  });
  Rcpp::List result(votes.size());
  for (R_xlen_t i = 0; i < result.size(); ++i) {
    const selection::Votes vote = std::move(votes[i]);
    result[i] = Rcpp::List::create(Named("labels") = vote.labels,
                                   Named("uncertainty") = vote.uncertainties);
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_min_separations(
    SEXP x, const std::vector<std::vector<int>>& labelings) {
  std::vector<double> scores;
  steady::r::run_job([&] {
    scores = steady::selection::compute_min_separations(steady::r::as_matrix_view(x),
                                                        labelings);
  });
  return scores;
}

// [[Rcpp::export(rng = false)]]
int cpp_count_distinct_rows(SEXP x) {
  std::size_t count = 0;
  steady::r::run_job([&] {
    count = steady::list_distinct_rows(
                steady::find_first_equal_rows(steady::r::as_matrix_view(x)))
                .size();
  });
  return static_cast<int>(count);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_first_equal_rows(SEXP x) {
  steady::Indices rows;
  r::run_job([&] { rows = steady::find_first_equal_rows(r::as_matrix_view(x)); });
  return r::to_r_indices(rows);
}
