test_that("neighbour distances behave as a named numeric vector", {
  distances <- knn_distances(USArrests, 3)
  expected <- apply(as.matrix(dist(USArrests)), 1, function(row) sort(row)[[4]])
  expect_identical(distances[1:50], expected)
  expect_identical(distances * 2, expected * 2)
  expect_identical(-distances, -expected)
  expect_identical(log(distances), log(expected))
  expect_identical(data.frame(d = distances), data.frame(d = expected))
  expect_output(print(distances), "suggests eps = [0-9.]+ for minPts = 4")
  expect_identical(as.vector(knn_distances(c(0, 1, 5), 2)), c(5, 4, 5))
})

test_that("the suggested radius separates groups from outliers", {
  x <- rbind(make_three_groups(), c(20, 20), c(-15, 8), c(9, -20))
  fit <- fit_dbscan(x, attr(knn_distances(x, 4), "eps"))
  expect_identical(fit$cluster, rep(c(1:3, 0L), c(30, 30, 30, 3)))
})

test_that("the suggested radius is no observed distance", {
  tied <- list(
    make_likert(1), make_likert(2, p = 2), 0:20 / 10, rep(1, 9), c(1:9, 12),
    1e-9 * iris[1:4]
  )
  for (x in tied) {
    for (k in c(1, 4)) {
      eps <- attr(knn_distances(x, k), "eps")
      expect_gt(min(abs(dist(x) / eps - 1)), 1e-9)
    }
  }
})

test_that("k must be a neighbour that exists", {
  expect_refused(knn_distances(1:5, 5), "argument", "from 1 to 4")
  expect_refused(knn_distances(1:5), "argument", "k")
  expect_refused(knn_distances(1, 1), "size")
  expect_refused(knn_distances(1:5, minPts = 2), "argument", "`k`")
})

test_that("each row of a grid scores the fit with its setting", {
  skip_if_not_installed("cluster")
  for (p in c(2, 10)) {
    truth <- rep(1:3, 100)
    x <- make_blobs(300, p) + 1.2 * truth
    grid <- tune_dbscan(x, truth = truth)
    expect_identical(unique(grid$minPts), c(3L, 5L, 10L))
    expect_equal(tune_dbscan(dist(x), truth = truth), grid)
    expect_identical(with_threads(1, tune_dbscan(x, truth = truth)), grid)
    expect_true(any(grid$clusters > 1) && any(grid$clusters < 2))
    for (row in split(grid, seq_len(nrow(grid)))) {
      id <- fit_naive_dbscan(dist(x), row$eps, row$minPts)$cluster
      kept <- id > 0
      with_noise <- cluster_agreement(id, truth)$ari
      expected <- c(max(id), sum(!kept), mean(kept), NA, NA, with_noise)
      if (max(id) > 1) {
        expected[[4]] <- mean(cluster::silhouette(id[kept], dist(x[kept, ]))[, 3])
        expected[[5]] <- cluster_agreement(id[kept], truth[kept])$ari
      }
      expect_equal(unlist(row[-(1:2)], use.names = FALSE), expected, tolerance = 1e-8)
    }
  }
})

test_that("a grid may mix radii too wide to record with narrow ones", {
  x <- make_blobs(600, 8)
  grid <- tune_dbscan(x, c(0.8, 1, 3, Inf), c(5, 300))
  count_noise <- function(eps, minPts) {
    sum(fit_naive_dbscan(dist(x), eps, minPts)$cluster == 0)
  }
  expect_identical(grid$noise, mapply(count_noise, grid$eps, grid$minPts))
})

test_that("one small, pure cluster has no index", {
  x <- c(1:5 / 10, 1:20 * 10)
  grid <- tune_dbscan(x, 0.5, 5, truth = rep(c("a", "b", "c"), c(5, 10, 10)))
  expect_identical(c(grid$ari, grid$silhouette), c(NA_real_, NA_real_))
  expect_equal(grid$share_scored, 0.2)
})

test_that("missing labels and sampled silhouettes are announced", {
  x <- make_three_groups()
  truth <- replace(rep(1:3, each = 30), 2, NA)
  expect_warning(grid <- tune_dbscan(x, 3, 5, truth), "missing in row 2")
  expect_identical(grid$ari, 1)
  expect_message(sampled <- tune_dbscan(x, 3, 5, silhouette_rows = 45), "45 of the 90")
  expect_equal(sampled$silhouette, grid$silhouette, tolerance = 0.05)
  expect_refused(tune_dbscan(x, c(1, -1)), "argument", "eps")
  expect_refused(tune_dbscan(x, 1, c(0, 2)), "argument", "minPts")
  expect_refused(tune_dbscan(x, 1, truth = 1:3), "size", "truth")
})
