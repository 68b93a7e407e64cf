choose_k_quickly <- function(x, ..., seed = 1) {
  withr::with_seed(seed, choose_k(x, ..., reps = 0))
}

# k groups of these sizes on the corners of a simplex, `gap` apart.
make_corner_groups <- function(sizes, p, gap, seed) {
  withr::local_seed(seed)
  group <- rep(seq_along(sizes), sizes)
  diag(gap / sqrt(2), length(sizes), p)[group, ] + matrix(rnorm(sum(sizes) * p), ncol = p)
}

test_that("unimodal data of any shape gets the answer 1, and a best split", {
  generators <- list(
    gaussian = function(z) z,
    correlated = function(z) z + 2 * z[, 1],
    uniform = function(z) pnorm(z),
    skewed = function(z) exp(z),
    heavy_tailed = function(z) z / sqrt(rchisq(nrow(z), 3)),
    ratings = function(z) pmin(pmax(round(3 + z + z[, 1] / 2), 1), 5),
    clipped = function(z) pmin(pmax(z, -1), 1),
    counts = function(z) log1p(qpois(pnorm(z), 3))
  )
  for (name in names(generators)) {
    for (shape in list(c(600, 2), c(80, 30))) {
      x <- withr::with_seed(1, generators[[name]](matrix(rnorm(prod(shape)), shape[[1]])))
      choice <- choose_k_quickly(x, k = 1:4, nstart = 3)
      expect_identical(choice$k, 1L, info = paste(name, toString(shape)))
      expect_true(choice$best_split %in% 2:4)
      expect_match(choice$reason, "segments of one continuum")
      expect_false(choice$at_edge)
    }
  }
})

test_that("clear groups are counted, however unequal, skewed or contaminated", {
  for (seed in 1:4) {
    sizes <- c(150, 15, 60, 30, 90)[seq_len(seed + 1)]
    x <- make_corner_groups(sizes, 5 * seed, 9, seed)
    outliers <- withr::with_seed(seed, matrix(runif(8 * ncol(x), -6, 12), 8))
    for (data in list(x, rbind(x, outliers), exp(x / 8))) {
      choice <- choose_k_quickly(data, nstart = 3)
      expect_identical(choice$k, seed + 1L, info = paste("seed", seed))
    }
  }
})

test_that("long groups that k-means cuts across are found, and it is said", {
  x <- withr::with_seed(1, cbind(rnorm(300, 0, 15), rnorm(300) + rep(c(0, 9), 150)))
  choice <- choose_k_quickly(x, fit_kmeans, k = 1:4)
  expect_identical(choice$k, 2L)
  expect_equal(cluster_agreement(choice$search$labels, rep(1:2, 150))$ari, 1)
  expect_lt(choice$summary$separation[[2]], choice$threshold)
  expect_output(print(choice), "does not follow these groups")
})

test_that("groups sheared by a linear map are found", {
  withr::local_seed(1)
  centres <- 9 * as.matrix(expand.grid(1:3, 1:2))
  x <- (centres[rep(1:6, 25), ] + rnorm(300)) %*% rbind(c(1, 1.1), c(1, 0.9))
  expect_identical(choose_k_quickly(x, nstart = 1)$k, 6L)
})

test_that("real groups are found", {
  sets <- list(iris[1:4], scale(iris[1:4]), faithful, scale(faithful), faithful$waiting)
  for (x in sets) {
    for (seed in 1:2) expect_identical(choose_k_quickly(x, k = 1:4, seed = seed)$k, 2L)
  }
  expect_gte(choose_k_quickly(tcga_components()$x, k = 1:5, nstart = 3)$k, 2L)
})

test_that("the table holds the package's own indices of each fit", {
  x <- make_three_groups()
  choice <- withr::with_seed(1, choose_k(x, k = 1:5, nstart = 5, reps = 10))
  table <- summary(choice)
  expect_identical(choice$k, 3L)
  expect_identical(names(choice$fits), as.character(1:5))
  for (k in 1:5) {
    indices <- c("wss", "silhouette", "calinski_harabasz", "davies_bouldin")
    fit <- choice$fits[[k]]
    expect_equal(unlist(table[k, indices]), unlist(cluster_quality(fit, x)[indices]))
    expect_identical(table$smallest[[k]], min(fit$size))
    expect_identical(cluster_labels(choice, k), cluster_labels(fit))
  }
  gap <- withr::with_seed(2, gap_statistic(x, k = 1:5, nstart = 5, reps = 50))$summary
  expect_lt(max(abs(table$gap - gap$gap)), 0.06)
  expect_identical(table$silhouette[[1]], NA_real_)
  expect_identical(table$stability[c(1, 3)], c(NA, 1))
  expect_identical(table$separation > choice$threshold, c(NA, TRUE, TRUE, FALSE, FALSE))
  expect_identical(choice$runners_up[[1]], 2L)
  expect_identical(cluster_labels(choice), cluster_labels(choice, 3))
  expect_output(
    print(choice), "Recommended k: 3.*There are 3 separated groups.*k = 3 \\*"
  )
})

test_that("results and the generator do not depend on the threads", {
  x <- make_likert(1, 150, 6) + 5 * (1:150 > 60)
  runs <- lapply(1:2, function(threads) {
    withr::local_seed(1)
    list(with_threads(threads, choose_k(x, k = 1:3, nstart = 2, reps = 3)), .Random.seed)
  })
  expect_identical(runs[[1]], runs[[2]])
})

test_that("the answer does not depend on an offset, the units or constant columns", {
  x <- make_three_groups()
  forms <- list(x + 1.7e9, x * 1e-120, x * 1e120, cbind(x, 1), cbind(x, x), round(x))
  for (form in forms) {
    expect_identical(choose_k_quickly(form, k = 1:5)$k, 3L)
  }
})

test_that("trees, mixtures, medoids, distances and users' functions all work", {
  x <- make_three_groups()
  for (choice in list(
    choose_k_quickly(x, fit_hclust, 1:5, method = "average"),
    choose_k_quickly(dist(x), fit_hclust, 1:5),
    choose_k_quickly(x, fit_pam, 1:5, metric = "manhattan"),
    choose_k_quickly(x, function(x, k) hclust(dist(x)), 1:5),
    choose_k_quickly(x, kmeans, 1:5, nstart = 10)
  )) {
    expect_identical(choice$k, 3L)
    expect_equal(cluster_agreement(choice, rep(1:3, each = 30))$ari, 1)
  }
  mixtures <- choose_k_quickly(x, fit_gmm, 1:4, modelNames = "VII")
  expect_equal(mixtures$summary$bic, -unname(fit_gmm(x, 1:4, "VII")$BIC[, 1]))

  from_distances <- withr::with_seed(1, choose_k(dist(x), fit_hclust, 2:4, reps = 3))
  expect_identical(from_distances$summary$gap, rep(NA_real_, 3))
  expect_false(anyNA(from_distances$summary$stability))
  expect_identical(choose_k_quickly(dist(make_likert(1, 500, 2)), fit_hclust, 1:4)$k, 1L)
})

test_that("distances that are not Euclidean invent no groups", {
  x <- withr::with_seed(1, matrix(rnorm(600, 4), 200))
  for (metric in c("manhattan", "maximum", "canberra", "gower")) {
    choice <- choose_k_quickly(pairwise_distances(x, metric), fit_hclust, 1:3)
    expect_identical(choice$k, 1L, info = metric)
  }
  expect_identical(
    choose_k_quickly(dist(make_three_groups(), "manhattan"), fit_pam, 1:4)$k, 3L
  )
})

test_that("groups are sought in the fit's metric", {
  withr::local_seed(1)
  shapes <- rbind(sin(1:20), cos(1:20))[rep(1:2, 50), ] + rnorm(2000, 0, 0.3)
  x <- shapes * rexp(100) + rnorm(100, 0, 30)
  choice <- choose_k_quickly(x, fit_hclust, 1:4, metric = "pearson")
  expect_identical(choice$k, 2L)
  expect_equal(choice$search$ari, 1)
  expect_equal(
    choice$summary$silhouette[[2]], cluster_quality(choice$fits[[2]], x, k = 2)$silhouette
  )
})

test_that("the end of the range is flagged, and 1 is always a possible answer", {
  x <- make_corner_groups(rep(25, 5), 5, 12, 1)
  short <- choose_k_quickly(x, k = 1:3)
  expect_identical(short[c("k", "at_edge")], list(k = 3L, at_edge = TRUE))
  expect_match(short$reason, "5 separated groups.*nearest number fitted is k = 3")
  expect_true(choose_k_quickly(x, k = 1:5)$at_edge)
  expect_false(choose_k_quickly(x, k = 1:6)$at_edge)

  unimodal <- choose_k_quickly(x[1:25, ], k = 2:3)
  expect_identical(unimodal$k, 1L)
  expect_identical(levels(cluster_labels(unimodal)), "1")
})

test_that("an outlier is neither a group nor the best split", {
  x <- withr::with_seed(1, rbind(matrix(rnorm(118), 59), 40))
  choice <- choose_k_quickly(x, fit_kmeans, k = 1:4)
  expect_identical(choice$k, 1L)
  expect_identical(choice$summary$smallest[[2]], 1L)
})

test_that("a k that cannot be fitted is missing, and tiny data gets an answer", {
  choice <- withr::with_seed(1, choose_k(rep(1:3, 10), k = 1:5, reps = 2))
  expect_identical(is.na(choice$summary$wss), 1:5 > 3)
  expect_null(choice$fits[["4"]])
  expect_refused(cluster_labels(choice, 4), "argument", "no fit")
  expect_refused(choose_k(rep(1:3, 10), k = 4:5), "too_many_clusters", "3 distinct")
  tiny <- list(
    matrix(1, 20, 2), c(1, 2), c(1, 2, 9), make_three_groups()[c(1:2, 89:90), ]
  )
  for (x in tiny) {
    expect_output(print(choose_k(x, reps = 2)), "Recommended k: 1")
  }
})

test_that("large data is searched on a sample, and summed in full", {
  x <- make_corner_groups(c(4000, 2000), 2, 10, 1)
  choice <- choose_k_quickly(x, k = 1:2, nstart = 1)
  expect_identical(choice$k, 2L)
  expect_identical(choice$tests$row_count, 3000L)
  expect_equal(choice$summary$wss, unname(vapply(choice$fits, `[[`, 0, "tot.withinss")))
  expect_equal(
    choice$summary$calinski_harabasz[[2]],
    cluster_quality(choice, x)$calinski_harabasz,
    tolerance = 0.03
  )
})

test_that("bad arguments are refused by name", {
  x <- make_three_groups()
  expect_refused(choose_k(x, K.max = 5), "argument", "`k`")
  expect_refused(choose_k(x, 5), "argument", "FUN")
  expect_refused(choose_k(x, k = 0:3), "argument", "`k`")
  expect_refused(choose_k(x, reps = 1), "argument", "reps")
  expect_refused(choose_k(x, nstart = 0), "argument", "nstart")
  expect_refused(choose_k(x, fit_dbscan, eps = 1), "argument", "finds its own")
  expect_refused(choose_k(dist(x), fit_kmeans), "type")
  expect_refused(choose_k(replace(x, 3, NA), kmeans), "missing", "row 3")
  expect_refused(choose_k(x, function(x, k) 1:3), "size", "3 labels")
})

test_that("a function's arguments reach it even if an analysis has their names", {
  withr::local_seed(1)
  own <- function(x, k, rule, index) fit_kmeans(x, k, rule, index)
  choice <- choose_k(make_three_groups(), own, 1:3, rule = 20, index = 2, reps = 2)
  expect_false(anyNA(choice$summary[-1, c("gap", "stability")]))
})
