test_that("each row has the clustering's quality and agreements", {
  x <- scale(iris[1:4])
  means <- fit_kmeans(x, x[c(1, 51, 101), ])
  tree <- fit_hclust(x, "average", "pearson")
  density <- fit_dbscan(x, 0.6)
  table <- compare_clusterings(
    x, means, tree = tree, density, truth = iris$Species, k = 3
  )
  expect_identical(table$clustering, c("means", "tree", "density"))
  expect_identical(table$metric, c("euclidean", "pearson", "euclidean"))
  expect_identical(table$dunn[[2]], cluster_quality(tree, x, k = 3)$dunn)
  expect_identical(table$noise, c(0L, 0L, sum(density$cluster == 0)))
  expect_identical(table$ami[[3]], cluster_agreement(density, iris$Species)$ami)
  expect_identical(table$ari_tree[1:2], c(cluster_agreement(means, tree, k = 3)$ari, 1))
  expect_identical(attr(table, "labels")$density, cluster_labels(density))
  expect_output(print(table), "different metrics.*with the truth.*each other")
  expect_output(print(table[c("clustering", "ari")]), "clustering +ari")

  fixed <- compare_clusterings(x, list(tree = tree), metric = "euclidean", k = 3)
  expect_identical(fixed$dunn, cluster_quality(tree, x, "euclidean", k = 3)$dunn)
})

test_that("one cluster among noise has no scores", {
  x <- make_three_groups()
  truth <- rep(1:3, each = 30)
  table <- compare_clusterings(dist(x), lone = +(truth == 1), truth = truth, noise = 0)
  expect_identical(c(table$ari, table$silhouette), c(NA_real_, NA_real_))
})

test_that("the truth may still have the omitted rows", {
  x <- suppressMessages(prepare_features(airquality[1:4], na = "omit"))
  fit <- fit_kmeans(x, x[1:2, ])
  expected <- cluster_agreement(fit, airquality$Month)$ari
  for (data in list(x, as.matrix(x))) {
    expect_identical(
      compare_clusterings(data, fit, truth = airquality$Month)$ari, expected
    )
  }
})

test_that("errors name the invalid clustering", {
  x <- make_three_groups()
  expect_refused(compare_clusterings(x), "argument", "no clusterings")
  expect_refused(compare_clusterings(x, short = 1:5), "size", "short")
  expect_refused(compare_clusterings(x, ward = fit_hclust(x)), "argument", "ward")
  expect_refused(compare_clusterings(x, a = 1:90, a = 1:90), "argument", '"a"')
})

test_that("a factor's noise stays noise when `noise` names another label", {
  x <- make_three_groups()
  fit <- fit_dbscan(x, 0.7)
  table <- compare_clusterings(x, a = cluster_labels(fit), b = fit$cluster, noise = 0)
  expect_identical(table$noise, rep(sum(fit$cluster == 0), 2))
})

test_that("`k` cuts the trees of the cluster package too", {
  skip_if_not_installed("cluster")
  x <- make_three_groups()
  tree <- cluster::agnes(x)
  expect_identical(compare_clusterings(x, tree, k = 3)$k, 3L)
  expect_identical(dim(cluster_agreement(tree, rep(1:3, 30), k = 2)$table), 2:3)
  expect_identical(levels(cluster_labels(relabel_clusters(tree, c(A = 2)))), c("A", "1"))
})
