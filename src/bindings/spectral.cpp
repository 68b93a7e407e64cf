#include "spectral/spectral.h"

#include "bindings/graph.h"
#include "bindings/method_registry.h"
#include "spectral/adapter.h"

namespace {

namespace r = steady::r;
namespace spectral = steady::spectral;

steady::resample::SpectralMethodOptions parse_spectral_options(
    const Rcpp::List& settings) {
  return {Rcpp::as<std::size_t>(settings["neighbours"]),
          Rcpp::as<std::size_t>(settings["nstart"])};
}

const r::MethodRegistration kSpectralRegistration(
    "spectral", parse_spectral_options, steady::resample::make_spectral_adapter);

}  // namespace

// `points` are those that `neighbours` came from, or NULL. There is one eigenvalue more
// than `k`, for the gap after the k-th.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_spectral(const Rcpp::List& neighbours, SEXP points, int k,
                            const Rcpp::List& settings) {
  const std::size_t start_count = parse_spectral_options(settings).start_count;
  spectral::DistancesFactory make_distances;
  if (!Rf_isNull(points)) make_distances = [points] { return r::make_distances(points); };
  spectral::Embedding embedding;
  steady::graph::NodeLabels labels;
  r::run_job([&] {
    const steady::graph::Neighbours lists = r::from_r_neighbours(neighbours);
    steady::graph::check_cluster_count(k, lists.nodes.get_node_count(), 1);
    const steady::kmeans::StartDraws draws = [&] {
      r::HostRandom random;
      return spectral::draw_starts(random, lists.nodes.get_row_count(), k, start_count);
    }();
    embedding = spectral::compute_embedding(lists, static_cast<std::size_t>(k) + 1);
    labels = spectral::cluster_embedding(embedding, draws, make_distances);
  });
  return Rcpp::List::create(
      Rcpp::Named("cluster") = r::to_r_node_labels(labels),
      Rcpp::Named("eigenvalues") = embedding.eigenvalues,
      Rcpp::Named("components") = static_cast<int>(embedding.components.group_count));
}

// [[Rcpp::export(rng = false)]]
double cpp_estimate_spectral_memory(double row_count, double neighbour_count, double k) {
  return spectral::estimate_embedding_memory(row_count, neighbour_count, k + 1);
}
