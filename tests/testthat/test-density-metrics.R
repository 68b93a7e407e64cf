# The textbook formula, on a sphere of the Earth's mean radius.
compute_naive_haversine <- function(longitude, latitude) {
  haversine <- function(degrees) sinpi(outer(degrees, degrees, `-`) / 360)^2
  cosines <- cospi(latitude / 180)
  terms <- haversine(latitude) + outer(cosines, cosines) * haversine(longitude)
  as.dist(2 * 6371.0088 * asin(sqrt(terms)))
}

epicentres <- quakes[1:300, c("lat", "long")]

test_that("each metric gives the clusters of its distance matrix", {
  x <- make_blobs(150, 5)
  for (metric in c("cosine", "pearson", "manhattan", "maximum", "minkowski", "gower")) {
    d <- pairwise_distances(x, metric, p = 3)
    distances <- knn_distances(x, 4, metric = metric, p = 3)
    expect_equal(c(distances), c(knn_distances(d, 4)), info = metric)
    eps <- 1.0001 * median(as.vector(distances))
    fit <- fit_dbscan(x, eps, metric = metric, p = 3)
    expect_identical(fit$cluster, fit_dbscan(d, eps)$cluster, info = metric)
    expect_identical(predict(fit, x)[fit$core], fit$cluster[fit$core], info = metric)
    expect_equal(tune_dbscan(x, eps, 5, metric = metric, p = 3), tune_dbscan(d, eps, 5))

    fields <- c("cluster", "coredist", "cluster_scores", "outlier_scores")
    fit <- fit_hdbscan(x, 6, metric = metric, p = 3)
    expect_equal(fit[fields], fit_hdbscan(d, 6)[fields], info = metric)
    expect_identical(predict(fit, x)[fit$cluster > 0], fit$cluster[fit$cluster > 0])
  }
})

test_that("haversine distances are kilometres, whichever column is the latitude", {
  d <- compute_naive_haversine(epicentres$long, epicentres$lat)
  expected <- fit_dbscan(d, 100)$cluster
  renamed <- stats::setNames(epicentres, c("decimalLatitude", "decimalLongitude"))
  unnamed <- unname(as.matrix(epicentres[2:1]))
  for (x in list(epicentres, epicentres[2:1], renamed, unnamed)) {
    expect_equal(c(pairwise_distances(x, "haversine")), c(d))
    expect_identical(fit_dbscan(x, 100, metric = "haversine")$cluster, expected)
  }
  fit <- fit_hdbscan(epicentres, 8, metric = "haversine")
  expect_identical(fit$cluster, fit_hdbscan(d, 8)$cluster)
  expect_equal(cluster_quality(fit, epicentres), cluster_quality(fit, d))
})

test_that("a cluster may cross the antimeridian or a pole", {
  x <- cbind(lon = c(179.9, -179.9, 180, 0, 120, -120), lat = rep(c(0, 89.9), each = 3))
  fit <- fit_dbscan(x, 30, 3, metric = "haversine")
  expect_identical(fit$cluster, rep(1:2, each = 3))
  new <- data.frame(lat = c(0.1, 90, 0), lon = c(-180, 77, 179))
  expect_identical(unname(predict(fit, new)), c(1L, 2L, 0L))
  expect_identical(fit_dbscan(x, 3e4, 6, metric = "haversine")$cluster, rep(1L, 6))
})

test_that("predictions use the fit's metric and column order", {
  fit <- fit_dbscan(epicentres, 100, metric = "haversine")
  labels <- unname(predict(fit, epicentres))
  expect_identical(labels[fit$core], fit$cluster[fit$core])
  expect_identical(unname(predict(fit, unname(as.matrix(epicentres)))), labels)

  x <- make_blobs(100, 4)
  fit <- fit_hdbscan(x, 5, metric = "cosine")
  expect_identical(predict(fit, 64 * x), predict(fit, x))
  expect_refused(predict(fit, 0 * x), "constant", "all zero")
})

test_that("the bootstrap uses the fit's metric", {
  run_bootstrap <- function(...) {
    withr::with_seed(1, bootstrap_stability(..., reps = 5)$summary)
  }
  for (metric in c("haversine", "cosine", "manhattan")) {
    d <- pairwise_distances(epicentres, metric)
    eps <- attr(knn_distances(d, 4), "eps")
    fit <- fit_dbscan(epicentres, eps, metric = metric)
    expected <- run_bootstrap(d, fit_dbscan, eps = eps)
    expect_equal(run_bootstrap(epicentres, clusters = fit), expected, info = metric)
    expect_equal(
      run_bootstrap(epicentres, fit_hdbscan, minPts = 10, metric = metric),
      run_bootstrap(d, fit_hdbscan, minPts = 10),
      info = metric
    )
  }
})

test_that("no metric that uses the k-d tree needs a distance matrix", {
  x <- withr::with_seed(1, cbind(lon = runif(1e5, -180, 180), lat = runif(1e5, -60, 60)))
  expect_lt(cpp_estimate_hdbscan_memory(mold_points(x, "haversine"), 1e5), 1e8)
  expect_length(fit_dbscan(x, 20, metric = "haversine")$cluster, 1e5)
})

test_that("data that a metric cannot use is refused", {
  fit_coordinates <- function(x) fit_dbscan(x, 10, metric = "haversine")
  expect_refused(fit_coordinates(quakes[1:3]), "columns", "2 columns")
  expect_refused(fit_coordinates(unname(as.matrix(epicentres))), "scale", "latitude")
  expect_refused(fit_coordinates(scale(epicentres)), "scale", "degrees")
  expect_refused(fit_coordinates(dist(epicentres)), "argument", "metric")
  expect_refused(
    fit_hdbscan(rbind(0, diag(3)), 2, metric = "cosine"), "constant", "row 1"
  )
})
