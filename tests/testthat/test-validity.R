test_that("noise is not a cluster, and its share is stated", {
  x <- c(0, 1, 2, 10, 11, 12, -50, 60)
  labels <- c(1, 1, 1, 2, 2, 2, 0, 0)
  widths <- silhouette_widths(labels, x, noise = 0)
  expect_identical(round(mean(widths[, "sil_width"]), 3), 0.866)
  expect_identical(attr(widths, "rows"), 1:6)
  expect_output(print(widths), "noise: 2 rows (25%)", fixed = TRUE)
  expect_identical(round(mean(silhouette_widths(labels, x)[, "sil_width"]), 3), 0.513)
  quality <- cluster_quality(fit_dbscan(x, eps = 1.5, minPts = 2), x)
  expect_equal(quality[1:4], data.frame(k = 2, n = 6, noise = 2, wss = 4))
  expect_equal(quality$silhouette, mean(widths[, "sil_width"]))
  expect_equal(c(quality$dunn, quality$davies_bouldin), c(4, 2 / 15))
})

test_that("indices are NA where they are undefined", {
  x <- make_three_groups()
  for (labels in list(rep(1, 90), 1:90)) {
    expect_true(all(is.na(silhouette_widths(labels, x)[, "sil_width"])))
    expect_true(all(is.na(cluster_quality(labels, x)[5:8])))
  }
  expect_equal(cluster_quality(rep(1, 90), x)$wss, sum(scale(x, scale = FALSE)^2))
  expect_identical(cluster_quality(rep(0, 90), x, noise = 0)$k, 0L)
  expect_refused(silhouette_widths(rep(0, 90), x, noise = 0), "size", "noise")
  expect_identical(cophenetic_correlation(fit_hclust(1:2), 1:2), NA_real_)
  expect_identical(cophenetic_correlation(fit_hclust(1:9, "single"), 1:9), NA_real_)
})

test_that("a fit is assessed in its own metric", {
  x <- make_blobs(60, 8)
  tree <- fit_hclust(x, "average", "pearson")
  d <- as.dist(1 - cor(t(x)))
  expect_equal(cophenetic_correlation(tree, x), cor(d, cophenetic(tree)))
  expect_equal(
    cophenetic_correlation(tree, x, "euclidean"), cor(dist(x), cophenetic(tree))
  )
  expect_equal(cluster_quality(tree, x, k = 3), cluster_quality(cutree(tree, 3), d))
  cubic <- fit_hclust(x, metric = "minkowski", p = 3)
  expect_equal(
    cophenetic_correlation(cubic, x), cor(dist(x, "minkowski", p = 3), cophenetic(cubic))
  )
  expect_refused(cophenetic_correlation(hclust(d), x), "argument", "`metric`")
  expect_refused(silhouette_widths(tree, d, "manhattan", k = 2), "argument", "<dist>")
})

test_that("labels may be of any type, named in another order, or missing", {
  tree <- fit_hclust(USArrests)
  labels <- cutree(tree, 3)
  widths <- silhouette_widths(labels, USArrests)
  expect_identical(rownames(widths), rownames(USArrests))
  expect_identical(silhouette_widths(rev(labels), USArrests)[, 1:3], widths[, 1:3])
  expect_identical(silhouette_widths(letters[labels], USArrests)[, 1:3], widths[, 1:3])
  expect_identical(silhouette_widths(10 * labels, USArrests)[, 1:2], 10 * widths[, 1:2])
  expect_equal(
    cophenetic_correlation(tree, USArrests[c(20:50, 1:19), ]),
    cophenetic_correlation(tree, USArrests)
  )
  expect_warning(
    quality <- cluster_quality(replace(labels, 1:2, NA), USArrests),
    class = "steadyclust_warning_missing"
  )
  expect_identical(quality, cluster_quality(labels[-(1:2)], USArrests[-(1:2), ]))
  expect_refused(silhouette_widths(unname(labels[-1]), USArrests), "size", "49 labels")
  expect_refused(cophenetic_correlation(tree, USArrests[-1, ]), "size", "each row")
})

test_that("offsets and extreme scales cost no accuracy", {
  x <- round(make_three_groups() * 1024) / 1024
  labels <- rep(1:3, each = 30)
  tree <- fit_hclust(x)
  expect_identical(cluster_quality(labels, x + 1.7e9), cluster_quality(labels, x))
  for (scale in c(1e-130, 1e130)) {
    expect_equal(cluster_quality(labels, x * scale)[5:8], cluster_quality(labels, x)[5:8])
    expect_equal(
      cophenetic_correlation(fit_hclust(x * scale), x * scale),
      cophenetic_correlation(tree, x)
    )
  }
})

test_that("with too many clusters to keep all the sums, the widths are the same", {
  x <- make_blobs(6000, 1)
  labels <- rep(1:3000, 2)
  rows <- c(1, 64, 65, 3001, 6000)
  expected <- vapply(rows, function(i) {
    sums <- rowsum(abs(x - x[i]), labels)
    inside <- sums[labels[i]]
    outside <- min(sums[-labels[i]]) / 2
    (outside - inside) / max(inside, outside)
  }, 0)
  expect_equal(with_threads(2, silhouette_widths(labels, x))[rows, "sil_width"], expected)
})

test_that("cluster's methods take our silhouettes", {
  skip_if_not_installed("cluster")
  x <- make_three_groups()
  labels <- rep(1:3, each = 30)
  fields <- c("si.summary", "clus.avg.widths", "clus.sizes", "avg.width")
  expect_equal(
    summary(silhouette_widths(labels, x))[fields],
    summary(cluster::silhouette(labels, dist(x)))[fields]
  )
})
