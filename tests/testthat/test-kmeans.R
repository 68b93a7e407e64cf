test_that("a fit is a kmeans with the reference's fields, names and order", {
  withr::local_seed(1)
  actual <- fit_kmeans(USArrests, 4)
  set.seed(1)
  expected <- kmeans(USArrests, 4, 100, 25)
  expect_s3_class(actual, c("steady_kmeans", "kmeans"), exact = TRUE)
  expect_equal(unclass(actual)[seq_along(expected)], unclass(expected), tolerance = 1e-12)
  expect_equal(fitted(actual), fitted(expected))
})

test_that("results are identical on any number of threads", {
  x <- make_blobs(3000, 60)
  for (init in c("random", "kmeans++")) {
    fits <- lapply(1:2, function(threads) {
      withr::local_seed(1)
      with_threads(threads, fit_kmeans(x, 6, nstart = 5, init = init))
    })
    expect_identical(fits[[1]], fits[[2]])
  }
})

test_that("every start's objective and agreement are reported", {
  skip_if_not_installed("mclust")
  x <- make_blobs(200, 3)
  fit <- withr::with_seed(3, fit_kmeans(x, 6, nstart = 10))
  singles <- withr::with_seed(3, lapply(1:10, function(start) kmeans(x, 6, 100)))
  expect_equal(fit$starts$objective, vapply(singles, `[[`, 0, "tot.withinss"))
  expect_equal(fit$starts$ari, vapply(singles, function(single) {
    mclust::adjustedRandIndex(single$cluster, fit$cluster)
  }, 0))
  expect_identical(min(fit$starts$objective), fit$tot.withinss)
})

test_that("repeated rows and the old sampler are drawn from as kmeans() draws", {
  x <- rbind(matrix(0, 30, 2), matrix(-0, 5, 2), make_likert(1, 12, 2))
  for (seed in 1:10) expect_same_kmeans(x, 4, seed, nstart = seed %% 2 + 1)
  expect_same_kmeans(cbind(1, 1, 1, x), 4, 1, nstart = 3)

  withr::defer(RNGkind(sample.kind = "Rejection"))
  suppressWarnings(RNGkind(sample.kind = "Rounding"))
  suppressWarnings(expect_same_kmeans(iris[1:4], 5, 2, nstart = 20))
})

test_that("given centres are one start, matched by name, and draw nothing", {
  x <- make_three_groups()
  centres <- x[c(1, 40, 80), ]
  expect_same_kmeans(x, centres, 1, nstart = 25)
  expect_same_kmeans(faithful$waiting, c(50, 80), 1)
  fit <- fit_kmeans(x, centres)
  expect_identical(nrow(fit$starts), 1L)
  expect_identical(fit_kmeans(x, as.data.frame(centres[, 2:1])), fit)
})

test_that("an offset or a change of units does not change the labels", {
  x <- make_three_groups()
  labels <- function(x) withr::with_seed(1, fit_kmeans(x, 3)$cluster)
  for (transformed in list(x + 1.7e9, x * 1e-100, x * 1e100)) {
    expect_identical(labels(transformed), labels(x))
  }
})

test_that("a start that kmeans() abandons continues to a local optimum", {
  x <- withr::with_seed(1, matrix(rnorm(2e5), ncol = 10))
  expect_warning(
    expected <- withr::with_seed(1, kmeans(x, 5, 100)), "Quick-TRANSfer"
  )
  expect_no_warning(actual <- withr::with_seed(1, fit_kmeans(x, 5, nstart = 1)))
  expect_identical(actual$ifault, 0L)
  expect_lt(actual$tot.withinss, expected$tot.withinss)

  squares <- apply(actual$centers, 1, function(centre) colSums((t(x) - centre)^2))
  own <- cbind(seq_len(nrow(x)), actual$cluster)
  removal_gain <- squares[own] * (actual$size / (actual$size - 1))[actual$cluster]
  cost <- squares * rep(actual$size / (actual$size + 1), each = nrow(x))
  cost[own] <- Inf
  expect_true(all(cost >= removal_gain * (1 - 1e-8)))
})

test_that("a row that cycles between tied clusters ends as in kmeans()", {
  x <- c(11, 5, 6, 11, 8, 3, 3, 12, 11, 12) / 10
  for (limit in 9:10) expect_same_kmeans(x, c(1.1, 0.5, 0.6), 1, iter.max = limit)
})

test_that("one cluster, one row and a cluster for each row all work", {
  expect_same_kmeans(iris[1:4], 1, 1, nstart = 5)
  expect_identical(fit_kmeans(cbind(1, 2), 1)$size, 1L)
  expect_identical(fit_kmeans(matrix(0.1, 50, 2), 1)$totss, 0)
  expect_identical(fit_kmeans(c(1, 5, 9), 3)$tot.withinss, 0)
})

test_that("non-convergence and empty clusters are reported", {
  x <- make_blobs(500, 4)
  withr::local_seed(1)
  expect_warning(
    fit <- fit_kmeans(x, 8, iter.max = 1), "25 of 25",
    class = "steadyclust_warning_convergence"
  )
  expect_identical(fit$ifault, 2L)
  expect_output(print(fit), "did not converge in 1 iteration")

  far <- rbind(x[1:2, ], 1e100)
  expect_refused(fit_kmeans(x, far), "empty_cluster", "centers")
  for (algorithm in c("Lloyd", "MacQueen")) {
    expect_same_kmeans(x, far, 1, algorithm = algorithm)
    expect_warning(
      fit <- fit_kmeans(x, far, algorithm = algorithm), "cluster 3",
      class = "steadyclust_warning_empty_cluster"
    )
    expect_setequal(predict(fit, x), 1:2)
  }
})

test_that("bad arguments are refused by name", {
  x <- make_three_groups()
  expect_refused(fit_kmeans(x), "argument", "centers")
  expect_refused(fit_kmeans(x, k = 3), "argument", "centers")
  for (bad in list(0, 2.5, NA, "3", NULL)) {
    expect_refused(fit_kmeans(x, bad), "argument", "centers")
  }
  expect_refused(fit_kmeans(x, 2:4), "columns", "choose_k")
  expect_refused(fit_kmeans(x, x[c(1, 2, 1), ]), "argument", "row 3")
  expect_refused(fit_kmeans(x, rbind(1:2, NA)), "missing", "centers")
  expect_refused(fit_kmeans(x[1:2, ], x[1:3, ]), "too_many_clusters")
  expect_refused(fit_kmeans(rep(1:2, 10), 3), "too_many_clusters", "at most 2")
  expect_refused(fit_kmeans(x, 2e9), "too_many_clusters", "at most 90")
  expect_refused(fit_kmeans(x, 3, nstart = 0), "argument", "nstart")
  expect_refused(fit_kmeans(x, 3, iter.max = Inf), "argument", "iter.max")
  expect_refused(fit_kmeans(x, 3, algorithm = "Elkan"), "argument", "algorithm")
  expect_refused(fit_kmeans(x, 3, init = "best"), "argument", "init")
  expect_refused(fit_kmeans(dist(x), 3), "type", "dist")
  expect_refused(fit_kmeans(replace(x, 5, NA), 3), "missing", "row 5")
})

test_that("predict() matches columns by name and checks the scale", {
  x <- make_three_groups()
  fit <- withr::with_seed(1, fit_kmeans(x, 3))
  expect_identical(predict(fit), fit$cluster)
  expect_identical(predict(fit, x[, 2:1]), fit$cluster)
  expect_identical(predict(fit, x[70, ]), fit$cluster[70])
  expect_identical(predict(fit, x[0, ]), integer())
  expect_refused(predict(fit, x[, 1, drop = FALSE]), "columns", '"b"')
  expect_refused(predict(fit_kmeans(scale(x), 3), scale(x[61:90, ])), "scale", "like")
})

test_that("printing reports sizes and starts, and the summary has a row per cluster", {
  fit <- withr::with_seed(1, fit_kmeans(scale(USArrests), 5))
  withr::local_options(width = 200)
  printed <- capture.output(fit)
  expect_length(printed, 5)
  expect_match(printed[[2]], "50 rows .*Alabama")
  expect_match(printed[[3]], toString(fit$size))
  reached <- sum(fit$starts$objective == fit$tot.withinss)
  expect_match(printed[[5]], paste(reached, "of 25 reached .* lowest 0"))
  expect_output(print(fit_kmeans(c(1, 2, 8, 9), 2)), "25 of 25 .* the same partition")

  fit$cluster_names <- c(e = 5L, d = 4L, c = 3L, b = 2L, a = 1L)
  table <- summary(fit)
  expect_identical(levels(table$cluster), letters[5:1])
  expect_identical(table$size, rev(fit$size))
  expect_equal(sum(table$radius^2 * table$size), fit$tot.withinss)
})
