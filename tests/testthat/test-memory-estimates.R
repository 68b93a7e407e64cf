test_that("a tree's memory estimate is quadratic only if it copies the distances", {
  x <- make_three_groups()
  estimate_per_pair <- function(x, method, row_count, metric = NULL) {
    points <- mold_metric_points(x, metric, 2)
    round(cpp_estimate_hclust_memory(points, method, row_count) / choose(row_count, 2))
  }
  expect_identical(estimate_per_pair(x, "ward.D2", 20000), 8)
  expect_identical(estimate_per_pair(x, "ward.D2", 20001), 0)
  expect_identical(estimate_per_pair(x, "ward.D2", 20001, "manhattan"), 8)
  expect_identical(estimate_per_pair(x, "single", 20001, "manhattan"), 0)
  expect_identical(estimate_per_pair(dist(x), "ward.D2", 20001), 8)
  expect_identical(estimate_per_pair(dist(x), "single", 5000), 0)
})

test_that("the memory estimate of sampled PAM counts its table and its draws", {
  settings <- list(variant = "sampled", nstart = 30000L, sample_size = 0L)
  expect_identical(cpp_estimate_pam_memory(1e6, 5, settings), 8 * (1005^2 + 3e7))
})
