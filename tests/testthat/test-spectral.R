test_that("rings and groups of unequal density are found", {
  withr::local_seed(1)
  angle <- runif(900, 0, 2 * pi)
  rings <- rep(1:3, each = 300)
  radius <- rings + rnorm(900, sd = 0.1)
  x <- cbind(radius * cos(angle), radius * sin(angle))
  expect_gt(compute_ari(fit_spectral(x, 3)$cluster, rings), 0.98)
  groups <- rep(1:2, each = 200)
  x <- matrix(rnorm(800, sd = c(0.1, 1.5)[groups]), 400) + 2 * groups
  expect_gt(compute_ari(fit_spectral(x, 2)$cluster, groups), 0.9)
})

test_that("surplus components are joined by single linkage", {
  data <- make_groups()
  x <- data$x
  x[data$groups == 1, 1] <- x[data$groups == 1, 1] - 20
  expect_identical(fit_spectral(x, 3)$cluster, data$groups)
  expected <- c(2L, 1L, 1L)[data$groups]
  for (input in list(x, dist(x), build_neighbour_graph(x))) {
    expect_identical(fit_spectral(input, 2)$cluster, expected)
  }
  expect_error(
    fit_spectral(build_neighbour_graph(dist(x)), 2),
    class = "steadyclust_error_disconnected"
  )
  expect_identical(fit_spectral(x, 1)$k, 1L)
  expect_error(
    fit_spectral(x[c(1, 1, 2), ], 3), class = "steadyclust_error_too_many_clusters"
  )
})

test_that("an outlier does not take a cluster", {
  data <- make_groups(c(100, 100), distance = 5)
  fit <- withr::with_seed(1, fit_spectral(rbind(data$x, 1000), 2))
  expect_gt(compute_ari(fit$cluster[1:200], data$groups), 0.9)
  expect_output(print(fit), "gap after eigenvalue 2")
  expect_identical(autoplot(fit, "eigenvalues")$data$eigenvalue, fit$eigenvalues)
})
