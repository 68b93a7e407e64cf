#include "bindings/graph.h"

#include <algorithm>
#include <string>

#include "graph/exact_neighbours.h"
#include "graph/shared_neighbours.h"
#include "support/error.h"

namespace {

namespace graph = steady::graph;
namespace r = steady::r;

// Whether the neighbour search can read the values of `points` as coordinates.
bool has_coordinates(const Rcpp::List& points) {
  return !Rcpp::as<bool>(points["stored"]) &&
         Rcpp::as<std::string>(points["metric"]) != "gower";
}

void require_consistency(bool is_consistent) {
  if (is_consistent) return;
  throw steady::Error("type",
                      "The graph's neighbour lists were altered. Build it again.");
}

graph::NodeIndex to_node_index(int r_index, std::size_t count) {
  require_consistency(r_index >= 1 && static_cast<std::size_t>(r_index) <= count);
  return static_cast<graph::NodeIndex>(r_index - 1);
}

}  // namespace

graph::Neighbours r::from_r_neighbours(const Rcpp::List& neighbours) {
  const Rcpp::IntegerVector first_copies = neighbours["first_copies"];
  const Rcpp::IntegerMatrix indices = neighbours["indices"];
  const Rcpp::NumericMatrix distances = neighbours["distances"];
  Indices first_rows;
  for (const int row : first_copies) {
    first_rows.push_back(to_node_index(row, first_rows.size() + 1));
    require_consistency(first_rows[first_rows.back()] == first_rows.back());
  }
  graph::Neighbours result{graph::NodeMap(first_rows),
                           graph::NeighbourTable(indices.ncol(), indices.nrow()),
                           Rcpp::as<bool>(neighbours["exact"])};
  const std::size_t node_count = result.nodes.get_node_count();
  require_consistency(result.table.get_row_count() == node_count &&
                      distances.size() == indices.size());
  std::transform(indices.begin(), indices.end(), result.table.get_indices(0),
                 [node_count](int index) { return to_node_index(index, node_count); });
  std::copy(distances.begin(), distances.end(), result.table.get_distances(0));
  return result;
}

Rcpp::IntegerVector r::to_r_node_labels(const graph::NodeLabels& labels) {
  Rcpp::IntegerVector result(Rcpp::no_init(static_cast<R_xlen_t>(labels.size())));
  std::transform(
      labels.begin(), labels.end(), result.begin(), [](graph::NodeIndex label) {
        return label == graph::NeighbourTable::kEmptySlot ? NA_INTEGER
                                                          : static_cast<int>(label) + 1;
      });
  return result;
}

// `indices` and `distances` have a column for each distinct row, and `indices` counts
// distinct rows. `first_copies` has, for each row, the first row that equals it.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_neighbours(const Rcpp::List& points, int neighbour_count,
                               bool require_exact) {
  graph::Neighbours neighbours;
  r::run_job([&] {
    neighbours =
        has_coordinates(points)
            ? graph::find_neighbours(r::as_matrix_view(points["values"]),
                                     r::parse_metric(points), neighbour_count,
                                     require_exact)
            : graph::find_neighbours(*r::make_distances(points), neighbour_count);
  });
  const graph::NeighbourTable& table = neighbours.table;
  const graph::NodeMap& nodes = neighbours.nodes;
  const Rcpp::NumericMatrix distances = r::to_r_matrix(
      {table.get_distances(0), table.get_neighbour_count(), table.get_row_count()});
  Rcpp::IntegerMatrix indices(Rcpp::no_init(distances.nrow(), distances.ncol()));
  std::transform(table.get_indices(0), table.get_indices(table.get_row_count()),
                 indices.begin(),
                 [](graph::NodeIndex node) { return static_cast<int>(node) + 1; });
  const steady::Indices first_copies = steady::compose_indices(
      nodes.first_rows, {nodes.row_nodes.begin(), nodes.row_nodes.end()});
  return Rcpp::List::create(Rcpp::Named("indices") = indices,
                            Rcpp::Named("distances") = distances,
                            Rcpp::Named("first_copies") = r::to_r_indices(first_copies),
                            Rcpp::Named("exact") = neighbours.is_exact);
}

// The rule that `edge_rule` stands for on these neighbours, and a bound on the edges.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_plan_jaccard_graph(const Rcpp::List& neighbours,
                                  const std::string& edge_rule) {
  graph::EdgeRule rule = graph::parse_edge_rule(edge_rule);
  double edge_count = 0;
  r::run_job([&] {
    const graph::NeighbourTable table = r::from_r_neighbours(neighbours).table;
    rule = graph::resolve_edge_rule(table, rule);
    edge_count = graph::bound_edge_count(table, rule);
  });
  return Rcpp::List::create(
      Rcpp::Named("edges") = rule == graph::EdgeRule::kShared ? "shared" : "nearest",
      Rcpp::Named("max_edge_count") = edge_count,
      Rcpp::Named("bytes") = 2 * edge_count * sizeof(graph::Arc));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_list_jaccard_edges(const Rcpp::List& neighbours,
                                  const std::string& edge_rule) {
  Rcpp::IntegerVector from;
  Rcpp::IntegerVector to;
  Rcpp::NumericVector weights;
  r::run_job([&] {
    const graph::Neighbours lists = r::from_r_neighbours(neighbours);
    const graph::JaccardEdgeList edges(lists, graph::parse_edge_rule(edge_rule));
    const auto edge_count = static_cast<R_xlen_t>(edges.get_edge_count());
    from = Rcpp::IntegerVector(Rcpp::no_init(edge_count));
    to = Rcpp::IntegerVector(Rcpp::no_init(edge_count));
    weights = Rcpp::NumericVector(Rcpp::no_init(edge_count));
    steady::prefer_huge_pages(from.begin(), edge_count * sizeof(int));
    steady::prefer_huge_pages(to.begin(), edge_count * sizeof(int));
    steady::prefer_huge_pages(weights.begin(), edge_count * sizeof(double));
    edges.write_edges(1, from.begin(), to.begin(), weights.begin());
  });
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to,
                            Rcpp::Named("weight") = weights);
}

// The first rows of `points` have the `labels`; the labels of the others are returned.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_predict_from_neighbours(const Rcpp::List& points,
                                                const Rcpp::IntegerVector& labels,
                                                int neighbour_count) {
  const steady::Indices indices = r::from_r_indices(labels);
  const std::size_t point_count = indices.size();
  graph::NodeLabels predictions;
  r::run_job([&] {
    graph::NeighbourTable table;
    if (Rcpp::as<std::string>(points["metric"]) == "euclidean") {
      const steady::MatrixView x = r::as_matrix_view(points["values"]);
      steady::Indices rows = steady::make_index_sequence(x.row_count);
      const steady::Matrix queries =
          steady::select_rows(x, {rows.data() + point_count, rows.data() + rows.size()});
      rows.resize(point_count);
      table = graph::find_query_neighbours(steady::select_rows(x, rows).get_view(),
                                           queries.get_view(), neighbour_count);
    } else {
      table = graph::find_query_neighbours(*r::make_distances(points), point_count,
                                           neighbour_count);
    }
    predictions = graph::vote_labels(table, {indices.begin(), indices.end()});
  });
  return r::to_r_node_labels(predictions);
}

// The bytes of the neighbour search and of a typical graph.
// [[Rcpp::export(rng = false)]]
double cpp_estimate_graph_memory(double row_count, double feature_count,
                                 int neighbour_count, const std::string& edge_rule) {
  const auto rows = static_cast<std::size_t>(row_count);
  return graph::estimate_search_memory(rows, static_cast<std::size_t>(feature_count),
                                       neighbour_count) +
         graph::estimate_graph_memory(rows, neighbour_count,
                                      graph::parse_edge_rule(edge_rule));
}
