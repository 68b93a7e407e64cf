# The published figures for 15 principal components of the NCI60 cell lines.

test_that("the gap statistic rises throughout, and the rule chooses one cluster", {
  x <- nci60_components()$x
  gap <- run_seeded(42, gap_statistic(x, k = 1:10, reps = 100, nstart = 50))$value
  expect_equal(
    round(gap$summary$gap, 3),
    c(0.344, 0.352, 0.387, 0.414, 0.439, 0.460, 0.485, 0.507, 0.524, 0.538)
  )
  expect_equal(round(range(gap$summary$SE.sim), 3), c(0.017, 0.019))
  expect_identical(gap$k, 1L)
})

test_that("PAC falls with k", {
  x <- nci60_components()$x
  consensus <- run_seeded(42, consensus_cluster(x, reps = 500, nstart = 1, iter.max = 10))
  expect_equal(
    round(consensus$value$summary$pac, 3),
    c(0.651, 0.645, 0.583, 0.419, 0.386, 0.333, 0.285, 0.252, 0.215)
  )
})

test_that("the clusters have the published Jaccard similarities", {
  x <- nci60_components()$x
  published <- list(
    c(0.906, 0.810), c(0.805, 0.702, 0.966, 0.651, 0.587),
    c(0.613, 0.583, 0.967, 0.638, 0.653, 0.817, 0.763, 0.651, 0.915, 0.786)
  )
  for (jaccard in published) {
    k <- length(jaccard)
    stability <- run_seeded(42, bootstrap_stability(x, k = k, reps = 300, nstart = 50))
    expect_equal(round(stability$value$summary$jaccard, 3), jaccard)
  }
})

test_that("k-means has the published silhouettes, and agreement with type and Ward", {
  nci60 <- nci60_components()
  fits <- lapply(2:10, function(k) {
    run_seeded(42 + k, fit_kmeans(nci60$x, k, nstart = 50))$value
  })
  widths <- lapply(fits, silhouette_widths, nci60$x)
  expect_equal(
    round(vapply(widths, function(width) mean(width[, "sil_width"]), 0), 3),
    c(0.177, 0.174, 0.178, 0.186, 0.193, 0.226, 0.231, 0.216, 0.231)
  )
  shown <- c(2, 5, 10)
  negative <- lapply(widths[shown - 1], function(width) {
    sort(unname(width[width[, "sil_width"] < 0, "cluster"]))
  })
  expect_equal(negative, list(c(2, 2), c(1, 1, 5, 5, 5, 5, 5), c(1, 1, 3, 3, 7)))

  scores <- function(other) {
    round(vapply(shown, function(k) {
      unname(unlist(cluster_agreement(fits[[k - 1]], other(k))[c("ari", "ami")]))
    }, numeric(2)), 3)
  }
  expect_equal(
    scores(function(k) nci60$metadata$type),
    rbind(c(0.129, 0.300, 0.410), c(0.213, 0.407, 0.540))
  )
  ward <- fit_hclust(nci60$x, "ward.D2")
  expect_equal(
    scores(function(k) cluster_labels(ward, k)),
    rbind(c(1, 0.601, 0.614), c(1, 0.696, 0.689))
  )
  expect_identical(unname(fits[[4]]$cluster == 1), nci60$metadata$type == "LEUKEMIA")
})
