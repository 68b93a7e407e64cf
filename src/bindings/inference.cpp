#include <vector>

#include "bindings/support.h"
#include "inference/group_means.h"
#include "inference/log_rank.h"
#include "inference/pearson.h"
#include "inference/share_difference.h"

namespace {

steady::Indices to_counts(const std::vector<int>& values) {
  return {values.begin(), values.end()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resample_group_means(const std::vector<double>& pool,
                                    const std::vector<std::vector<double>>& group_weights,
                                    int replicate_count, bool with_replacement) {
  steady::inference::GroupMeans result;
  steady::r::run_job([&] {
    result = steady::inference::resample_group_means(pool, group_weights, replicate_count,
                                                     with_replacement);
  });
  return Rcpp::List::create(
      Rcpp::Named("means") = steady::r::to_r_matrix(result.means.get_view()),
      Rcpp::Named("variances") = steady::r::to_r_matrix(result.variances.get_view()));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_permute_pearson(const std::vector<int>& row_totals,
                                        const std::vector<int>& column_totals,
                                        int replicate_count) {
  std::vector<double> statistics;
  steady::r::run_job([&] {
    statistics = steady::inference::permute_pearson(
        to_counts(row_totals), to_counts(column_totals), replicate_count);
  });
  return statistics;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_permute_log_rank(const std::vector<double>& times,
                                         const std::vector<int>& events,
                                         const std::vector<int>& group_sizes,
                                         int replicate_count) {
  std::vector<double> statistics;
  steady::r::run_job([&] {
    statistics = steady::inference::permute_log_rank(
        times, events, to_counts(group_sizes), replicate_count);
  });
  return statistics;
}

// `first` and `second` are 1-based indices into `shares` and `sizes`, one for each pair.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compare_shares(const std::vector<double>& shares,
                              const std::vector<double>& sizes,
                              const std::vector<int>& first,
                              const std::vector<int>& second, double critical_value) {
  std::vector<double> statistics;
  std::vector<double> lower;
  std::vector<double> upper;
  for (std::size_t pair = 0; pair < first.size(); ++pair) {
    const steady::inference::ShareDifference difference =
        steady::inference::compare_shares(
            {shares.at(first[pair] - 1), sizes.at(first[pair] - 1)},
            {shares.at(second[pair] - 1), sizes.at(second[pair] - 1)}, critical_value);
    statistics.push_back(difference.statistic);
    lower.push_back(difference.lower);
    upper.push_back(difference.upper);
  }
  return Rcpp::List::create(Rcpp::Named("statistic") = statistics,
                            Rcpp::Named("lower") = lower, Rcpp::Named("upper") = upper);
}
