# A numeric outcome by cluster: means, their standard errors, and Welch's test.

# `values` and `labels` have no NA, and `sampling` is from select_sampling_rows(). Returns
# the fields of new_cluster_estimates(), with the outcome's `test` and each cluster's
# `sd`.
estimate_means <- function(values, labels, sampling = NULL) {
  moments <- compute_group_moments(matrix(values), labels, sampling$weights)
  base <- compute_cluster_base(labels, sampling, moments$n)
  centred <- values - moments$centre
  residuals <- centred - moments$shift[labels]
  # Equal values leave rounding error in their mean, which is taken about the centre.
  magnitude <- abs(moments$mean) + abs(moments$centre)
  is_constant <- moments$squares <= (1e-14 * magnitude)^2 * base$total
  moments$squares[which(is_constant)] <- 0
  residuals[which(is_constant[labels])] <- 0
  covariance <- compute_total_covariance(residuals, labels, sampling, base)
  variance <- correct_variance(covariance$residual / base$total^2, base, sampling)
  estimates <- new_cluster_estimates(
    base, as.vector(moments$mean), variance, covariance, df = base$df
  )
  estimates$sd <- as.vector(compute_group_sds(moments))
  shape <- summarise_residuals(residuals, labels, estimates$sd, base)
  get_groups <- function() split_sampling_weights(labels, sampling, shape$size_limit)
  estimates <- adjust_for_skewness(estimates, values, shape, get_groups)
  if (is.null(sampling$design)) {
    estimates$test <- test_equal_means(
      estimates, centred, moments$shift, shape, get_groups
    )
    estimates$is_large_sample <- all(shape$is_normal) && all(base$effective_size >= 100)
  } else {
    estimates$test <- test_equal_estimates("Wald", estimates, NULL, sampling$df)
  }
  sums <- compute_weighted_squares(moments)
  if (sum(base$n > 0) > 1) {
    estimates$test$effect_size <- divide_or_na(sums$between, sums$total)
  }
  estimates
}

# The `pool` of standardised residuals, whether each cluster's mean `is_normal` enough
# for t and F to need no check, and the `size_limit` at which any mean is. A mean's error
# in level is proportional to skewness^2 / n (Cochran 1977, section 2.15).
summarise_residuals <- function(residuals, labels, sd, base) {
  pool <- residuals / sd[labels]
  pool <- pool[is.finite(pool)]
  squares <- pool * pool
  squared_skewness <- if (length(pool) > 0) {
    mean(squares * pool)^2 / mean(squares)^3
  } else {
    0
  }
  list(
    pool = pool, size_limit = ceiling(max(500, 200 * squared_skewness)),
    is_normal = base$n == 0 |
      base$effective_size >= max(10, 50 * squared_skewness) & sd > 0 & !is.na(sd)
  )
}

# Each cluster's sampling weights, in increasing order and thinned evenly to `size_limit`.
split_sampling_weights <- function(labels, sampling, size_limit) {
  weights <- split(sampling$weights %||% rep(1, length(labels)), labels)
  lapply(unname(weights), function(group) {
    sort(group)[space_indices(length(group), size_limit)]
  })
}

space_indices <- function(size, limit) {
  if (size <= limit) seq_len(size) else ceiling((seq_len(limit) - 0.5) * size / limit)
}

# Resampled means with bias-corrected variances, and the groups' effective `sizes`. A
# group of equal values is given the variance of the pool.
resample_means <- function(pool, groups, with_replacement) {
  replicate_count <- choose_replicate_count(sum(lengths(groups)))
  draws <- cpp_resample_group_means(sort(pool), groups, replicate_count, with_replacement)
  sizes <- vapply(groups, function(weights) sum(weights)^2 / sum(weights^2), 0)
  draws$variances <- replace_zero_variances(
    draws$variances * sizes / (sizes - 1), pool, sizes
  )
  c(draws, list(sizes = sizes))
}

replace_zero_variances <- function(variances, pool, sizes) {
  variances + (variances == 0) * stats::var(pool) / sizes
}

# Where t intervals would not cover, a bootstrap-t sets their margins. The residuals of
# all clusters are resampled together, since a small cluster understates its own tail.
# Even the pool understates it, so the margin on the short side shrinks only half way.
adjust_for_skewness <- function(estimates, values, shape, get_groups) {
  clusters <- which(!shape$is_normal & estimates$n > 1)
  if (length(clusters) == 0 || length(shape$pool) == 0) {
    return(estimates)
  }
  limits <- range(values)
  if (all(values == limits[[1]] | values == limits[[2]])) {
    return(use_wilson_margins(estimates, limits))
  }
  draws <- resample_means(shape$pool, get_groups()[clusters], TRUE)
  t_statistics <- (draws$means - mean(shape$pool)) / sqrt(draws$variances)
  critical <- stats::qt(confidence_quantile, estimates$df[clusters])
  se <- sqrt(replace_zero_variances(estimates$variance[clusters], values, draws$sizes))
  is_kept <- is_calibrated(rowMeans(abs(t_statistics) > critical)) &
    estimates$variance[clusters] > 0
  for (index in which(!is_kept)) {
    cluster <- clusters[[index]]
    quantiles <- stats::quantile(
      t_statistics[index, ], c(confidence_quantile, 1 - confidence_quantile),
      names = FALSE
    )
    ratios <- abs(quantiles) / critical[[index]]
    ratios <- pmax(ratios, (1 + ratios) / 2)
    # A cluster of equal values has the variance of all rows, and so their t quantile.
    if (estimates$variance[[cluster]] == 0) {
      ratios[] <- stats::qt(confidence_quantile, length(values) - 1) / critical[[index]]
    }
    margins <- se[[index]] * ratios
    # Tied values give extreme quantiles, so a margin grows only to the outcome's range.
    widest <- abs(limits - estimates$estimate[[cluster]]) / critical[[index]]
    margins <- pmin(margins, pmax(widest, se[[index]]))
    estimates$lower_se[[cluster]] <- margins[[1]]
    estimates$upper_se[[cluster]] <- margins[[2]]
  }
  estimates
}

test_equal_means <- function(estimates, values, means, shape, get_groups) {
  present <- which(estimates$n > 0)
  if (length(present) < 2) {
    return(new_test_row("none: one cluster"))
  }
  variances <- estimates$variance[present]
  is_constant <- length(shape$pool) == 0 &&
    diff(range(means[present])) <= 1e-14 * max(abs(estimates$estimate[present]))
  if (anyNA(variances) || is_constant) {
    return(new_test_row("none: it does not vary in some cluster"))
  }
  sizes <- estimates$effective_size[present]
  observed <- compute_welch_statistics(
    matrix(means[present]), matrix(replace_zero_variances(variances, values, sizes)),
    sizes
  )
  df <- length(present) - 1
  test <- new_test_row("Welch's F", observed$statistic, df, observed$df_residual)
  if (all(shape$is_normal)) {
    return(test)
  }
  if (any(variances == 0)) test$p_textbook <- NA_real_
  # In order of size, so that the numbering of the clusters does not change the result.
  draws <- resample_means(values, get_groups()[present][order(sizes)], FALSE)
  null <- compute_welch_statistics(draws$means, draws$variances, draws$sizes)
  calibrate_test(
    test, null$statistic, compute_textbook_p(null$statistic, df, null$df_residual)
  )
}

# Welch (1951), for each column of `means` and of their `variances`.
compute_welch_statistics <- function(means, variances, sizes) {
  count <- length(sizes)
  precisions <- 1 / variances
  shares <- precisions / rep(colSums(precisions), each = count)
  imbalance <- colSums((1 - shares)^2 / (sizes - 1)) / (count^2 - 1)
  deviations <- means - rep(colSums(shares * means), each = count)
  list(
    statistic = colSums(precisions * deviations^2) /
      ((count - 1) * (1 + 2 * (count - 2) * imbalance)),
    df_residual = 1 / (3 * imbalance)
  )
}
