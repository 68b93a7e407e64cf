// The analyses that score each resample as it is clustered.
#include <cmath>
#include <mutex>
#include <string>
#include <vector>

#include "bindings/resample.h"
#include "resample/dispersion.h"
#include "resample/overlap.h"
#include "resample/recovery.h"

namespace {

using Samples = std::vector<steady::resample::ClusteredSample>;

// A NaN in `values` leaves the NA that `matrix` was allocated with.
void store_column(const std::vector<double>& values, std::size_t column, double* matrix) {
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) matrix[column * values.size() + row] = values[row];
  }
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_run_bootstrap_batch(const Rcpp::List& job, int reps, bool draws_only) {
  const steady::r::ResampleBatch batch(job, reps, draws_only);
  const Rcpp::IntegerVector original = job["original"];
  const int cluster_count = Rcpp::as<int>(job["clusters"]);
  Rcpp::NumericMatrix jaccard = batch.allocate_scores(cluster_count);
  Rcpp::IntegerVector compared(original.size());
  Rcpp::IntegerVector recovered(original.size());

  const int* const labels = original.begin();
  double* const scores = jaccard.begin();
  int* const times_compared = compared.begin();
  int* const times_recovered = recovered.begin();
  std::mutex mutex;
  const Rcpp::List incidents = batch.run("Resamples", [&](std::size_t rep,
                                                          Samples& drawn) {
    const auto& [sample, clusterings] = drawn.front();
    if (clusterings.front().has_failed()) {
      store_column(steady::resample::score_failed_resample(labels, cluster_count, sample),
                   rep, scores);
      return;
    }
    const steady::resample::Recovery recovery = steady::resample::compute_recovery(
        labels, cluster_count, sample, clusterings.front().labels);
    store_column(recovery.jaccard, rep, scores);
    const std::lock_guard<std::mutex> lock(mutex);
    for (const std::size_t row : recovery.compared) ++times_compared[row];
    for (const std::size_t row : recovery.recovered) ++times_recovered[row];
  });
  return Rcpp::List::create(
      Rcpp::Named("scores") = jaccard, Rcpp::Named("incidents") = incidents,
      Rcpp::Named("totals") = Rcpp::List::create(Rcpp::Named("compared") = compared,
                                                 Rcpp::Named("stayed") = recovered));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_run_subsample_batch(const Rcpp::List& job, int reps, bool draws_only) {
  const steady::r::ResampleBatch batch(job, reps, draws_only);
  const auto index =
      steady::resample::parse_agreement_index(Rcpp::as<std::string>(job["index"]));
  Rcpp::NumericMatrix agreement = batch.allocate_scores(batch.get_k_count());
  double* const scores = agreement.begin();
  const auto analyse = [&](std::size_t rep, Samples& pair) {
    store_column(compute_overlap_agreement(pair[0], pair[1], index), rep, scores);
  };
  const Rcpp::List incidents = batch.run("Resamples", analyse, 2);
  return Rcpp::List::create(Rcpp::Named("scores") = agreement,
                            Rcpp::Named("incidents") = incidents);
}

// The first row of the scores is for one cluster, which takes no fit.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_run_gap_batch(const Rcpp::List& job, int reps, bool draws_only) {
  const steady::r::ResampleBatch batch(job, reps, draws_only);
  const double power = Rcpp::as<double>(job["power"]);
  Rcpp::NumericMatrix within = batch.allocate_scores(batch.get_k_count() + 1);
  double* const scores = within.begin();
  const Rcpp::List incidents =
      batch.run("References", [&](std::size_t rep, Samples& drawn) {
        auto& [sample, clusterings] = drawn.front();
        clusterings.insert(clusterings.begin(), {std::vector<int>(sample.size(), 1), {}});
        store_column(compute_dispersions(sample.get_values(), clusterings, power), rep,
                     scores);
      });
  return Rcpp::List::create(Rcpp::Named("scores") = within,
                            Rcpp::Named("incidents") = incidents);
}
