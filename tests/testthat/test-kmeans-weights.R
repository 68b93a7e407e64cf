make_weighted_case <- function(seed, row_count = 150, column_count = 3, shift = 4) {
  withr::local_seed(seed)
  x <- matrix(rnorm(row_count * column_count), row_count) + shift * (1:row_count %% 3)
  weights <- sample(0:4, row_count, TRUE)
  repeated <- x[rep(seq_len(row_count), weights), , drop = FALSE]
  list(x = x, weights = weights, repeated = repeated)
}

sort_centres <- function(fit) unname(fit$centers[order(fit$centers[, 1]), ])

test_that("whole-number weights give the estimates of repeated rows", {
  for (seed in 1:3) {
    case <- make_weighted_case(seed, column_count = c(1, 3, 20)[[seed %% 3 + 1]])
    for (algorithm in c("Hartigan-Wong", "Lloyd", "MacQueen")) {
      fit <- fit_kmeans(case$x, 3, algorithm = algorithm, weights = case$weights)
      expected <- kmeans(case$repeated, 3, 100, 25)
      expect_equal(sort_centres(fit), sort_centres(expected))
      scale <- nrow(case$x) / sum(case$weights)
      sums <- c("totss", "tot.withinss", "betweenss")
      expect_equal(unlist(fit[sums]), scale * unlist(expected[sums]))
      expect_equal(sort(fit$weighted_size), scale * sort(expected$size))
      expect_identical(fit$size, tabulate(fit$cluster))
      expect_identical(predict(fit, case$x), fit$cluster)
    }
  }
})

test_that("weighted Lloyd takes the steps of repeated rows, seed for seed", {
  for (seed in 1:5) {
    case <- make_weighted_case(seed, shift = 0)
    set.seed(seed)
    fit <- fit_kmeans(case$x, 5, nstart = 3, algorithm = "Lloyd", weights = case$weights)
    set.seed(seed)
    expected <- kmeans(case$repeated, 5, 100, 3, "Lloyd")
    expect_identical(rep(fit$cluster, case$weights), expected$cluster)
    expect_identical(fit$iter, expected$iter)
  }
})

test_that("no single transfer improves a weighted Hartigan-Wong fit", {
  for (seed in 1:12) {
    set.seed(seed)
    x <- round(matrix(rnorm(400), 200), seed %% 3) + 1e4
    weights <- rlnorm(200, sdlog = seed / 2)
    fit <- expect_no_warning(fit_kmeans(x, 6, nstart = 1, weights = weights))
    squares <- apply(fit$centers, 1, function(centre) colSums((t(x) - centre)^2))
    own <- cbind(1:200, fit$cluster)
    totals <- matrix(fit$weighted_size, 200, 6, byrow = TRUE)
    join_costs <- replace(squares * totals / (totals + fit$weights), own, Inf)
    leave_costs <- squares[own] * totals[own] / (totals[own] - fit$weights)
    is_shared <- fit$size[fit$cluster] > 1
    expect_true(all((leave_costs <= join_costs + 1e-8)[is_shared, ]), label = seed)
    expect_equal(fit$tot.withinss, sum(fit$weights * squares[own]))
  }
})

test_that("weights are rescaled, and can be a column", {
  case <- make_weighted_case(1)
  fit_seeded <- function(x, ...) withr::with_seed(1, fit_kmeans(x, 3, ...))
  fit <- fit_seeded(case$x, weights = case$weights)
  expect_equal(sum(fit$weights), 150)
  expect_equal(fit_seeded(case$x, weights = 1000 * case$weights), fit)
  expect_identical(fit_seeded(case$x, weights = rep(7, 150)), fit_seeded(case$x))
  table <- data.frame(case$x, w = case$weights)
  by_name <- fit_seeded(table, weights = "w")
  expect_identical(by_name$cluster, fit$cluster)
  expect_identical(unname(predict(by_name, table)), fit$cluster)
  expect_identical(
    withr::with_options(
      list(steadyclust.threads = 2), fit_seeded(case$x, weights = case$weights)
    ),
    fit
  )
  given <- fit_kmeans(case$x, fit$centers, weights = case$weights)
  expect_equal(given$centers, fit$centers)
  single <- fit_kmeans(case$x, 1, weights = case$weights)
  expect_equal(c(single$centers), colMeans(case$repeated))
})

test_that("invalid weights are a classed error", {
  x <- as.matrix(iris[1:4])
  for (value in c(-1, NA, Inf)) {
    expect_error(
      fit_kmeans(x, 3, weights = replace(rep(1, 150), 7, value)), "row 7",
      class = "steadyclust_error_argument"
    )
  }
  for (weights in list(rep(0, 150), 1:3, "absent", letters)) {
    expect_error(fit_kmeans(x, 3, weights = weights), class = "steadyclust_error")
  }
  expect_error(
    fit_kmeans(x, 3, weights = rep(1:0, c(2, 148))),
    class = "steadyclust_error_too_many_clusters"
  )
})

test_that("printouts and descriptions use the fit's weights", {
  case <- make_weighted_case(2)
  fit <- fit_kmeans(case$x, 3, weights = case$weights)
  shares <- tabulate(rep(fit$cluster, case$weights)) / sum(case$weights)
  expect_equal(summary(fit)$share, shares)
  expect_equal(summary(fit)$radius^2, fit$withinss / (150 * shares))
  expect_output(print(fit), sprintf("Weighted shares: %.1f%%", 100 * shares[[1]]))
  expect_output(print(fit), "Weighted within-cluster sum of squares")
  expect_equal(c(describe_clusters(fit, case$x)$profiles$mean), c(fit$centers))
})

test_that("a resampled row keeps its weight", {
  set.seed(1)
  # The weights decide whether the first or the second column is split.
  x <- cbind(rep(c(0, 10), 60), rep(c(0, 6, 0, 6), each = 30)) + rnorm(240, sd = 0.1)
  weights <- ifelse(x[, 1] > 5, 0.001, 1)
  fit <- fit_kmeans(x, 2, weights = weights)
  expect_true(all(table(fit$cluster, x[, 2] > 3) %in% c(0, 60)))
  own <- bootstrap_stability(x, clusters = fit, reps = 10)
  direct <- bootstrap_stability(x, fit_kmeans, 2, weights = weights, reps = 10)
  for (stability in list(own, direct)) {
    expect_equal(tidy(stability)$jaccard, c(1, 1))
    expect_equal(cluster_agreement(cluster_labels(stability), fit)$ari, 1)
  }
})
