test_that("the test finds the groups, and the summary and the plot use it", {
  withr::local_seed(1)
  x <- make_three_groups()
  consensus <- consensus_cluster(x, k = 2:4, nstart = 5, reps = 20)
  test <- test_consensus(consensus, x, reps = 19)
  expect_identical(test$pac, consensus$summary$pac)
  expect_identical(test$p_value[[2]], 0.05)
  expect_true(all(test$p_adjusted >= test$p_value))
  summary <- summary(consensus, test = test)
  expect_identical(summary$null_pac, test$null_pac)
  expect_output(print(summary), "greatest at k = 3")
  boxes <- get_layer_data(expect_draws(autoplot(consensus, test = test)), "GeomCrossbar")
  expect_identical(boxes[[1]]$y, test$null_pac)
  expect_match(
    methods_paragraph(consensus, test = test), "John et al. 2020.*3, was chosen"
  )

  other <- consensus_cluster(x, k = 2:3, reps = 5)
  expect_refused(summary(other, test = test), "argument", "test_consensus")
  expect_refused(test_consensus(consensus, x + rnorm(180)), "rows", "clustered")
  expect_refused(test_consensus(consensus, dist(x)), "type", "distances")
})

test_that("null data has the covariance and the means of the data", {
  withr::local_seed(1)
  x <- matrix(rnorm(1200), 400) %*% matrix(c(2, 1, 0, 0, 1, 1, 0, 0, 3), 3) + 50
  last_sample <- NULL
  record_sample <- function(sample, k) {
    last_sample <<- sample
    rep_len(seq_len(k), nrow(sample))
  }
  consensus <- consensus_cluster(x, record_sample, 2, reps = 1, p_item = 1)
  expect_refused(test_consensus(consensus, x), "argument", "FUN")
  test_consensus(consensus, x, reps = 2, FUN = record_sample)
  expect_false(isTRUE(all.equal(c(last_sample), c(x))))
  expect_equal(cov(last_sample), cov(x), tolerance = 0.25, ignore_attr = TRUE)
  expect_equal(colMeans(last_sample), colMeans(x), tolerance = 0.02, ignore_attr = TRUE)
})

test_that("adjusted p-values hold their level among exchangeable data sets", {
  pac <- withr::with_seed(1, matrix(runif(4 * 20), 4))
  lowest <- vapply(1:20, function(index) {
    min(compare_with_null_pac(2:5, pac[, index], pac[, -index])$p_adjusted)
  }, 0)
  expect_identical(sum(lowest <= 0.05), 1L)
})
