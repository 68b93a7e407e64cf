# ConsensusClusterPlus always plots; here it does so to a null device.
peer_consensus <- function(x, ...) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  suppressWarnings(suppressMessages(
    ConsensusClusterPlus::ConsensusClusterPlus(t(x), maxK = 10, reps = 100, seed = 1, ...)
  ))
}

# The peer seeds itself, and gives the final labels at every k.
our_consensus <- function(x, ...) {
  set.seed(1)
  result <- consensus_cluster(x, ...)
  list(result = result, labels = lapply(2:10, cluster_labels, fit = result))
}

same_consensus <- function(peer, ours) {
  all(vapply(2:10, function(k) {
    identical(consensus_matrix(ours$result, k), peer[[k]]$consensusMatrix) &&
      identical(as.integer(ours$labels[[k - 1]]), peer[[k]]$consensusClass)
  }, NA))
}

speed_case(
  "consensus-kmeans",
  "Consensus k-means, 1,000 x 50, k = 2:10, 100 resamples, one start",
  against = "ConsensusClusterPlus, plotting to a null device", target = 100,
  data = function() overlapping_groups(1000, 50),
  peer = function(x) peer_consensus(x, clusterAlg = "km", distance = "euclidean"),
  ours = function(x) our_consensus(x, nstart = 1, iter.max = 10),
  agree = same_consensus
)

speed_case(
  "consensus-tree", "The same with average linkage on Pearson distance",
  against = "ConsensusClusterPlus, plotting to a null device", target = 100,
  data = function() overlapping_groups(1000, 50),
  peer = function(x) peer_consensus(x),
  ours = function(x) our_consensus(x, fit_hclust, method = "average", metric = "pearson"),
  agree = same_consensus
)

speed_case(
  "bootstrap", "Bootstrap Jaccard, 1,000 x 50, k = 5, 100 resamples, 10 starts",
  against = "`clusterboot`", target = 50,
  data = function() overlapping_groups(1000, 50),
  peer = function(x) {
    fpc::clusterboot(
      x,
      B = 100, clustermethod = fpc::kmeansCBI, k = 5, runs = 1, nstart = 10, count = FALSE
    )
  },
  ours = function(x) bootstrap_stability(x, k = 5, nstart = 10),
  agree = function(peer, ours) is_all_equal(peer$bootresult, ours$jaccard)
)

speed_case(
  "gap", "Gap statistic, 1,000 x 50, k = 1:8, 20 references, 10 starts",
  against = "`clusGap`", target = 50,
  data = function() overlapping_groups(1000, 50),
  peer = function(x) {
    cluster::clusGap(x, kmeans, 8, B = 20, nstart = 10, iter.max = 100, verbose = FALSE)
  },
  ours = function(x) gap_statistic(x, k = 1:8, reps = 20, nstart = 10),
  agree = function(peer, ours) is_all_equal(peer$Tab, ours$Tab)
)

scale_case(
  "consensus-large", "Consensus k-means summary, 20,000 x 20, k = 2:10, 100 resamples",
  limit_gb = 0.5, rows = 20000,
  data = function(rows) overlapping_groups(rows, 20),
  ours = function(x) consensus_cluster(x, nstart = 1)
)
