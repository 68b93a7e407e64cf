test_that("two groups are significant, and a correlated Gaussian is not", {
  withr::local_seed(1)
  result <- test_split(scale(faithful), reps = 99)
  expect_identical(result$p_value, 0.01)
  fit <- kmeans(scale(faithful), 2, nstart = 5)
  expect_equal(result$splits$cluster_index, fit$tot.withinss / fit$totss)
  expect_output(print(result), "<= 0.010")
  p_values <- replicate(20, {
    test_split(matrix(rnorm(400), 50) + rnorm(50), reps = 19)$p_value
  })
  expect_lte(sum(p_values <= 0.05), 2)
})

test_that("the Bartlett factor gives the null distribution of independent columns", {
  withr::local_seed(1)
  job <- list(row_count = 12, start_count = 2, noise_variance = 1)
  factored <- c(job, list(variances = 9, noise_dimensions = 40))
  direct <- c(job, list(variances = c(9, rep(1, 40)), noise_dimensions = 0))
  in_r <- replicate(300, {
    fit <- kmeans(matrix(rnorm(12 * 41), 12) %*% diag(c(3, rep(1, 40))), 2, nstart = 2)
    fit$tot.withinss / fit$totss
  })
  for (null in list(factored, direct)) {
    expect_gt(ks.test(cpp_run_split_batch(null, 1000, FALSE), in_r)$p.value, 0.001)
  }
})

test_that("soft thresholding preserves the total variance", {
  withr::local_seed(1)
  for (shape in list(c(20, 300), c(200, 5), c(30, 1), c(10, 9))) {
    variances <- prcomp(matrix(rnorm(prod(shape)), shape[[1]]) + rnorm(shape[[1]]))$sdev^2
    null <- estimate_null_spectrum(variances, shape[[1]], shape[[2]])
    total <- sum(null$variances) + null$noise_variance * null$noise_dimensions
    expect_equal(total, sum(variances) / variances[[1]])
    expect_true(all(null$variances > null$noise_variance))
  }
})

test_that("a tree is tested from the root, with family-wise adjustment", {
  withr::local_seed(1)
  x <- make_three_groups()
  tree <- fit_hclust(x, "ward.D2")
  for (result in list(
    test_split(x, tree, reps = 199), test_split(x, tree, k = 5, reps = 199),
    test_split(x, cutree(tree, 5), reps = 199)
  )) {
    splits <- result$splits
    expect_identical(as.integer(cluster_labels(result)), rep(1:3, each = 30))
    expect_true(
      all(splits$p_value[-1] >= splits$p_value[splits$parent[-1]], na.rm = TRUE)
    )
    expect_equal(splits$p_value[splits$size == 60], 89 / 59 / 200)
  }
  expect_draws(autoplot(result))
  expect_refused(test_split(x, rep(1, 90)), "size", "two clusters")
  expect_refused(test_split(dist(x)), "type", "distances")
  expect_refused(test_split(x, tree$order[-1]), "size", "89")
})

test_that("a fit's scale is used, and futures give the same result", {
  skip_if_not_installed("future")
  x <- prepare_features(USArrests)
  fit <- withr::with_seed(1, fit_kmeans(x, 2))
  expected <- withr::with_seed(1, test_split(x, fit, reps = 20))
  expect_equal(withr::with_seed(1, test_split(USArrests, fit, reps = 20)), expected)
  previous_plan <- future::plan("multicore", workers = 2)
  withr::defer(future::plan(previous_plan))
  expect_identical(withr::with_seed(1, test_split(x, fit, reps = 20)), expected)
})
