# Percentile intervals from refits of a mixture to resampled rows.

# For the class weights, the means and then the item probabilities, in the core's order:
# their `estimate`, `se`, `lower` and `upper`. `failed` counts the resamples replaced.
bootstrap_mixture_parameters <- function(fit, level, reps) {
  components <- get_components(fit)
  estimates <- c(components$weights, components$means, components$probabilities)
  check_score_memory(length(estimates), reps)
  settings <- fit$settings
  settings$models <- list_candidates(settings)$model[[fit$candidate]]
  boot <- cpp_bootstrap_parameters(fit$data, settings, reps, fit$z, components)
  values <- t(matrix(boot$values, length(estimates)))
  warn_few_replicates(nrow(values), reps, boot$failed)
  bounds <- compute_column_quantiles(values, c(1 - level, 1 + level) / 2)
  list(
    columns = list(
      estimate = estimates,
      se = if (nrow(values) > 1) compute_column_spreads(values) else NA * estimates,
      lower = bounds[1, ], upper = bounds[2, ]
    ),
    failed = boot$failed
  )
}

# apply(x, 2, quantile, probabilities), with one sort for all the columns.
compute_column_quantiles <- function(x, probabilities) {
  if (nrow(x) == 0) {
    return(matrix(NA_real_, length(probabilities), ncol(x)))
  }
  x[] <- x[order(col(x), x, method = "radix")]
  positions <- 1 + (nrow(x) - 1) * probabilities
  below <- x[floor(positions), , drop = FALSE]
  below + (positions - floor(positions)) * (x[ceiling(positions), , drop = FALSE] - below)
}
