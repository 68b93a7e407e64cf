# The steps of the teaching analyses in helper-chapters.R, done by this package and by the
# reference packages. Both give plain values of one shape. `space()` is what the steps
# that need distances take: the references compute a `dist` once, as a user would.

steady_toolkit <- list(
  scale = prepare_features,
  samples = function(wide) prepare_features(wide, id = "ID", observations = "columns"),
  pca = function(x, rank = NULL) fit_pca(x, scale. = TRUE, rank. = rank),
  space = identity,
  kmeans = function(x, k, nstart) fit_kmeans(x, k, iter.max = 100, nstart = nstart),
  tree = fit_hclust,
  cut = function(tree, k) as.integer(cluster_labels(tree, k)),
  cophenetic = cophenetic_correlation,
  mixture = fit_gmm,
  knn = function(x, k) as.vector(knn_distances(x, k)),
  dbscan = function(x, eps, minPts) unname(fit_dbscan(x, eps, minPts)$cluster),
  widths = function(labels, space) {
    unname(silhouette_widths(labels, space, noise = 0)[, "sil_width"])
  },
  ari = function(a, b) cluster_agreement(a, b)$ari,
  ami = function(a, b) cluster_agreement(a, b)$ami,
  gap = function(x, most, reps, nstart) {
    gap <- gap_statistic(x, fit_kmeans, seq_len(most), nstart = nstart, reps = reps)
    list(gap = gap$summary$gap, se = gap$summary$SE.sim, k = gap$k)
  },
  pac = function(x, most, reps, seed) {
    withr::local_seed(seed)
    consensus_cluster(x, k = 2:most, nstart = 1, iter.max = 10, reps = reps)$summary$pac
  },
  jaccard = function(x, k, reps, nstart) {
    bootstrap_stability(x, fit_kmeans, k, nstart = nstart, reps = reps)$summary$jaccard
  }
)

reference_toolkit <- list(
  scale = scale,
  samples = function(wide) scale(t(wide[-1])),
  pca = function(x, rank = NULL) stats::prcomp(x, scale. = TRUE, rank. = rank),
  space = stats::dist,
  kmeans = function(x, k, nstart) stats::kmeans(x, k, iter.max = 100, nstart = nstart),
  tree = stats::hclust,
  cut = function(tree, k) unname(stats::cutree(tree, k)),
  cophenetic = function(tree, space) stats::cor(space, stats::cophenetic(tree)),
  mixture = function(x, G) {
    # Mclust() looks for its helpers in the caller's scope.
    do.call("Mclust", list(x, G, verbose = FALSE), envir = asNamespace("mclust"))
  },
  knn = function(x, k) unname(dbscan::kNNdist(x, k)),
  dbscan = function(x, eps, minPts) dbscan::dbscan(x, eps, minPts)$cluster,
  widths = function(labels, space) {
    scored <- labels > 0
    if (!all(scored)) space <- stats::as.dist(as.matrix(space)[scored, scored])
    unname(cluster::silhouette(labels[scored], space)[, "sil_width"])
  },
  ari = function(a, b) mclust::adjustedRandIndex(a, b),
  ami = function(a, b) aricode::AMI(factor(a), factor(b)),
  gap = function(x, most, reps, nstart) {
    gap <- cluster::clusGap(
      x, stats::kmeans, most, reps, verbose = FALSE, iter.max = 100, nstart = nstart
    )$Tab
    k <- cluster::maxSE(gap[, "gap"], gap[, "SE.sim"], "Tibs2001SEmax")
    list(gap = gap[, "gap"], se = gap[, "SE.sim"], k = k)
  },
  pac = function(x, most, reps, seed) {
    results <- run_reference_consensus(
      x, maxK = most, reps = reps, clusterAlg = "km", distance = "euclidean", seed = seed
    )$value
    vapply(results[-1], function(result) {
      pairs <- result$consensusMatrix[lower.tri(result$consensusMatrix)]
      mean(pairs > 0.1 & pairs < 0.9)
    }, 0)
  },
  jaccard = function(x, k, reps, nstart) {
    fpc::clusterboot(
      x, reps, clustermethod = fpc::kmeansCBI, k = k, runs = 1, nstart = nstart,
      count = FALSE
    )$bootmean
  }
)
