draw_labels <- function(seed, n, k) {
  withr::local_seed(seed)
  sample(c(seq_len(k), sample.int(k, n - k, TRUE)))
}

davies_bouldin <- function(x, labels) {
  centres <- rowsum(x, labels) / tabulate(labels)
  scatter <- tapply(sqrt(rowSums((x - centres[labels, ])^2)), labels, mean)
  ratios <- outer(scatter, scatter, "+") / as.matrix(dist(centres))
  diag(ratios) <- 0
  mean(apply(ratios, 1, max))
}

test_that("silhouettes are cluster's, neighbours under ties included", {
  skip_if_not_installed("cluster")
  for (seed in 1:12) {
    n <- c(5, 63, 64, 65, 257, 400)[[1 + seed %% 6]]
    x <- if (seed > 6) make_likert(seed, n, 2) else make_blobs(n, seed, seed = seed)
    labels <- draw_labels(seed, n, min(n - 1, 1 + 3 * seed))
    reference <- cluster::silhouette(labels, dist(x))[, 1:3]
    for (given in list(x, dist(x))) {
      ours <- with_threads(1 + seed %% 2, silhouette_widths(labels, given))
      expect_equal(ours[, 1:3], reference, tolerance = 1e-13, label = paste("seed", seed))
    }
  }
})

test_that("quality indices are fpc's", {
  skip_if_not_installed("fpc")
  for (seed in 1:6) {
    n <- 20 + 50 * seed
    x <- if (seed > 3) make_likert(seed, n) else make_blobs(n, 1 + seed, seed = seed)
    labels <- cutree(hclust(dist(x)), 1 + seed)
    reference <- fpc::cluster.stats(dist(x), labels, sepindex = FALSE, wgap = FALSE)
    expected <- data.frame(
      k = 1 + seed, n = n, noise = 0, wss = reference$within.cluster.ss,
      silhouette = reference$avg.silwidth, calinski_harabasz = reference$ch,
      davies_bouldin = davies_bouldin(x, labels), dunn = reference$dunn
    )
    ours <- with_threads(2, cluster_quality(labels, x))
    expect_equal(ours, expected, tolerance = 1e-10, label = paste("seed", seed))
    expect_identical(with_threads(1, cluster_quality(labels, dist(x))), ours)
  }
})

test_that("cophenetic correlation is that of stats, also where heights fall", {
  for (seed in seq_along(all_linkages)) {
    for (n in c(3, 64, 65, 330)) {
      x <- if (n == 65) make_likert(seed, n) else make_blobs(n, 4, seed = seed)
      d <- dist(x)
      tree <- hclust(d, all_linkages[[seed]])
      ours <- with_threads(2, cophenetic_correlation(tree, x))
      label <- paste("seed", seed, "and n", n)
      expect_equal(ours, cor(d, cophenetic(tree)), tolerance = 1e-11, label = label)
      expect_identical(with_threads(1, cophenetic_correlation(tree, d)), ours)
    }
  }
})

test_that("several labelings in one pass get their own mean widths", {
  x <- make_blobs(300, 3)
  labelings <- lapply(1:5, function(k) draw_labels(k, 300, k + 1) - 1L)
  labelings[[3]][1:9] <- NA
  alone <- vapply(labelings, function(id) {
    mean(silhouette_widths(replace(id, is.na(id), 0L), x, noise = 0)[, "sil_width"])
  }, 0)
  expect_equal(compute_mean_silhouettes(labelings, mold_points(x)), alone)
  expect_identical(is.na(alone), c(TRUE, FALSE, FALSE, FALSE, FALSE))
})

test_that("large wide data, which is measured by dot products, scores as its dist does", {
  wide <- make_blobs(520, 140)
  sets <- list(
    wide = wide, offset = make_blobs(520, 20) + 1.7e9,
    repeated = wide[rep(1:52, 10), 1:20],
    tight = wide[, 1:20] * 1e-7 + rep(c(0, 1, 5, 9), 130),
    tied = (make_likert(1, 520, 16) > 2) / 3
  )
  for (name in names(sets)) {
    x <- sets[[name]]
    d <- pairwise_distances(x)
    labels <- if (name == "tight") rep(1:8, 65) else draw_labels(1, 520, 200)
    ours <- with_threads(2, silhouette_widths(labels, x))[, 1:3]
    exact <- silhouette_widths(labels, d)[, 1:3]
    expect_equal(ours, exact, tolerance = 1e-12, label = name)
    expect_identical(with_threads(1, silhouette_widths(labels, x))[, 1:3], ours)
    expect_equal(cluster_quality(labels, x), cluster_quality(labels, d), label = name)
    tree <- fit_hclust(d, "average")
    expect_equal(cophenetic_correlation(tree, x), cophenetic_correlation(tree, d))
  }
})
