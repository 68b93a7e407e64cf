test_that("real and heavily tied data give the reference's fit", {
  skip_if_not_installed("dbscan")
  inputs <- list(
    iris = iris[1:4], quakes = quakes[c("long", "lat")], faithful = faithful,
    waiting = faithful["waiting"], likert = make_likert(1, 400),
    lattice = expand.grid(1:15, 1:9), binary = make_likert(2, 300, 12) %% 2,
    manhattan = dist(USArrests, "manhattan")
  )
  for (name in names(inputs)) {
    for (minPts in c(3, 20)) {
      expected <- dbscan::hdbscan(inputs[[name]], minPts)
      fit <- fit_hdbscan_alike(inputs[[name]], minPts)
      expect_same_hdbscan(fit, expected, paste(name, minPts))
      expect_identical(fit$coredist, expected$coredist, info = name)
    }
  }
})

test_that("both orders of tied merges are those of Prim's algorithm on the matrix", {
  for (seed in 1:12) {
    case <- make_density_case(seed, sizes = c(5, 33, 65))
    minPts <- min(max(case$minPts, 2), nrow(case$x))
    for (ties in c("reached", "row")) {
      expected <- build_naive_hdbscan_tree(case$d, minPts, ties)
      for (input in case[c("x", "d")]) {
        tree <- fit_hdbscan(input, minPts, ties)$hc
        expect_identical(tree[names(expected)], expected, info = paste(seed, ties))
      }
    }
  }
})

test_that("the bootstrap of a fit keeps its order of ties", {
  x <- make_likert(1, 150)
  run_bootstrap <- function(...) {
    run_seeded(1, bootstrap_stability(x, ..., reps = 5))$value$summary
  }
  as_reached <- run_bootstrap(clusters = fit_hdbscan(x, 4, "reached"))
  expect_identical(as_reached, run_bootstrap(fit_hdbscan, minPts = 4, ties = "reached"))
  expect_false(identical(as_reached, run_bootstrap(fit_hdbscan, minPts = 4)))
})

test_that("the result is identical for any thread count", {
  inputs <- list(make_blobs(6000, 2), round(make_blobs(6000, 3), 1), make_blobs(2000, 12))
  for (x in inputs) {
    serial <- with_threads(1, fit_hdbscan(x, 6))
    expect_identical(with_threads(2, fit_hdbscan(x, 6)), serial)
  }
})

test_that("cutting the tree at a radius gives DBSCAN's core points", {
  x <- make_blobs(5000, 2)
  fit <- fit_hdbscan(x, 5)
  flat_fit <- fit_dbscan(x, 0.06, 5)
  cut <- stats::cutree(fit$hc, h = 0.06)[flat_fit$core]
  expect_identical(match(cut, unique(cut)), flat_fit$cluster[flat_fit$core])
})

test_that("the condensed tree accounts for every row", {
  fit <- fit_hdbscan(quakes[c("long", "lat")], 15)
  tree <- fit$condensed
  children <- tree[-1, ]
  in_children <- vapply(tree$cluster, function(id) sum(tree$size[tree$parent == id]), 0L)
  expect_identical(tabulate(fit$exits$cluster, nrow(tree)) + in_children, tree$size)
  expect_identical(children$lambda_birth, tree$lambda_death[children$parent])
  last <- tree[fit$exits$cluster, ]
  expect_true(all(fit$exits$lambda >= last$lambda_birth))
  expect_true(all(fit$exits$lambda <= last$lambda_death))
  selected <- tree[match(seq_len(max(fit$cluster)), tree$label), ]
  expect_identical(selected$size, tabulate(fit$cluster))
})

test_that("the smallest and constant inputs are all noise", {
  expect_identical(fit_hdbscan(c(1, 2), 2)$cluster, c(0L, 0L))
  expect_identical(fit_hdbscan(make_three_groups(), 90)$cluster, integer(90))
  flat_fit <- fit_hdbscan(matrix(3, 1e5, 2), 5)
  expect_identical(flat_fit$cluster, integer(1e5))
  expect_false(anyNA(c(flat_fit$membership_prob, flat_fit$outlier_scores)))
  expect_output(print(flat_fit), "never splits")
  expect_identical(predict(flat_fit, cbind(3, 3)), 0L)
  repeated <- fit_hdbscan(rep(c(0, 9), each = 10), 5)
  expect_identical(repeated$membership_prob, rep(1, 20))
})

test_that("the fit works as the others do", {
  x <- make_three_groups()
  fit <- fit_hdbscan(x, 10)
  expect_s3_class(fit, c("steady_hdbscan", "hdbscan"), exact = TRUE)
  expect_identical(cluster_agreement(fit, rep(1:3, each = 30))$ari, 1)
  expect_identical(cluster_quality(fit, x)$k, 3L)
  expect_identical(predict(fit, x[, 2:1]), fit$cluster)
  expect_identical(predict(fit, cbind(a = 50, b = 50)), 0L)
  expect_output(print(fit), "3 clusters and 0 noise points")
})

test_that("the bootstrap recovers clear groups, and does not score the noise", {
  x <- rbind(make_three_groups(), c(60, 60), c(-50, 40))
  fit <- fit_hdbscan(x, 10)
  expect_identical(sum(fit$cluster == 0), 2L)
  run_bootstrap <- function(...) {
    withr::with_seed(1, bootstrap_stability(..., reps = 30)$summary)
  }
  summary <- run_bootstrap(x, clusters = fit)
  expect_equal(summary$size, rep(30, 3))
  expect_gt(min(summary$jaccard), 0.9)
  expect_equal(run_bootstrap(dist(x), fit_hdbscan, minPts = 10), summary)
})

test_that("bad input is refused by name", {
  x <- make_three_groups()
  expect_refused(fit_hdbscan(x), "argument", "minPts")
  expect_refused(fit_hdbscan(x, 1), "argument", "from 2 to 90")
  expect_refused(fit_hdbscan(x, 91), "argument", "from 2 to 90")
  expect_refused(fit_hdbscan(x, min_cluster_size = 5), "argument", "minPts")
  expect_refused(fit_hdbscan(1, 2), "size")
  expect_refused(fit_hdbscan(replace(x, 3, Inf), 5), "missing", "row 3")
})
