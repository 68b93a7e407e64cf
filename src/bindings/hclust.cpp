#include "bindings/hclust.h"

#include <string>

#include "bindings/method_registry.h"
#include "hclust/adapter.h"
#include "hclust/build_tree.h"
#include "hclust/memory.h"

namespace steady::r {

namespace {

TreeOptions parse_tree_options(const Rcpp::List& settings) {
  return {parse_linkage(Rcpp::as<std::string>(settings["method"])),
          Rcpp::as<bool>(settings["from_data"])};
}

const MethodRegistration kTreeRegistration("tree", parse_tree_options,
                                           resample::make_hclust_adapter);

}  // namespace

Rcpp::List to_r_tree(const Dendrogram& tree) {
  const int steps = static_cast<int>(tree.merges.size());
  const auto entry = [&](std::size_t node) {
    return node < tree.get_leaf_count()
               ? -static_cast<int>(node + 1)
               : static_cast<int>(node - tree.get_leaf_count() + 1);
  };
  Rcpp::IntegerMatrix merge(steps, 2);
  Rcpp::NumericVector height(steps);
  for (int step = 0; step < steps; ++step) {
    merge(step, 0) = entry(tree.merges[step].left);
    merge(step, 1) = entry(tree.merges[step].right);
    height[step] = tree.merges[step].height;
  }
  return Rcpp::List::create(
      Rcpp::Named("merge") = merge, Rcpp::Named("height") = height,
      Rcpp::Named("order") = to_r_indices(compute_leaf_order(tree)));
}

Dendrogram parse_dendrogram(const Rcpp::List& tree) {
  const Rcpp::IntegerMatrix merge = tree["merge"];
  const Rcpp::NumericVector height = tree["height"];
  const std::size_t steps = merge.nrow();
  const auto node = [steps](int entry) {
    return entry < 0 ? static_cast<std::size_t>(-entry - 1) : steps + entry;
  };
  Dendrogram result;
  result.merges.reserve(steps);
  for (int step = 0; step < merge.nrow(); ++step) {
    const std::size_t a = node(merge(step, 0));
    const std::size_t b = node(merge(step, 1));
    result.merges.push_back({std::min(a, b), std::max(a, b), height[step]});
  }
  return result;
}

}  // namespace steady::r

namespace {

steady::TreeOptions make_tree_options(const Rcpp::List& points,
                                      const std::string& method) {
  return steady::r::parse_tree_options(
      Rcpp::List::create(Rcpp::Named("method") = method,
                         Rcpp::Named("from_data") = !Rcpp::as<bool>(points["stored"])));
}

}  // namespace

// A non-negative `matrix_limit` overrides TreeOptions::matrix_limit.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_hclust(const Rcpp::List& points, const std::string& method,
                          int matrix_limit = -1) {
  steady::TreeOptions options = make_tree_options(points, method);
  if (matrix_limit >= 0) options.matrix_limit = matrix_limit;
  steady::Dendrogram tree;
  steady::r::run_job(
      [&] { tree = steady::build_tree(*steady::r::make_distances(points), options); });
  return steady::r::to_r_tree(tree);
}

// The bytes for a tree of `row_count` of the `points`.
// [[Rcpp::export(rng = false)]]
double cpp_estimate_hclust_memory(const Rcpp::List& points, const std::string& method,
                                  int row_count) {
  using steady::hclust::DistanceSource;
  const steady::TreeOptions options = make_tree_options(points, method);
  DistanceSource source = DistanceSource::kStored;
  if (options.from_data) {
    source = Rcpp::as<std::string>(points["metric"]) == "euclidean"
                 ? DistanceSource::kEuclideanData
                 : DistanceSource::kOther;
  }
  return steady::hclust::estimate_memory(row_count, source, options);
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_cut_tree(const Rcpp::List& tree, int k) {
  return steady::cut_tree(steady::r::parse_dendrogram(tree), k);
}
