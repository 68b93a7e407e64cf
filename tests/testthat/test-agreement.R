test_that("the scores are aricode's and mclust's", {
  skip_if_not_installed("aricode")
  skip_if_not_installed("mclust")
  for (seed in 1:30) {
    withr::local_seed(seed)
    n <- sample(c(12, 60, 500), 1)
    a <- sample.int(sample(c(3, 8, 40), 1), n, TRUE)
    b <- ifelse(runif(n) < runif(1), a, sample.int(sample(2:30, 1), n, TRUE))
    ours <- cluster_agreement(a, b)
    info <- paste("seed", seed)
    expect_equal(ours$ari, mclust::adjustedRandIndex(a, b), info = info)
    expect_equal(ours$ami, aricode::AMI(a, b), info = info)
    expect_identical(ours$table, table(a, b), info = info)
    for (variant in c("max", "min", "sqrt", "sum", "joint")) {
      nmi <- cluster_agreement(a, b, variant)$nmi
      expect_equal(nmi, aricode::NMI(a, b, variant), info = info)
    }
  }
})

test_that("AMI averages zero over all shuffles, under each normalizer", {
  a <- c(1, 1, 1, 2, 2, 3)
  shuffles <- apply(utils::combn(6, 2), 2, tabulate, nbins = 6, simplify = FALSE)
  for (normalizer in c("max", "min", "sqrt", "sum")) {
    ami <- vapply(shuffles, function(b) cluster_agreement(a, b, normalizer)$ami, 0)
    expect_equal(mean(ami), 0)
  }
})

test_that("labels of any type are taken", {
  a <- c(1, 1, 1, 2, 2, 2)
  expect_identical(cluster_agreement(a, c("B", "B", "B", "A", "A", "A"))$ari, 1)
  expect_equal(cluster_agreement(a, c(1, 1, 2, 2, 3, 3))$ari, 0.2424242, tolerance = 1e-6)
  for (b in list(a > 1, factor(a, 0:3), as.Date("2020-01-01") + a, a / 10, -a)) {
    expect_identical(cluster_agreement(a, b)$ami, 1)
  }
})

test_that("large counts and many labels neither overflow nor fill memory", {
  a <- rep(1:2, each = 1e5)
  scores <- cluster_agreement(a, replace(a, 1:1e4, 2L))
  expect_equal(c(scores$ari, scores$ami), c(0.8099991, 0.7582758), tolerance = 1e-7)

  many <- cluster_agreement(1:50000, 50000:1)
  expect_identical(c(many$ari, many$ami, many$nmi), c(1, 1, 1))
  expect_identical(dim(many$table), c(50000L, 3L))
  expect_lt(abs(cluster_agreement(rep(1:25000, 2), rep(1:25000, each = 2))$ami), 1e-4)
})

test_that("trivial partitions have scores", {
  scores <- function(...) unname(unlist(cluster_agreement(...)[c("ari", "ami", "nmi")]))
  expect_identical(scores(rep(1, 5), rep("a", 5)), c(1, 1, 1))
  expect_identical(scores(rep(1, 4), c(1, 1, 2, 2), "min"), c(0, 0, 0))
  expect_equal(scores(1:4, c(1, 1, 2, 2), "min"), c(0, 0, 1))
})

test_that("noise is left out, and one cluster among noise has no score", {
  truth <- rep(c("x", "y"), each = 4)
  scores <- cluster_agreement(c(1, 1, 0, 0, 0, 2, 2, 2), truth, noise = 0)
  expect_identical(scores[c("ari", "n", "noise")], list(ari = 1, n = 5L, noise = 3L))
  expect_named(dimnames(scores$table), c("a", "b"))
  found <- rev(truth)
  expect_identical(cluster_agreement(found, truth)$table, table(found, truth))
  expect_output(print(scores), "3 rows of noise left out")
  lone <- list(cluster = c(1, 1, 1, 0, 0, 0, 0, 0))
  expect_identical(cluster_agreement(lone, truth)$ari, NA_real_)
  expect_identical(cluster_agreement(truth, lone)$ami, NA_real_)
  expect_output(print(cluster_agreement(rep(0, 8), truth, noise = 0)), "no scores")
})

test_that("missing labels are counted, and named rows are matched by name", {
  expect_warning(
    scores <- cluster_agreement(c(1, 1, 2, 2, NA), c(1, 1, 2, 2, 2)),
    "row 5",
    class = "steadyclust_warning_missing"
  )
  expect_identical(scores$n, 4L)
  a <- c(p = 1, q = 1, r = 2, s = 2)
  expect_identical(cluster_agreement(a, a[c(1, 3, 2, 4)])$ari, 1)
})

test_that("rows that a fit omitted are left out quietly", {
  fit <- list(cluster = c(1, 1, 2, 2), input = list(omitted = 2L))
  expect_identical(expect_silent(cluster_agreement(fit, c(1, 2, 1, 2, 2)))$ari, 1)
  expect_identical(expect_silent(cluster_agreement(c(1, 2, 1, 2, 2), fit))$n, 4L)
})

test_that("bad input is refused", {
  expect_refused(cluster_agreement(1:3, 1:4), "size", "3 labels")
  expect_refused(cluster_agreement(integer(), integer()), "size")
  expect_refused(cluster_agreement(1:3), "argument", "`b`")
  expect_refused(cluster_agreement(1:3, 1:3, "mean"), "argument", "normalizer")
  expect_refused(cluster_agreement(1:3, 1:3, variant = "min"), "argument", "normalizer")
})

test_that("names line rows up even when some were omitted", {
  withr::local_seed(1)
  x <- make_three_groups()
  rownames(x) <- paste0("r", 1:90)
  truth <- setNames(rep(1:3, each = 30), rownames(x))[sample(90)]
  x[5, 1] <- NA
  x <- suppressMessages(prepare_features(x, na = "omit"))
  fit <- fit_kmeans(x, 3)
  expect_identical(cluster_agreement(fit, truth)$ari, 1)
  expect_identical(cluster_agreement(truth, fit)$ari, 1)
  expect_equal(cluster_quality(truth, x), cluster_quality(fit, x))
  added <- augment(fit, data.frame(truth))
  expect_identical(added$.cluster, unname(cluster_labels(fit)[names(truth)]))
})

test_that("fits that omitted different rows of one table are compared row by row", {
  withr::local_seed(1)
  x <- make_three_groups()[sample(90), ]
  fit_without <- function(rows) {
    x[rows, 1] <- NA
    fit_kmeans(suppressMessages(prepare_features(x, na = "omit")), 3)
  }
  for (rows in list(90, c(40, 90))) {
    agreement <- cluster_agreement(fit_without(1), fit_without(rows))
    expect_identical(agreement$ari, 1)
    expect_equal(agreement$n, 89 - length(rows))
  }
})
