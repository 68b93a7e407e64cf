expect_same_consensus <- function(ours, theirs, info) {
  expect_identical(ours$state, theirs$state, info = info)
  for (k in ours$value$summary$k) {
    reference <- theirs$value[[k]]
    matrix <- unname(consensus_matrix(ours$value, k))
    expect_identical(matrix, reference$consensusMatrix, info = info)
    fields <- c("merge", "height", "order")
    tree <- consensus_tree(ours$value, k)
    expect_identical(tree[fields], reference$consensusTree[fields], info = info)
    labels <- cluster_labels(ours$value, k)
    expect_identical(as.integer(labels), unname(reference$consensusClass), info = info)

    pairs <- matrix[lower.tri(matrix)]
    cdf <- cumsum(hist(pairs, seq(0, 1, by = 0.01), plot = FALSE)$counts) / length(pairs)
    row <- ours$value$summary[ours$value$summary$k == k, ]
    expect_equal(
      c(row$pac, row$area, row$smallest),
      c(mean(pairs > 0.1 & pairs < 0.9), mean(cdf), min(table(labels))),
      info = info
    )
  }
}

test_that("k-means consensus is ConsensusClusterPlus's, seed for seed", {
  skip_if_not_installed("ConsensusClusterPlus")
  sets <- list(make_blobs(70, 5), make_likert(2, 60, 2), scale(USArrests))
  for (seed in seq_along(sets)) {
    x <- sets[[seed]]
    theirs <- run_reference_consensus(
      x,
      maxK = 4, reps = 20, clusterAlg = "km", distance = "euclidean", seed = seed
    )
    ours <- with_threads(1 + seed %% 2, run_seeded(
      seed, consensus_cluster(x, k = 2:4, reps = 20, nstart = 1, iter.max = 10)
    ))
    expect_same_consensus(ours, theirs, paste("seed", seed))
  }
})

test_that("tree consensus is ConsensusClusterPlus's, seed for seed", {
  skip_if_not_installed("ConsensusClusterPlus")
  cases <- list(
    list(x = make_blobs(70, 12), method = "average", metric = "pearson", p_feature = 1),
    list(
      x = make_likert(3, 60), method = "complete", metric = "manhattan", p_feature = 1
    ),
    list(
      x = make_blobs(50, 9), method = "ward.D2", metric = "euclidean", p_feature = 0.7
    ),
    list(
      x = dist(make_likert(4, 50)), method = "average", metric = "euclidean",
      p_feature = 1
    )
  )
  for (seed in seq_along(cases)) {
    with(cases[[seed]], {
      final <- if (seed == 2) "ward.D" else "average"
      theirs <- run_reference_consensus(
        x,
        maxK = 4, reps = 20, innerLinkage = method, distance = metric,
        pFeature = p_feature, finalLinkage = final, seed = seed
      )
      ours <- run_seeded(seed, consensus_cluster(
        x, fit_hclust, 2:4,
        method = method, metric = metric, reps = 20, p_feature = p_feature,
        final_linkage = final
      ))
      expect_same_consensus(ours, theirs, paste("seed", seed))
    })
  }
})

test_that("the counts are right past a byte of resamples, of clusters and of columns", {
  cases <- list(c(n = 21, k = 2, reps = 400), c(n = 333, k = 260, reps = 4))
  for (case in cases) {
    withr::local_seed(1)
    result <- consensus_cluster(
      make_blobs(case[["n"]], 2), fit_hclust, case[["k"]],
      reps = case[["reps"]], pac_bounds = c(0, 0.75)
    )
    expected <- compute_naive_consensus(result$assignments[, 1, ])
    expect_identical(consensus_matrix(result), expected)
    pairs <- expected[lower.tri(expected)]
    expect_equal(result$summary$pac, mean(pairs > 0 & pairs < 0.75, na.rm = TRUE))
  }
})
