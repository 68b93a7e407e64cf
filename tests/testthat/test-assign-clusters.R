make_cohort <- function(n = 400, p = 30) {
  x <- make_blobs(n, p) + 5
  dimnames(x) <- list(paste0("s", seq_len(n)), paste0("g", seq_len(p)))
  x
}

test_that("rows go to the nearest centroid on the shared features", {
  all <- make_cohort()
  x <- all[1:100, ]
  new <- cbind(all[101:400, 30:6], other = 1)
  tree <- fit_hclust(x, "ward.D2")
  centroids <- (rowsum(x, cutree(tree, 3)) / tabulate(cutree(tree, 3)))[, 6:30]
  oracles <- list(
    pearson = 1 - cor(t(all[101:400, 6:30]), t(centroids)),
    spearman = 1 - cor(t(all[101:400, 6:30]), t(centroids), method = "spearman"),
    euclidean = as.matrix(dist(rbind(centroids, all[101:400, 6:30])))[-(1:3), 1:3]
  )
  for (metric in names(oracles)) {
    expect_message(found <- assign_clusters(tree, x, new, metric, k = 3), "25 of 30")
    sorted <- unname(apply(oracles[[metric]], 1, sort))
    expect_equal(found$distance, sorted[1, ])
    expect_equal(found$margin, sorted[2, ] - sorted[1, ])
    expect_equal(oracles[[metric]][cbind(1:300, as.integer(found$.cluster))], sorted[1, ])
  }
  expect_identical(rownames(found), rownames(new))
  expect_identical(attr(found, "overlap")$absent, paste0("g", 1:5))
  expect_output(print(found), "300 rows.*25 of 30 features.*s110.*every row")
  expect_output(print(found["margin"]), "s400")
})

test_that("new rows are put on the scale of the old, once", {
  raw <- make_cohort(100)
  x <- prepare_features(raw)
  fit <- fit_kmeans(x, x[1:3, ])
  assign <- function(new, data = x) assign_clusters(fit, data, new, "euclidean")$.cluster
  expected <- unname(cluster_labels(fit))[1:40]
  expect_identical(assign(raw[1:40, ]), expected)
  expect_identical(assign(raw[1, ]), expected[1])
  expect_identical(assign(x[1:40, ]), expected)
  expect_identical(assign(I(as.matrix(x)[1:40, ])), expected)
  expect_identical(assign(raw[1:40, ], scale(raw)), expected)
  expect_length(assign(raw[0, ]), 0)
  expect_identical(assign(as.matrix(x))[1:40], expected)
  expect_message(far <- assign(raw * 100), "resemble no cluster")
  expect_true(all(is.na(far)))
  expect_identical(assign(x[1:40, ], raw), expected)
  expect_refused(assign(x, I(raw)), "scale", "both or neither")
  expect_refused(assign_clusters(fit$cluster, raw, x), "scale", "both or neither")
  expect_warning(
    assign(prepare_features(raw[1:40, ])), class = "steadyclust_warning_scale"
  )
})

test_that("too little overlap is refused", {
  x <- make_cohort(20)
  labels <- rep(1:2, 10)
  expect_refused(assign_clusters(labels, x, x[, 1:14]), "columns", "14 of the 30")
  assign <- function(new) suppressWarnings(assign_clusters(labels, x, new))
  expect_identical(assign(t(x)), assign(x))
  expect_refused(assign_clusters(labels, x[, 1:2], x), "columns", "euclidean")
  expect_refused(assign_clusters(labels, unname(x), x[, -1]), "columns", "29 columns")
  fit <- fit_kmeans(x, x[1:2, ])
  expect_message(assign_clusters(fit, x, x[, 1:14], min_overlap = 0.4), "14 of 30")
})

test_that("noise has no centroid, and missing values are skipped", {
  x <- cbind(a = c(0, 1, 10, 11, 50), b = c(0, 1, 10, 11, 50))
  new <- rbind(c(49, 49), c(NA, 2), c(NA, NA))
  expect_warning(
    found <- assign_clusters(c(1, 1, 2, 2, 0), x, new, "euclidean", noise = 0), "row 3"
  )
  expect_identical(found$.cluster, factor(c(2, 1, NA)))
  expect_identical(assign_clusters(rep(1, 5), x, x, "euclidean")$margin, rep(NA_real_, 5))
})

test_that("each row has its similarity to every centroid, and a confidence", {
  x <- as.matrix(iris[1:4])
  centroids <- rowsum(x, iris$Species) / 50
  columns <- paste0("similarity_", levels(iris$Species))
  pearson <- as.data.frame(assign_clusters(iris$Species, x, x))
  expect_equal(as.matrix(pearson[columns]), cor(t(x), t(centroids)), ignore_attr = TRUE)
  new <- rbind(centroids[2, ], colMeans(centroids[2:3, ]))
  assigned <- assign_clusters(iris$Species, x, new, "euclidean")
  expect_equal(assigned$confidence, c(1, 0))
  distances <- as.matrix(dist(rbind(new, centroids)))[1:2, 3]
  expect_equal(assigned$similarity_setosa, 1 / (1 + distances), ignore_attr = TRUE)
})
