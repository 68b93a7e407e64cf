test_that("predict() gives the fit's own labels, under ties and every kind of metric", {
  x <- as.data.frame(make_likert(1, 300, 5))
  x <- x[apply(x, 1, sd) > 0, ]
  for (metric in c("euclidean", "manhattan", "pearson", "gower")) {
    fit <- fit_pam(x, 6, metric)
    expect_identical(predict(fit, x[5:1]), fit$clustering, label = metric)
    expect_identical(predict(fit, x[7, ]), fit$clustering[7], label = metric)
    expect_length(predict(fit, x[0, ]), 0)
    expect_refused(predict(fit, x[-2]), "columns", "V2")
  }
  expect_refused(predict(fit_pam(dist(x), 2), x), "type", "distances")
})

test_that("Gower is a metric for trees, medoids and the indices", {
  skip_if_not_installed("cluster")
  x <- make_mixed_table(1, missing = 0.1)
  d <- compute_daisy_gower(x)
  tree <- fit_hclust(x, "average", "gower")
  expect_equal(get_tree_fields(tree), get_tree_fields(hclust(d, "average")))
  expect_equal(cophenetic_correlation(tree, x), cor(d, cophenetic(tree)))
  fit <- fit_pam(x, 4, "gower")
  reference <- cluster::pam(d, 4)
  expect_identical(fit$clustering, reference$clustering)
  expect_equal(fit$medoids, x[reference$id.med, ], ignore_attr = TRUE)
  expect_equal(cluster_quality(fit, x)$silhouette, reference$silinfo$avg.width)
})

test_that("new rows are coded as the fit's data was", {
  x <- make_mixed_table(2, missing = 0.1)
  fit <- fit_pam(x, 4, "gower")
  rows <- droplevels(x[c(9, 3, 50), ])
  rows$colour <- as.character(rows$colour)
  expect_identical(unname(predict(fit, rows)), fit$clustering[c(9, 3, 50)])
  expect_refused(predict(fit, transform(rows, colour = "violet")), "type", "violet")
  blank <- x[NA_integer_, ]
  expect_identical(unname(predict(fit, blank)), NA_integer_)
  expect_refused(predict(fit, transform(rows, grade = "unseen")), "type", "grade")
  expect_refused(predict(fit, transform(rows, age = "old")), "type", "age")
})

test_that("Gower takes text and named weights, and explains bad input", {
  x <- make_mixed_table(3)
  gower <- function(x, ...) c(pairwise_distances(x, "gower", ...))
  expect_identical(gower(transform(x, colour = as.character(colour))), gower(x))
  weights <- stats::setNames(1:6, names(x))
  expect_identical(gower(x, weights = rev(weights)), gower(x, weights = 1:6))
  expect_equal(gower(x, weights = weights / 100), gower(x, weights = weights))
  expect_identical(gower(cbind(x, empty = NA_real_)), gower(x))
  weighted_tree <- fit_hclust(pairwise_distances(x, "gower", weights = weights))
  expect_refused(cophenetic_correlation(weighted_tree, x), "argument", "those distances")
  expect_refused(gower(x, weights = 1:2), "argument", "6 numbers")
  expect_refused(gower(x, weights = -weights), "argument", "weights")
  expect_refused(gower(x, weights = c(a = 1, weights[-1])), "argument", "weights")
  expect_refused(pairwise_distances(USArrests, weights = 1:4), "argument", "gower")
  expect_refused(gower(cbind(x, id = paste0("s", 1:90))), "type", "row names")
  expect_refused(gower(transform(x, age = 1 / (age - age[[1]]))), "missing", "age")
  expect_refused(gower(transform(x, notes = I(as.list(age)))), "type", "notes")
  expect_refused(fit_pam(x["smokes"], 2, "gower"), "missing", "no distance")
})

test_that("the sampled variant is repeatable and nearly as good", {
  x <- make_blobs(1500, 4, k = 4)
  sampled <- function(threads) {
    withr::local_seed(1)
    with_threads(threads, fit_pam(x, 4, variant = "sampled", sample_size = 300))
  }
  fit <- sampled(2)
  expect_identical(sampled(1), fit)
  expect_identical(predict(fit, x), fit$clustering)
  expect_equal(
    fit$objective[["swap"]], mean(sqrt(rowSums((x - fit$medoids[fit$clustering, ])^2)))
  )
  expect_lt(fit$objective[["swap"]], 1.03 * fit_pam(x, 4)$objective[["swap"]])
  expect_output(print(fit), "best sample")
  withr::local_seed(1)
  from_dist <- fit_pam(dist(x), 4, variant = "sampled", sample_size = 300)
  expect_identical(from_dist$clustering, fit$clustering)
})

test_that("the sampled variant finds rows too rare for its samples", {
  withr::local_seed(1)
  x <- c(rep(0, 5000), 1, 2)
  fit <- fit_pam(x, 3, variant = "sampled", sample_size = 10)
  expect_identical(fit$clusinfo[, "size"], c(5000, 1, 1))
})

test_that("a tiny scale or a large offset changes no medoid", {
  x <- make_three_groups()
  for (k in c(1, 3)) {
    expect_identical(fit_pam(x * 1e-30, k)$id.med, fit_pam(x, k)$id.med)
    expect_identical(fit_pam(x + 1.7e9, k)$id.med, fit_pam(x, k)$id.med)
  }
})

test_that("bad input to fit_pam() is explained", {
  x <- make_three_groups()
  for (variant in c("original", "faster", "sampled")) {
    expect_refused(fit_pam(rep(1:2, 10), 3, variant = variant), "too_many_clusters")
  }
  expect_refused(fit_pam(x, 90), "too_many_clusters", "90 rows")
  expect_refused(fit_pam(x), "argument", "`k`")
  expect_refused(fit_pam(x, centers = 3), "argument", "`k`")
  expect_refused(fit_pam(x, 2, medoids = c(1, 1)), "argument", "different row numbers")
  expect_refused(fit_pam(x, 2, medoids = 1:2, nstart = 2), "argument", "fixed start")
  expect_refused(fit_pam(x, 2, sample_size = 20), "argument", "sampled")
  expect_refused(fit_pam(x, 5, variant = "sampled", sample_size = 5), "argument")
  expect_refused(fit_pam(seq_len(3e6), 2), "memory", "sampled")
})

test_that("a medoid fit prints briefly, draws nothing, and works with cluster", {
  skip_if_not_installed("cluster")
  withr::local_seed(1)
  before <- .Random.seed
  fit <- fit_pam(USArrests, 3)
  expect_identical(.Random.seed, before)
  expect_s3_class(fit, c("steady_pam", "pam", "partition"), exact = TRUE)
  expect_output(print(fit), "Michigan")
  expect_output(print(summary(fit)), "Isolated clusters")
  expect_identical(cluster::silhouette(fit)[, 1:3], fit$silinfo$widths)
  expect_identical(cluster_labels(fit), factor(fit$clustering))
})

test_that("predict() without rows, and tidy()'s names, work as for other fits", {
  fit <- fit_pam(ToothGrowth, 2, "gower")
  expect_identical(predict(fit, NULL), fit$clustering)
  expect_identical(tail(names(tidy(fit, col.names = letters[1:3])), 3), letters[1:3])
})
