expect_draws <- function(plot) {
  expect_gt(nrow(ggplot2::ggplot_build(plot)$data[[1]]), 0)
}

test_that("factoextra draws our results", {
  skip_if_not_installed("factoextra")
  withr::local_seed(1)
  withr::local_options(lifecycle_verbosity = "quiet")
  x <- prepare_features(USArrests)
  fit <- fit_kmeans(x, 3)
  expect_draws(factoextra::fviz_cluster(fit, x, geom = "point"))
  expect_draws(factoextra::fviz_cluster(fit_dbscan(x, 1.2), x, geom = "point"))
  expect_draws(factoextra::fviz_cluster(fit_pam(x, 3), geom = "point"))
  expect_draws(factoextra::fviz_mclust(fit_gmm(x, 2), "classification", geom = "point"))
  expect_draws(factoextra::fviz_mclust(fit_gmm(x, 1:3), "BIC"))
  expect_draws(
    factoextra::fviz_silhouette(silhouette_widths(fit, x), print.summary = FALSE)
  )
  expect_draws(factoextra::fviz_nbclust(x, fit_kmeans, "silhouette", k.max = 4))

  scree <- factoextra::fviz_eig(fit_pca(x, rank. = 2))
  expect_equal(scree$data$eig, c(62.006, 24.744, 8.914, 4.336), tolerance = 1e-4)
})

test_that("pheatmap takes our trees, distances and features", {
  skip_if_not_installed("pheatmap")
  withr::local_pdf(NULL)
  x <- prepare_features(USArrests)
  tree <- relabel_clusters(fit_hclust(x, "ward.D2"), c(Safe = 2, Violent = 1))
  map <- pheatmap::pheatmap(
    x,
    cluster_rows = tree, clustering_distance_cols = pairwise_distances(t(x)),
    annotation_row = data.frame(cluster = cluster_labels(tree)), silent = TRUE
  )
  expect_identical(map$tree_row$order, tree$order)
  expect_identical(map$tree_col$merge, hclust(dist(t(x)))$merge)
})

test_that("ComplexHeatmap takes our trees, labels and features", {
  skip_if_not_installed("ComplexHeatmap")
  withr::local_pdf(NULL)
  x <- prepare_features(USArrests)
  tree <- fit_hclust(x, "ward.D2")
  map <- ComplexHeatmap::draw(ComplexHeatmap::Heatmap(
    x,
    cluster_rows = tree,
    left_annotation = ComplexHeatmap::rowAnnotation(cluster = cluster_labels(tree, 3))
  ))
  expect_identical(ComplexHeatmap::row_order(map), tree$order)
})
