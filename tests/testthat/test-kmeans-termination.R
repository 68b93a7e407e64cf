# A start that cycles uses up `iter.max` and is reported as not converged.
count_iterations <- function(x, k) {
  vapply(1:25, function(seed) {
    set.seed(seed)
    suppressWarnings(fit_kmeans(x, k, nstart = 1, iter.max = 1000))$iter
  }, numeric(1))
}

test_that("Hartigan-Wong terminates on values that differ in their last bits", {
  set.seed(1)
  x <- matrix(sample(c(0.3, 0.1 + 0.2, 0.7, 0.1 * 7), 200, replace = TRUE), 100)
  expect_lt(max(count_iterations(x, 12)), 100)
})

test_that("Hartigan-Wong terminates when one value is extreme", {
  x <- as.matrix(iris[1:4])
  x[7, 2] <- 1e20
  for (data in list(x, scale(x), scale(x, scale = FALSE), prcomp(x)$x)) {
    expect_lt(max(count_iterations(data[, ], 8)), 100)
  }
})
