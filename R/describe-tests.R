# The row that records a test, and the choice between its textbook and permutation
# p-values.

confidence_quantile <- 0.975

# `p_textbook` is from the statistic's usual reference distribution, by default
# chi-squared on `df`.
new_test_row <- function(test, statistic = NA, df = NA, df_residual = NA,
                         effect_size = NA) {
  p_value <- compute_textbook_p(statistic, df, df_residual)
  list(
    test = test, statistic = as.double(statistic), df = as.double(df),
    df_residual = as.double(df_residual), p_value = p_value,
    effect_size = as.double(effect_size), p_textbook = p_value,
    permutations = 0L
  )
}

compute_textbook_p <- function(statistic, df, df_residual = NA) {
  if (all(is.na(df_residual))) {
    return(stats::pchisq(as.double(statistic), df, lower.tail = FALSE))
  }
  stats::pf(statistic, df, df_residual, lower.tail = FALSE)
}

# Fewer replicates where each takes many operations, to bound the time on large data.
choose_replicate_count <- function(operation_count) {
  as.integer(min(max(2e8 / operation_count, 999), 2999))
}

# Whether the error rates of a nominal 5% procedure, in simulation, are near enough to
# keep it.
is_calibrated <- function(error_rate) error_rate >= 0.04 & error_rate <= 0.06

# Keeps the textbook p-value of `test` if it holds its level over the permutations, whose
# statistics are `null_statistics` with textbook p-values `null_p`. Otherwise gives the
# permutation mid-p-value, which counts ties as half and so suits sparse tables.
calibrate_test <- function(test, null_statistics,
                           null_p = compute_textbook_p(null_statistics, test$df)) {
  holds_level <- is_calibrated(mean(null_p <= 0.05)) && mean(null_p <= 0.01) <= 0.02
  if (holds_level && !is.na(test$p_textbook)) {
    return(test)
  }
  tolerance <- 1e-9 * (1 + test$statistic)
  exceedances <- sum(null_statistics > test$statistic + tolerance) +
    sum(abs(null_statistics - test$statistic) <= tolerance) / 2
  test$permutations <- length(null_statistics)
  test$p_value <- (1 + exceedances) / (1 + test$permutations)
  test
}

# The Wald test that `differences`, with `covariance`, are all 0. It is an F test if
# `df_residual` is finite.
compute_wald_test <- function(name, differences, covariance, df_residual = Inf) {
  scale <- sqrt(diag(covariance))
  correlation <- covariance / outer(scale, scale)
  if (!all(is.finite(correlation)) || rcond(correlation) < 1e-12) {
    return(new_test_row("none: too little variation"))
  }
  scores <- as.vector(differences) / scale
  statistic <- sum(scores * solve(correlation, scores))
  df <- length(scores)
  if (is.infinite(df_residual)) {
    return(new_test_row(name, statistic, df))
  }
  # Korn and Graubard (1990) adjust for a covariance that rests on few sampling units.
  denominator_df <- df_residual - df + 1
  if (denominator_df < 1) {
    return(new_test_row("none: too few sampling units"))
  }
  new_test_row(
    paste(name, "F"), statistic * denominator_df / (df * df_residual), df, denominator_df
  )
}

# The differences of clusters 2 to `cluster_count` from cluster 1, a row for each.
build_baseline_contrasts <- function(cluster_count) cbind(-1, diag(cluster_count - 1))
