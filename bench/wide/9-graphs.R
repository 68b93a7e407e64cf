# Neighbour graphs, communities and markers.

build_reference_graph <- function(x) {
  bluster::makeSNNGraph(as.matrix(x), k = 20, type = "jaccard")
}

# Tied and repeated rows have no unique neighbours, so only the sizes are compared.
wide_task(
  "build_neighbour_graph", 1000,
  function(x, k) build_reference_graph(x), function(x, k) build_neighbour_graph(x),
  function(peer, ours) igraph::vcount(peer) == max(ours$from, ours$to)
)

wide_task(
  "fit_leiden (against bluster and igraph)", 1000,
  function(x, k) igraph::cluster_leiden(build_reference_graph(x), "modularity"),
  function(x, k) fit_leiden(x),
  function(peer, ours) length(peer$membership) == length(ours$cluster)
)

wide_task(
  "find_markers (against scran)", 2000,
  function(x, labels) scran::scoreMarkers(t(x), labels),
  function(x, labels) find_markers(labels, x, top = Inf),
  function(peer, ours) length(peer) * nrow(peer[[1]]) == nrow(ours),
  given = function(x, k) sample(rep_len(seq_len(min(k, 10)), nrow(x)))
)

wide_task("fit_spectral", 2000, NULL, function(x, k) fit_spectral(x, k), NULL)
wide_task(
  "predict (Leiden)", 2000, NULL, function(x, fit) predict(fit, x), NULL,
  given = function(x, k) fit_leiden(x)
)
