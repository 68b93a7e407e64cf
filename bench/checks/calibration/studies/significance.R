# test_split() and test_consensus() on correlated Gaussian data.

# With `effect`, half of the rows are shifted by `design$shift` in a random direction.
simulate_rows <- function(design, effect) {
  columns <- seq_len(design$column_count)
  x <- matrix(rnorm(design$row_count * length(columns)), design$row_count)
  x <- switch(design$covariance,
    "correlation 0.5" = sqrt(0.5) * (x + rnorm(nrow(x))),
    "AR(1) 0.7" = x %*% chol(0.7^abs(outer(columns, columns, `-`))),
    "one variance of 10" = x * rep(ifelse(columns == 1, sqrt(10), 1), each = nrow(x))
  )
  direction <- rnorm(length(columns))
  direction <- effect * design$shift * direction / sqrt(sum(direction^2))
  x + outer(rep_len(0:1, nrow(x)), direction)
}

run_split_tests <- function(x) c("test_split()" = test_split(x, reps = 19)$p_value)

run_tree_tests <- function(x) {
  result <- test_split(x, fit_hclust(x, "ward.D2"), reps = 19)
  c("test_split(), any split of a tree" = min(result$p_value, na.rm = TRUE))
}

run_consensus_tests <- function(x) {
  consensus <- consensus_cluster(x, k = 2:4, nstart = 1, reps = 20)
  test <- test_consensus(consensus, x, reps = 19)
  c(
    "test_consensus(), k = 2" = test$p_value[[1]],
    "test_consensus(), any k, adjusted" = min(test$p_adjusted)
  )
}

define_gaussian_design <- function(run_tests, row_count, column_count, covariance, shift,
                                   set_count) {
  design <- list(
    row_count = row_count, column_count = column_count, covariance = covariance,
    shift = shift
  )
  define_design(
    sprintf("%d x %d, %s, shift %g", row_count, column_count, covariance, shift),
    function(effect) list(p_values = run_tests(simulate_rows(design, effect))),
    set_count = set_count, power_set_count = 30
  )
}

list(
  title = "Tests for groups",
  method = paste(
    "Rows are drawn from one Gaussian. For power, half of them are shifted by the stated",
    "distance in a random direction. Each test uses 19 simulations, and a consensus 20",
    "resamples of k-means at k = 2 to 4. These tests estimate their null covariance and",
    "can be conservative, so only the upper bound applies."
  ),
  has_lower_bound = FALSE,
  designs = list(
    define_gaussian_design(run_split_tests, 100, 2, "correlation 0.5", 4, 400),
    define_gaussian_design(run_split_tests, 100, 10, "AR(1) 0.7", 6, 300),
    define_gaussian_design(run_split_tests, 40, 300, "one variance of 10", 10, 200),
    define_gaussian_design(run_tree_tests, 60, 10, "correlation 0.5", 6, 300),
    define_gaussian_design(run_consensus_tests, 60, 5, "AR(1) 0.7", 6, 150),
    define_gaussian_design(run_consensus_tests, 40, 100, "correlation 0.5", 24, 240)
  )
)
