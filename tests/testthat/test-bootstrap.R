test_that("every scheme gives clusterboot's Jaccard similarities, seed for seed", {
  skip_if_not_installed("fpc")
  sets <- list(make_blobs(81, 4), make_likert(2, 60, 3), scale(USArrests))
  for (seed in seq_along(sets)) {
    for (scheme in c("boot", "subset", "noise", "jitter")) {
      x <- sets[[seed]]
      info <- paste("seed", seed, scheme)
      theirs <- run_seeded(seed, fpc::clusterboot(
        x,
        B = 10, bootmethod = scheme, clustermethod = fpc::kmeansCBI, k = 4, runs = 1,
        nstart = seed, count = FALSE
      ))
      ours <- with_threads(1 + seed %% 2, run_seeded(
        seed, bootstrap_stability(x, k = 4, nstart = seed, reps = 10, scheme = scheme)
      ))
      reference <- function(field) theirs$value[[paste0(scheme, field)]]
      expect_identical(ours$state, theirs$state, info = info)
      expect_equal(unname(ours$value$jaccard), reference("result"), info = info)
      expect_equal(
        unname(as.list(ours$value$summary[c("jaccard", "dissolved", "recovered")])),
        lapply(c("mean", "brd", "recover"), reference),
        info = info
      )
    }
  }
})

test_that("trees give clusterboot's similarities, from data and from a dist", {
  skip_if_not_installed("fpc")
  for (x in list(make_blobs(60, 12), make_likert(1, 60))) {
    theirs <- run_seeded(1, fpc::clusterboot(
      x,
      B = 10, clustermethod = fpc::hclustCBI, k = 5, method = "average", scaling = FALSE,
      count = FALSE
    ))
    for (input in list(x, dist(x))) {
      ours <- run_seeded(
        1, bootstrap_stability(input, fit_hclust, 5, method = "average", reps = 10)
      )
      expect_equal(unname(ours$value$jaccard), theirs$value$bootresult)
    }
  }
})

test_that("a given fit is assessed in its own numbering, by its own method", {
  x <- rbind(make_three_groups(), make_blobs(20, 2) + 4)
  tree <- fit_hclust(x, "average", "manhattan")
  expected <- run_seeded(1, bootstrap_stability(
    x, fit_hclust, 4,
    method = "average", metric = "manhattan", reps = 10
  ))$value
  ours <- run_seeded(1, bootstrap_stability(x, k = 4, clusters = tree, reps = 10))$value
  expect_identical(ours$summary, expected$summary)
  expect_identical(cluster_labels(ours), cluster_labels(tree, 4))

  named <- relabel_clusters(tree, c(d = 4, c = 3, b = 2, a = 1))
  renamed <- run_seeded(1, bootstrap_stability(x, clusters = named, reps = 10))$value
  expect_identical(renamed$summary$jaccard, rev(expected$summary$jaccard))
  expect_identical(cluster_labels(renamed), cluster_labels(named))
  afterwards <- relabel_clusters(ours, c(d = 4, c = 3, b = 2, a = 1))
  fields <- c("summary", "jaccard", "observations")
  expect_identical(afterwards[fields], renamed[fields])
  again <- relabel_clusters(renamed, c(first = 1))
  expect_identical(cluster_labels(again), cluster_labels(again$fit))
})

test_that("labels, and fits from other packages, can be assessed", {
  withr::local_seed(1)
  x <- make_three_groups()
  labels <- rep(c("z", "y", "x"), each = 30)
  result <- bootstrap_stability(x, fit_kmeans, clusters = labels, reps = 5)
  expect_identical(levels(result$summary$cluster), c("x", "y", "z"))
  expect_identical(result$summary$reading, rep("stable", 3))
  fit <- kmeans(x, x[c(1, 31, 61), ])
  expect_true(all(bootstrap_stability(x, clusters = fit, reps = 5)$jaccard == 1))
  choice <- choose_k(x, fit_hclust, 1:4, method = "average", reps = 0)
  expect_match(bootstrap_stability(x, clusters = choice, reps = 2)$method, "average")
  unknown <- structure(list(cluster = fit$cluster), class = "other")
  expect_refused(bootstrap_stability(x, clusters = unknown), "argument", "FUN")
  mixture <- bootstrap_stability(x, fit_gmm, modelNames = "EII", reps = 3)
  expect_identical(mixture$summary$size, rep(30L, 3))
})

test_that("the row between two groups is the one that moves", {
  withr::local_seed(1)
  x <- c(rnorm(30, -5), rnorm(30, 5))
  x <- c(x, (mean(x[1:30]) + mean(x[31:60])) / 2)
  rows <- bootstrap_stability(x, k = 2)$observations
  expect_identical(which(rows$stability < 1), 61L)
  expect_equal(mean(rows$drawn), 63.5, tolerance = 0.03)
})

test_that("noise is not a cluster, and a resample keeps the density threshold", {
  withr::local_seed(1)
  x <- rbind(make_three_groups(), c(40, 40), c(-40, 40))
  for (input in list(x, dist(x))) {
    result <- bootstrap_stability(input, fit_dbscan, eps = 2.5, reps = 10)
    expect_identical(result$summary$size, rep(30L, 3))
    expect_gt(min(result$summary$jaccard), 0.95)
  }
  expect_output(print(result), "Noise \\(2 rows\\)")

  # At this radius a third of a uniform square is clustered.
  x <- matrix(runif(4000), ncol = 2)
  clustered <- function(result) {
    with(result$observations, mean(ifelse(cluster == "noise", 1 - stability, stability)))
  }
  fit <- fit_dbscan(x, eps = 0.019)
  share <- clustered(bootstrap_stability(x, clusters = fit, reps = 20))
  expect_equal(share / mean(fit$cluster > 0), 1, tolerance = 0.25)
})

test_that("density methods equal a function that thins minPts", {
  x <- withr::with_seed(3, matrix(rnorm(300, 4 * 1:150 %% 2), 150))
  thin <- function(sample) 1 + 7 * nrow(sample) / 150
  run <- function(...) run_seeded(1, bootstrap_stability(x, ..., reps = 5))$value$jaccard
  expect_identical(
    run(fit_dbscan, eps = 0.4, minPts = 8),
    run(function(x) fit_dbscan(x, 0.4, ceiling(thin(x))))
  )
  expect_identical(
    run(fit_dbscan, eps = 0.4, minPts = 16, weights = rep(2, 150)),
    run(fit_dbscan, eps = 0.4, minPts = 8)
  )
  expect_identical(
    run(fit_hdbscan, minPts = 8), run(function(x) fit_hdbscan(x, round(thin(x))))
  )
})

test_that("a mixture lends its starts, tolerance and treatment of missing values", {
  x <- replace(make_three_groups(), 5, NA)
  assess_fit <- function(...) withr::with_seed(1, bootstrap_stability(x, ..., reps = 3))
  for (na in c("fiml", "omit")) suppressMessages({
    fit <- withr::with_seed(1, fit_gmm(x, 4, "EEI", na = na, nstart = 3, tol = 1e-3))
    named <- assess_fit(
      fit_gmm, clusters = cluster_labels(fit), modelNames = "EEI", na = na, nstart = 3,
      tol = 1e-3
    )
    expect_identical(assess_fit(clusters = fit)$jaccard, named$jaccard)
  })
})

test_that("a density fit of a dist is repeated under that dist's metric", {
  x <- make_blobs(90, 10) + 10 * rep(1:3, each = 30)
  d <- dist(x, "manhattan")
  fit <- fit_dbscan(d, 6)
  assess_fit <- function(x) {
    withr::with_seed(1, bootstrap_stability(x, clusters = fit, reps = 5))$jaccard
  }
  expect_identical(assess_fit(x), assess_fit(d))
})

test_that("a printed figure is on the same side of its threshold as the true one", {
  withr::local_seed(1)
  found <- find_clusters(make_three_groups(), k = 2:3, reps = 2)
  found$stability$summary$jaccard <- c(0.7503, 0.9, 1)
  expect_output(print(found$stability), "0.7503 .* stable")
  expect_output(print(found), "0.7503[)].*0.7503 +stable")
  choice <- found$choice
  choice$summary$separation[[1]] <- choice$threshold - 0.01
  expect_output(print(choice), paste("k = 2 +", choice$threshold - 0.01))
})

test_that("a mean similarity gets Hennig's reading", {
  expect_identical(
    classify_jaccard(c(0.5, 0.55, 0.6, 0.75, 0.76, NaN), c(0.5, 0.75)),
    c("dissolved", "untrustworthy", "doubtful", "doubtful", "stable", NA)
  )
})

test_that("failed resamples do not make single rows stable", {
  withr::local_seed(1)
  x <- cbind(c(0, 10, 20, 35, 50), c(0, 10, 0, 30, -20))[c(rep(1:3, 20), 4:5), ]
  expect_warning(result <- bootstrap_stability(x, k = 5), class = "steadyclust_warning")
  expect_gt(nrow(result$failures), 40)
  expect_identical(result$summary$reading == "stable", result$summary$size == 20)
})

test_that("noise and jitter equal clusterboot's on wide and on large data", {
  skip_if_not_installed("fpc")
  for (x in list(make_blobs(20, 50), make_blobs(2100, 100))) {
    for (scheme in c("noise", "jitter")) {
      expected <- run_seeded(1, fpc::clusterboot(
        x,
        B = 2, bootmethod = scheme, clustermethod = fpc::kmeansCBI, k = 4, runs = 1,
        iter.max = 50, count = FALSE
      ))
      actual <- run_seeded(1, bootstrap_stability(
        x, k = 4, nstart = 1, iter.max = 50, reps = 2, scheme = scheme
      ))
      expect_identical(actual$state, expected$state)
      expect_equal(
        unname(actual$value$jaccard), expected$value[[paste0(scheme, "result")]]
      )
    }
  }
})
