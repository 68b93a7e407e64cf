# 65,540 rows have more than 2^31 pairs. Points on a line have answers in closed form.

n <- 65540
line <- as.double(seq_len(n))

test_that("silhouettes and indices hold past 2^31 pairs", {
  half <- seq_len(n / 2)
  labels <- rep(1:2, each = n / 2)
  inside <- (half * (half - 1) + rev(half) * (rev(half) - 1)) / 2 / (n / 2 - 1)
  widths <- 1 - inside / (mean(line[-half]) - half)
  expect_equal(unname(silhouette_widths(labels, line)[, 3]), c(widths, rev(widths)))
  quality <- cluster_quality(labels, line)
  expect_equal(quality$wss, 2 * sum((half - mean(half))^2))
  expect_equal(quality$dunn, 1 / (n / 2 - 1))
})

test_that("trees and their cophenetic correlation hold past 2^31 pairs", {
  # The gaps widen, so single linkage joins each point at its gap from the one before.
  x <- line^2
  tree <- fit_hclust(x, "single")
  gaps <- diff(x)
  expect_identical(tree$height, gaps)
  earlier <- line[-n]
  sums <- earlier * x[-1] - cumsum(x)[-n]
  pairs <- n * (n - 1) / 2
  covariance <- function(products, a, b) products / pairs - a * b / pairs^2
  distance <- sum(sums)
  height <- sum(earlier * gaps)
  expected <- covariance(sum(sums * gaps), distance, height) / sqrt(
    covariance(n * sum((x - mean(x))^2), distance, distance) *
      covariance(sum(earlier * gaps^2), height, height)
  )
  expect_equal(cophenetic_correlation(tree, x), expected)
})
