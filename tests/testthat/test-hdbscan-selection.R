test_that("the default order of ties is that of the current dbscan", {
  expect_identical(max(fit_hdbscan(quakes[1:2], 4)$cluster), 59L)
  expect_identical(max(fit_hdbscan(quakes[1:2], 4, "reached")$cluster), 52L)
})

test_that("no selected cluster is born below the selection epsilon", {
  x <- quakes[c("long", "lat")]
  cluster_counts <- vapply(c(0, 0.3, 0.6, 1.5), function(epsilon) {
    fit <- fit_hdbscan(x, 4, cluster_selection_epsilon = epsilon)
    expect_gte(min(1 / fit$condensed$lambda_birth[fit$condensed$label > 0]), epsilon)
    max(fit$cluster)
  }, 0L)
  expect_true(all(diff(cluster_counts) < 0))
})

test_that("the selection epsilon gives the clusters of dbscan 1.2.1 and later", {
  # Older versions have no such argument, so their result is compared at 0 alone.
  skip_if_not_installed("dbscan")
  x <- make_blobs(300, 2, k = 6)
  if (packageVersion("dbscan") < "1.2.1") {
    expect_same_hdbscan(fit_hdbscan(x, 4, "reached"), dbscan::hdbscan(x, 4))
  } else {
    for (epsilon in c(0, 0.2, 0.3, 0.5, 100)) {
      expect_same_hdbscan(
        fit_hdbscan(x, 4, cluster_selection_epsilon = epsilon),
        dbscan::hdbscan(x, 4, cluster_selection_epsilon = epsilon), paste(epsilon)
      )
    }
  }
})

test_that("a single cluster is selected only where it is the most stable", {
  for (seed in 1:5) {
    x <- withr::with_seed(seed, matrix(rnorm(600), 300))
    fit <- fit_hdbscan(x, 5 * seed, allow_single_cluster = TRUE)
    expect_identical(fit$cluster, rep(1L, 300))
    expect_identical(fit$condensed$label[[1]], 1L)
  }
  x <- make_three_groups()
  expect_identical(
    fit_hdbscan(x, 10, allow_single_cluster = TRUE)$cluster, fit_hdbscan(x, 10)$cluster
  )
})

test_that("the selection epsilon bounds a single cluster, in every function", {
  x <- rbind(withr::with_seed(1, matrix(rnorm(400), 200)), c(30, 30))
  options <- list(minPts = 30, cluster_selection_epsilon = 5, allow_single_cluster = TRUE)
  fit <- do.call(fit_hdbscan, c(list(x), options))
  expect_identical(fit$cluster, rep(1:0, c(200, 1)))
  expect_identical(which.max(fit$outlier_scores), 201L)
  expect_identical(predict(fit, rbind(c(0, 0), c(30, 30))), 1:0)
  expect_output(print(fit), "cluster_selection_epsilon = 5")
  expect_draws(autoplot(fit))

  run_bootstrap <- function(...) {
    withr::with_seed(1, bootstrap_stability(x, ..., reps = 10)$summary)
  }
  summary <- run_bootstrap(clusters = fit)
  expect_identical(summary$jaccard, 1)
  expect_identical(do.call(run_bootstrap, c(fit_hdbscan, options)), summary)
})

test_that("bad selection options are refused by name", {
  x <- make_three_groups()
  expect_refused(
    fit_hdbscan(x, 5, cluster_selection_epsilon = -1), "argument", "selection_epsilon"
  )
  expect_refused(fit_hdbscan(x, 5, allow_single_cluster = NA), "argument", "allow_single")
})
