wide_task(
  "gap_statistic",
  300,
  function(x, k) cluster::clusGap(x, fit_reference_kmeans, 5, B = 5, verbose = FALSE),
  function(x, k) gap_statistic(x, k = 1:5, nstart = 5, reps = 5), compare_fields("Tab")
)

wide_task(
  "bootstrap_stability",
  500,
  function(x, k) {
    fpc::clusterboot(
      x, 10,
      clustermethod = fpc::kmeansCBI, krange = k, runs = 1, nstart = 5, count = FALSE
    )
  },
  function(x, k) bootstrap_stability(x, k = k, nstart = 5, reps = 10),
  function(peer, ours) is_all_equal(peer$bootmean, ours$summary$jaccard)
)

wide_task(
  "subsample_stability (against a loop)",
  500,
  function(x, k) {
    labels <- replicate(10, {
      rows <- sort(sample(nrow(x), floor(0.8 * nrow(x))))
      replace(rep(NA, nrow(x)), rows, fit_reference_kmeans(x[rows, ], k)$cluster)
    })
    mean(vapply(1:5, function(rep) {
      adjustedRandIndex(labels[, 2 * rep - 1], labels[, 2 * rep])
    }, 0))
  },
  function(x, k) subsample_stability(x, k = k, nstart = 5, reps = 5),
  function(peer, ours) is_all_equal(peer, ours$summary$mean)
)

fit_reference_consensus <- function(x, k) {
  withr::with_pdf(NULL, ConsensusClusterPlus::ConsensusClusterPlus(
    t(as.matrix(x)), 3, 20,
    distance = "euclidean", seed = 1
  ))
}

fit_consensus <- function(x, k) {
  consensus_cluster(x, fit_hclust, 2:3, method = "average", reps = 20)
}

wide_task(
  "consensus_cluster",
  150,
  fit_reference_consensus, fit_consensus,
  function(peer, ours) {
    is_all_equal(peer[[3]]$consensusClass, as.integer(cluster_labels(ours, 3)))
  }
)

wide_task(
  "item_consensus and cluster_consensus",
  150,
  function(x, fits) withr::with_pdf(NULL, ConsensusClusterPlus::calcICL(fits$peer)),
  function(x, fits) {
    list(lapply(2:3, item_consensus, result = fits$ours), cluster_consensus(fits$ours, 3))
  },
  function(peer, ours) identical(nrow(ours[[2]]), sum(peer[[1]][, "k"] == 3)),
  given = function(x, k) {
    x <- as.matrix(x)
    rownames(x) <- seq_len(nrow(x))
    list(peer = fit_reference_consensus(x), ours = withr::with_seed(1, fit_consensus(x)))
  }
)

# The answers are to different questions, and docs/choosing-k.md compares them.
compute_reference_gap <- function(x, k) {
  cluster::clusGap(x, kmeans, 5, B = 20, nstart = 25, iter.max = 100, verbose = FALSE)
}

wide_task(
  "choose_k (against clusGap alone)",
  300, compute_reference_gap, function(x, k) choose_k(x, k = 1:5),
  function(peer, ours) nrow(peer$Tab) == nrow(ours$summary)
)

wide_task(
  "find_clusters (against scale, clusGap and clusterboot)",
  300,
  function(x, k) {
    x <- scale(x)
    list(compute_reference_gap(x), fpc::clusterboot(
      x, 100,
      clustermethod = fpc::kmeansCBI, krange = 2, runs = 1, nstart = 25, count = FALSE
    ))
  },
  function(x, k) find_clusters(x, k = 1:5),
  function(peer, ours) length(peer[[2]]$partition) == length(cluster_labels(ours))
)
