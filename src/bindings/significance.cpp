// Batches of the significance tests, with the signature that run_batches() calls in R.
#include <fstream>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "bindings/hclust.h"
#include "bindings/support.h"
#include "resample/branch_support.h"
#include "resample/driver.h"
#include "resample/simulation_random.h"
#include "resample/split_null.h"
#include "support/error.h"
#include "support/job.h"

namespace {

using DrawReplicate =
    std::function<std::function<void()>(steady::Random& random, std::size_t replicate)>;

// Call inside run_job(). With `draws_only`, only advances R's generator.
void run_batch(const char* label, const Rcpp::List& job, int reps, bool draws_only,
               const DrawReplicate& draw_replicate) {
  // A future's worker receives no interrupt, and polls for this file instead.
  const std::string stop_file = job.containsElementNamed("stop_file")
                                    ? Rcpp::as<std::string>(job["stop_file"])
                                    : "";
  steady::r::HostRandom random;
  steady::resample::run_replicates(label, reps, [&](std::size_t replicate) {
    if (!stop_file.empty() && std::ifstream(stop_file)) {
      throw steady::Error("cancelled", "Resampling was cancelled.");
    }
    std::function<void()> work = draw_replicate(random, replicate);
    if (draws_only) work = [] {};
    return work;
  });
}

std::size_t get_count(const Rcpp::List& job, const char* name) {
  return static_cast<std::size_t>(Rcpp::as<double>(job[name]));
}

}  // namespace

// For each merge of job$tree, the number of resamples of job$column_count columns in
// which its branch recurs. The root's count is the number of usable resamples.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_run_branch_batch(const Rcpp::List& job, int reps, bool draws_only) {
  const Rcpp::List points = job["points"];
  const steady::MatrixView x = steady::r::as_matrix_view(points["values"]);
  const steady::Metric metric = steady::r::parse_metric(points);
  const steady::Dendrogram tree = steady::r::parse_dendrogram(job["tree"]);
  const auto linkage = Rcpp::as<std::string>(job["linkage"]);
  const std::size_t column_count = get_count(job, "column_count");

  std::vector<int> counts(tree.merges.size());
  std::mutex mutex;
  steady::r::run_job([&] {
    const steady::resample::BranchMatcher matcher(
        x, metric, {steady::parse_linkage(linkage), false}, tree);
    run_batch(
        "Resamples", job, reps, draws_only, [&](steady::Random& random, std::size_t) {
          return
              [&, columns = sample_with_replacement(random, x.col_count, column_count)] {
                const steady::Indices matches = matcher.match_resample(columns);
                const std::lock_guard<std::mutex> lock(mutex);
                for (const std::size_t merge : matches) ++counts[merge];
              };
        });
  });
  return counts;
}

// The cluster index of each simulated data set. `job` has the fields of SplitNull.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_run_split_batch(const Rcpp::List& job, int reps,
                                        bool draws_only) {
  const steady::resample::SplitNull null{
      get_count(job, "row_count"), Rcpp::as<std::vector<double>>(job["variances"]),
      Rcpp::as<double>(job["noise_variance"]), get_count(job, "noise_dimensions"),
      get_count(job, "start_count")};
  std::vector<double> indices(reps);
  steady::r::run_job([&] {
    run_batch("Simulations", job, reps, draws_only,
              [&](steady::Random& random, std::size_t replicate) {
                return [&, replicate, seed = steady::resample::draw_seed(random)] {
                  indices[replicate] = simulate_cluster_index(null, seed);
                };
              });
  });
  return indices;
}
