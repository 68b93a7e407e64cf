# The two answer different questions, so agreement is of what they share: the gap curve,
# within the error of its simulation.
speed_case(
  "choose-k", "`choose_k()` with its defaults, 1,000 x 50",
  against = "`clusGap` alone, 100 references, 25 starts", target = 10,
  data = function() overlapping_groups(1000, 50),
  peer = function(x) {
    suppressWarnings(cluster::clusGap(x, kmeans, K.max = 10, B = 100, nstart = 25))
  },
  ours = function(x) choose_k(x),
  agree = function(peer, ours) {
    all(abs(peer$Tab[, "gap"] - ours$summary$gap) < 2 * peer$Tab[, "SE.sim"])
  }
)

# The peers fit one method each, and also divide groups that have no valley between them.
# So nine tenths of the rows must lie in peer clusters that nest within ours.
has_nested_groups <- function(labels, ours) {
  split <- if (is.null(ours$segments)) ours else ours$segments$fit
  counts <- table(labels, cluster_labels(split))
  ncol(counts) > 1 && sum(apply(counts, 1, max)) > 0.9 * sum(counts)
}

speed_case(
  "find-clusters", "`find_clusters()` with its defaults, 1,000 x 10",
  against = "`Mclust` alone", target = 10,
  data = function() overlapping_groups(1000, 10),
  peer = function(x) {
    # Mclust() looks for this function in its caller.
    assign("mclustBIC", mclust::mclustBIC, environment())
    mclust::Mclust(x, verbose = FALSE)$classification
  },
  ours = function(x) find_clusters(x), agree = has_nested_groups
)

speed_case(
  "find-clusters-large", "`find_clusters()` with its defaults, 20,000 x 30",
  against = "bluster with Louvain", target = 5,
  data = function() overlapping_groups(20000, 30),
  peer = function(x) {
    graph <- bluster::SNNGraphParam(k = 20, type = "jaccard", cluster.fun = "louvain")
    bluster::clusterRows(x, graph)
  },
  ours = function(x) find_clusters(x), agree = has_nested_groups
)

scale_case(
  "find-clusters-million", "`find_clusters()`, 1,000,000 x 20",
  limit_gb = 2, rows = 1e6,
  data = function(rows) overlapping_groups(rows, 20),
  ours = function(x) find_clusters(x)
)
