test_that("consensus with medoids is ConsensusClusterPlus's", {
  skip_if_not_installed("ConsensusClusterPlus")
  sets <- list(
    euclidean = make_blobs(70, 5), pearson = make_blobs(70, 8),
    manhattan = make_likert(1, 70),
    gower = make_mixed_table(1, 70)
  )
  for (metric in names(sets)) {
    x <- sets[[metric]]
    reference <- run_reference_consensus(
      if (metric == "gower") pairwise_distances(x, metric) else x,
      maxK = 5, reps = 15, clusterAlg = "pam", distance = metric, seed = 3
    )
    actual <- run_seeded(
      3, consensus_cluster(x, fit_pam, 2:5, metric = metric, reps = 15)
    )
    for (k in 2:5) {
      expected <- reference$value[[k]]
      label <- paste(metric, "at k =", k)
      expect_equal(
        c(consensus_matrix(actual$value, k)), c(expected$consensusMatrix), label = label
      )
      expect_identical(
        as.integer(cluster_labels(actual$value, k)), unname(expected$consensusClass)
      )
    }
  }
})

test_that("every variant resamples in the core as it does when called from R", {
  x <- make_blobs(60, 3)
  fit_in_r <- function(x, k, ...) fit_pam(x, k, ...)
  variants <- list(
    list(), list(variant = "faster", nstart = 2),
    list(variant = "sampled", sample_size = 20)
  )
  for (arguments in variants) {
    run <- function(FUN) {
      supplied <- c(list(x, FUN, 2:4, reps = 6), arguments)
      result <- run_seeded(1, with_threads(2, do.call(consensus_cluster, supplied)))
      list(result$value$summary, consensus_matrix(result$value, 4), result$state)
    }
    expect_identical(run(fit_pam), run(fit_in_r))
  }
})

test_that("a medoid fit is evaluated with its own settings, and k can be chosen", {
  x <- make_three_groups()
  fit <- run_seeded(1, fit_pam(x, 3, "manhattan", variant = "faster"))$value
  evaluated <- run_seeded(1, bootstrap_stability(x, clusters = fit, reps = 5))$value
  expect_match(evaluated$method, "faster.*manhattan")
  expect_identical(evaluated$summary$jaccard, rep(1, 3))
  expect_identical(run_seeded(1, choose_k(x, fit_pam, 1:4, reps = 0))$value$k, 3L)
})
