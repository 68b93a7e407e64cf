test_that("the gap statistic is clusGap's, seed for seed", {
  skip_if_not_installed("cluster")
  cases <- list(
    list(x = make_blobs(270, 3), d.power = 1, spaceH0 = "scaledPCA"),
    list(x = cbind(make_likert(2, 50), 7), d.power = 2, spaceH0 = "original"),
    list(x = make_blobs(15, 40), d.power = 1.5, spaceH0 = "scaledPCA"),
    list(x = cbind(faithful$waiting[1:60]), d.power = 1, spaceH0 = "scaledPCA")
  )
  for (seed in seq_along(cases)) {
    settings <- c(cases[[seed]], nstart = 3, iter.max = 100)
    expected <- run_seeded(seed, do.call(
      cluster::clusGap,
      c(settings, FUNcluster = kmeans, K.max = 4, B = 5, verbose = FALSE)
    ))
    actual <- with_threads(1 + seed %% 2, run_seeded(
      seed, do.call(gap_statistic, c(settings, list(k = 1:4, reps = 5)))
    ))
    expect_equal(actual$value$Tab, expected$value$Tab, info = paste("seed", seed))
    expect_identical(actual$state, expected$state, info = paste("seed", seed))
  }
})

test_that("trees, and a function, see the references that clusGap draws", {
  skip_if_not_installed("cluster")
  x <- make_blobs(45, 4) + 100
  for (metric in c("euclidean", "manhattan")) {
    cut <- function(x, k) list(cluster = cutree(hclust(dist(x, metric), "average"), k))
    expected <- run_seeded(1, cluster::clusGap(x, cut, 4, B = 5, verbose = FALSE))
    native <- run_seeded(
      1, gap_statistic(x, fit_hclust, 1:4, method = "average", metric = metric, reps = 5)
    )
    expect_equal(native$value$Tab, expected$value$Tab)
    called <- run_seeded(1, gap_statistic(x, cut, 1:4, reps = 5))
    expect_equal(called$value$Tab, expected$value$Tab)
  }
})
