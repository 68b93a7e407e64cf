skip_if_not_installed("dbscan")

test_that("DBSCAN has the reference's labels, from data and from distances", {
  for (seed in 1:40) {
    case <- make_density_case(seed)
    withr::local_seed(seed)
    weights <- if (seed %% 3 == 0) sample(0:6, nrow(case$x), TRUE) / 2
    settings <- list(case$eps, case$minPts, weights, seed %% 5 != 0)
    expected <- do.call(dbscan::dbscan, c(list(case$x), settings))$cluster
    for (input in case[c("x", "d")]) {
      fit <- with_threads(seed %% 2 + 1, do.call(fit_dbscan, c(list(input), settings)))
      expect_identical(fit$cluster, expected, info = paste("seed", seed))
    }
  }
})

test_that("rounding at exactly eps follows the reference for each kind of input", {
  steps <- cbind(0:10 / 10)
  for (input in list(steps, dist(steps))) {
    expected <- dbscan::dbscan(input, 0.1, 3)$cluster
    expect_identical(fit_dbscan(input, 0.1, 3)$cluster, expected)
  }
  for (p in c(2, 3, 7)) {
    x <- make_likert(p, 200, p) / 10
    for (eps in c(0.1, sqrt(0.02), 0.2, 0.3)) {
      for (input in list(x, dist(x))) {
        expect_identical(
          fit_dbscan(input, eps, 3 + 30 %/% p^2)$cluster,
          dbscan::dbscan(input, eps, 3 + 30 %/% p^2)$cluster,
          info = paste(p, "columns, eps", eps, class(input)[[1]])
        )
      }
    }
  }
})

test_that("neighbour distances have the reference's bits", {
  for (seed in 41:64) {
    case <- make_density_case(seed)
    expected <- dbscan::kNNdist(case$x, case$k)
    for (input in case[c("x", "d")]) {
      distances <- with_threads(seed %% 2 + 1, knn_distances(input, case$k))
      expect_identical(as.vector(distances), expected, info = paste("seed", seed))
    }
  }
})

test_that("the single-precision filter loses no neighbour at extreme scales", {
  x <- make_blobs(150, 12)
  far <- rep(c(0, 1e7), 75)
  extreme <- list(
    tiny = x * 1e-130, huge = x * 1e130, shifted = x + 1e12, tight_groups = x + far,
    outlier = rbind(x, 1e60), mixed_scales = x * rep(10^(-6:5 * 4), each = 150),
    underflowing = cbind(1, x * 1e-170)
  )
  for (name in names(extreme)) {
    d <- unname(as.matrix(dist(extreme[[name]])))
    expected <- apply(d, 1, function(row) sort(row)[[4]])
    expect_identical(as.vector(knn_distances(extreme[[name]], 3)), expected, info = name)
  }
})

test_that("HDBSCAN has the reference's clusters, scores and tree, ties included", {
  for (seed in 1:24) {
    case <- make_density_case(seed, sizes = c(5, 33, 65, 130, 260))
    minPts <- min(max(case$minPts, 2), nrow(case$x))
    expected <- dbscan::hdbscan(case$x, minPts)
    for (input in case[c("x", "d")]) {
      fit <- with_threads(seed %% 2 + 1, fit_hdbscan_alike(input, minPts))
      expect_same_hdbscan(fit, expected, paste("seed", seed))
    }
  }
})

test_that("predictions are the reference's", {
  for (p in c(2, 9, 300)) {
    for (x in list(make_blobs(300, p), make_likert(p, 300, p))) {
      new <- rbind(x[1:40, ] + 0.5, x[41:80, ] * 1.05, x[81:90, ], 1e100)
      eps <- stats::quantile(knn_distances(x, 3), 0.2, names = FALSE) * 1.001
      expected <- predict(dbscan::dbscan(x, eps, 4), new, x)
      expect_identical(predict(fit_dbscan(x, eps, 4), new), expected)
    }
    x <- make_blobs(200, p) + rep(c(0, 4), 100)
    new <- x[1:90, ] * 1.1
    expected <- predict(dbscan::hdbscan(x, 5), new, x)
    expect_identical(predict(fit_hdbscan_alike(x, 5), new), as.integer(expected))
  }
})

test_that("HDBSCAN of a dist with many ties keeps the order of Prim's algorithm", {
  repeats <- dist(make_likert(1, 200, 2))
  for (d in list(repeats, make_tied_dist(2, 300), as.dist(matrix(1, 90, 90)))) {
    for (ties in c("reached", "row")) {
      tree <- fit_hdbscan(d, 5, ties)$hc
      expect_equal(tree[c("merge", "height")], build_naive_hdbscan_tree(d, 5, ties))
    }
  }
})
