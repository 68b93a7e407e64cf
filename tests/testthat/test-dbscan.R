test_that("labels and core points equal a naive DBSCAN's", {
  for (seed in 101:140) {
    case <- make_density_case(seed)
    withr::local_seed(seed)
    weights <- if (seed %% 3 == 0) stats::rexp(nrow(case$x))
    border <- seed %% 5 != 0
    expect_identical(
      fit_dbscan(case$x, case$eps, case$minPts, weights, border)[c("cluster", "core")],
      fit_naive_dbscan(case$d, case$eps, case$minPts, weights, border),
      info = paste("seed", seed)
    )
  }
})

test_that("large inputs have the reference's labels, sparse or dense, on any threads", {
  skip_if_not_installed("dbscan")
  for (p in c(1, 2, 4, 8)) {
    x <- make_blobs(4500, p) + rep(c(0, 3, 9), 1500)
    for (minPts in c(4, 150)) {
      eps <- stats::median(knn_distances(x, minPts)) * 1.001
      fit <- with_threads(2, fit_dbscan(x, eps, minPts))
      info <- paste(p, "columns, minPts", minPts)
      expect_identical(fit$cluster, dbscan::dbscan(x, eps, minPts)$cluster, info = info)
      expect_identical(with_threads(1, fit_dbscan(x, eps, minPts)), fit, info = info)
    }
  }
})

test_that("data too large for the cache has the reference's labels", {
  skip_if_not_installed("dbscan")
  x <- make_blobs(50000, 2)
  expect_identical(fit_dbscan(x, 0.02)$cluster, dbscan::dbscan(x, 0.02)$cluster)
})

test_that("a border point between two clusters joins the one found first", {
  x <- c(-2, -1.75, -1.5, -1, 0, 1, 1.5, 1.75, 2)
  expected <- rep(1:2, c(5, 4))
  expect_identical(fit_dbscan(x, 1, 4)$cluster, expected)
  expect_identical(fit_dbscan(rev(x), 1, 4)$cluster, expected)
  expect_identical(fit_dbscan(x, 1, 4)$core, x != 0)
  expect_identical(fit_dbscan(x, 1, 4, borderPoints = FALSE)$cluster, expected * (x != 0))
})

test_that("the result has the reference's fields, and takes every kind of input", {
  skip_if_not_installed("dbscan")
  for (input in list(USArrests, dist(USArrests, "manhattan"))) {
    expected <- unclass(dbscan::dbscan(input, 30, 4))
    expect_identical(fit_dbscan(input, 30, 4)[names(expected)], expected)
  }
  fit <- fit_dbscan(USArrests, 25, 4)
  expect_s3_class(fit, c("steady_dbscan", "dbscan_fast", "dbscan"), exact = TRUE)
  expect_named(cluster_labels(fit), rownames(USArrests))
  expect_identical(fit_dbscan(stats::prcomp(USArrests), 25, 4)$cluster, fit$cluster)
  x <- make_three_groups()
  expect_identical(fit_dbscan(x + 1.7e9, 2)$cluster, fit_dbscan(x, 2)$cluster)
})

test_that("a weight counts as that many copies of the row", {
  x <- make_blobs(200, 2)
  copies <- rep_len(1:3, 200)
  rows <- rep(1:200, copies)
  expect_identical(
    fit_dbscan(x, 0.25, 9, weights = copies)$cluster[rows],
    fit_dbscan(x[rows, ], 0.25, 9)$cluster
  )
})

test_that("data that is mostly repeats has a naive DBSCAN's labels", {
  for (p in c(2, 7)) {
    rows <- c(make_likert(p, 500, 1) * make_likert(p + 1, 500, 1)) + 0:1 * 40
    x <- make_blobs(80, p)[rows, ]
    for (eps in stats::quantile(dist(x), c(0.01, 0.08, 0.15)) * 1.001) {
      expect_identical(
        fit_dbscan(x, eps, 35)[c("cluster", "core")], fit_naive_dbscan(dist(x), eps, 35)
      )
    }
  }
})

test_that("extreme inputs and settings have their plain answers", {
  x <- make_three_groups()
  expect_identical(fit_dbscan(x[1, , drop = FALSE], 1)$cluster, 0L)
  expect_identical(fit_dbscan(dist(1), 1, 1)$cluster, 1L)
  expect_identical(fit_dbscan(x, 0, 1)$cluster, 1:90)
  expect_identical(fit_dbscan(c(3, 1, 3, 2, 1), 0, 2)$cluster, c(1L, 2L, 1L, 0L, 2L))
  expect_identical(fit_dbscan(x, Inf)$cluster, rep(1L, 90))
  expect_identical(fit_dbscan(x, Inf, 91)$cluster, integer(90))
  expect_identical(fit_dbscan(x, 1, weights = numeric(90))$cluster, integer(90))
  for (p in c(2, 8)) {
    expect_identical(fit_dbscan(matrix(7, 1e5, p), 0)$cluster, rep(1L, 1e5))
    expect_true(all(fit_dbscan(matrix(7, 1e5, p), 0, weights = 1:1e5)$core))
    expect_identical(fit_dbscan(make_blobs(1e5, p), 100)$cluster, rep(1L, 1e5))
  }
})

test_that("bad input is refused by name", {
  x <- make_three_groups()
  expect_refused(fit_dbscan(x), "argument", "knn_distances")
  for (eps in list(-1, NA, "1", 1:2)) {
    expect_refused(fit_dbscan(x, eps), "argument", "eps")
  }
  for (minPts in list(0, 2.5, Inf)) {
    expect_refused(fit_dbscan(x, 1, minPts), "argument", "minPts")
  }
  expect_refused(fit_dbscan(x, 1, MinPts = 4), "argument", "minPts")
  expect_refused(fit_dbscan(x, 1, weights = 1:3), "argument", "90 rows")
  expect_refused(fit_dbscan(x, 1, 5, c(1, -1, NA, 4:90)), "argument", "rows 2 and 3")
  expect_refused(fit_dbscan(x, 1, borderPoints = NA), "argument", "borderPoints")
  expect_refused(fit_dbscan(x[0, ], 1), "size")
  expect_refused(fit_dbscan(replace(x, 5, NA), 1), "missing", "row 5")
  expect_refused(fit_dbscan(as.matrix(dist(x)), 1), "type", "as.dist")
})

test_that("printing gives the share of noise, and a way out of a useless radius", {
  x <- make_three_groups()
  withr::local_options(width = 200)
  expect_output(
    print(fit_dbscan(make_groups_with_outliers(), 0.5, 3)), "2 noise points \\(16.7%"
  )
  expect_output(print(fit_dbscan(x, 0.01)), "Every row is noise. Try eps from")
  expect_output(print(fit_dbscan(dist(x), 99)), "in one cluster. Try eps from")
  expect_output(print(fit_dbscan(x, 1, 91)), "No eps would help")
  expect_output(print(fit_dbscan(rep(1, 9), 1)), "exact copies")
  compute_core_fraction <- function(eps) mean(fit_dbscan(x, eps)$core)
  fractions <- vapply(fit_dbscan(x, 99)$eps_range, compute_core_fraction, 0)
  expect_equal(fractions, c(0.1, 0.9), tolerance = 0.03)
})

test_that("predict() matches columns by name, and copes without clusters or data", {
  x <- make_three_groups()
  fit <- fit_dbscan(x, 2)
  expect_identical(predict(fit), fit$cluster)
  expect_identical(predict(fit, x[, 2:1]), fit$cluster)
  expect_identical(predict(fit, c(b = 16, a = 0)), 3L)
  expect_identical(predict(fit, x[0, ]), integer())
  expect_identical(predict(fit_dbscan(x, 0), x[1:2, ]), c(0L, 0L))
  expect_refused(predict(fit, x[, "a", drop = FALSE]), "columns")
  expect_refused(predict(fit_dbscan(dist(x), 2), x), "type", "distances")
  expect_identical(predict(fit_dbscan(dist(x), 2), x, data = x), fit$cluster)
  expect_refused(predict(fit_dbscan(dist(x), 2), x, data = x[-1, ]), "size")
  expect_identical(
    predict(fit_dbscan(dist(x, "max"), 1), x + 1, data = x),
    predict(fit_dbscan(x, 1, metric = "maximum"), x + 1)
  )
  unknown_metric <- as.dist(as.matrix(dist(x)))
  expect_refused(predict(fit_dbscan(unknown_metric, 2), x, data = x), "type", "metric")
})

test_that("the TCGA subset gives its figures", {
  tcga <- tcga_components()
  eps <- round(stats::quantile(knn_distances(tcga$x, 4), 0.1, names = FALSE))
  expect_identical(eps, 22)
  fit <- fit_dbscan(tcga$x, eps, 5)
  expect_identical(c(max(fit$cluster), sum(fit$cluster == 0)), c(3L, 395L))
  expect_equal(round(cluster_quality(fit, tcga$x)$silhouette, 4), 0.0512)
  expect_equal(round(cluster_agreement(fit, tcga$metadata$subtype)$ari, 4), 0.6835)

  grid <- tune_dbscan(tcga$x, eps, c(3, 5, 10), truth = tcga$metadata$subtype)
  expect_identical(grid$clusters, c(2L, 3L, 1L))
  expect_identical(grid$noise, c(383L, 395L, 457L))
  expect_equal(round(grid$ari, 4), c(0.3131, 0.6835, NA))
  expect_equal(round(grid$silhouette[-1], 4), c(0.0512, NA))
})

test_that("the wellbeing study gives its figures", {
  x <- wellbeing_profiles()$x
  fit <- fit_dbscan(x, 2, 8)
  expect_identical(c(table(cluster_labels(fit))), c(`1` = 586L, noise = 13L))
  expect_identical(fit$core, unname(knn_distances(x, 7) <= 2))
  for (eps in c(1.2, 1.6, 2.4)) {
    expect_identical(
      fit_dbscan(x, eps, 8)$cluster, fit_naive_dbscan(dist(x), eps, 8)$cluster
    )
  }
})

test_that("the small teaching examples give their figures", {
  tiny <- fit_dbscan(make_groups_with_outliers(), 0.5, 3)
  expect_identical(tiny$cluster, rep(c(1:2, 0L), c(5, 5, 2)))
  quakes_fit <- fit_dbscan(quakes[c("long", "lat")], 1.5, 10)
  expect_identical(tabulate(quakes_fit$cluster + 1L), c(28L, 785L, 187L))

  withr::local_seed(8)
  shapes <- rbind(
    cbind(stats::rnorm(100, 0, 0.4), stats::rnorm(100, 0, 0.4)),
    cbind(stats::rnorm(100, 3, 2), stats::rnorm(100, 1.4, 0.2)),
    cbind(stats::runif(15, -2, 7), stats::runif(15, -2, 4))
  )
  labels <- fit_dbscan(shapes, 0.5, 5)$cluster
  expect_equal(round(cluster_agreement(labels[1:200], rep(1:2, each = 100))$ari, 2), 0)
  expect_identical(sum(labels[201:215] == 0), 6L)
})
