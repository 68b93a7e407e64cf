#include <string>
#include <vector>

#include "bindings/graph.h"
#include "bindings/method_registry.h"
#include "leiden/adapter.h"

namespace {

namespace graph = steady::graph;
namespace leiden = steady::leiden;
namespace r = steady::r;

// Of several resolutions, the options hold the first.
steady::resample::LeidenMethodOptions parse_leiden_options(const Rcpp::List& settings) {
  return {Rcpp::as<std::size_t>(settings["neighbours"]),
          graph::parse_edge_rule(Rcpp::as<std::string>(settings["edges"])),
          {Rcpp::as<std::vector<double>>(settings["resolution"]).at(0),
           Rcpp::as<std::size_t>(settings["nstart"])}};
}

const r::MethodRegistration kLeidenRegistration("leiden", parse_leiden_options,
                                                steady::resample::make_leiden_adapter);

graph::Graph read_edges(const Rcpp::List& edges, const graph::NodeMap& nodes) {
  const SEXP weights = edges["weight"];
  return graph::build_graph(
      {INTEGER_RO(edges["from"]), INTEGER_RO(edges["to"]), REAL_RO(weights),
       static_cast<std::size_t>(XLENGTH(weights)), 1},
      nodes.row_nodes, nodes.get_node_count());
}

}  // namespace

// One fit with `k` communities, or if `k` is 0 one for each of settings$resolution.
// `edges` are checked edges between rows, or NULL to derive them from `neighbours`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_leiden(const Rcpp::List& neighbours, SEXP edges, int k,
                          const Rcpp::List& settings) {
  const steady::resample::LeidenMethodOptions options = parse_leiden_options(settings);
  const auto resolutions = Rcpp::as<std::vector<double>>(settings["resolution"]);
  const leiden::Seed seed = [] {
    r::HostRandom random;
    return leiden::draw_seed(random);
  }();
  Rcpp::List fits;
  r::run_job([&] {
    const graph::Neighbours lists = r::from_r_neighbours(neighbours);
    const graph::Graph graph = Rf_isNull(edges)
                                   ? graph::build_jaccard_graph(lists, options.edge_rule)
                                   : read_edges(edges, lists.nodes);
    const std::size_t start_count = options.search.start_count;
    const std::vector<leiden::Communities> results =
        k > 0 ? std::vector{leiden::find_k_communities(graph, k, start_count, seed)}
              : leiden::sweep_resolutions(graph, resolutions, start_count, seed);
    for (const leiden::Communities& result : results) {
      const double modularity = graph::compute_modularity(graph, result.labels);
      fits.push_back(Rcpp::List::create(Rcpp::Named("cluster") = r::to_r_node_labels(
                                            lists.nodes.label_rows(result.labels)),
                                        Rcpp::Named("resolution") = result.resolution,
                                        Rcpp::Named("modularity") = modularity));
    }
  });
  return fits;
}
