# Intervals and tests for linear combinations of the clusters' means or shares.

# One mean or share for each cluster of `base`. An interval's margins are `lower_se` and
# `upper_se` times the t quantile on `df`. They differ for shares and skewed means.
new_cluster_estimates <- function(base, estimate, variance, covariance, df) {
  se <- sqrt(variance)
  c(base[c("n", "total", "effective_size", "is_weighted")], list(
    estimate = estimate, variance = variance, covariance = covariance, lower_se = se,
    upper_se = se, df = rep_len(df, length(se)), limits = c(-Inf, Inf)
  ))
}

# `estimate`, `se`, `lower` and `upper` of each cluster, as it was assigned.
get_assigned_intervals <- function(estimates) {
  critical <- stats::qt(confidence_quantile, estimates$df)
  sandwich_se <- sqrt(estimates$covariance$residual) / estimates$total
  se <- sqrt(estimates$variance)
  list(
    estimate = estimates$estimate,
    se = if (estimates$is_weighted) replace(sandwich_se, is.na(se), NA) else se,
    lower = estimates$estimate - critical * estimates$lower_se,
    upper = estimates$estimate + critical * estimates$upper_se
  )
}

# The class means as `coefficients` of the assigned clusters' means, with their sandwich
# `covariance`. `bch_weights[s, t]` is the weight in class t of a row assigned to s; NULL
# leaves the means as they are.
linearise_estimates <- function(estimates, bch_weights) {
  count <- length(estimates$n)
  weights <- t(bch_weights %||% diag(count))
  weights <- weights / as.vector(weights %*% estimates$total)
  weights[!is.finite(weights)] <- 0
  coefficients <- weights * rep(estimates$total, each = count)
  means <- replace(estimates$estimate, estimates$n == 0, 0)
  corrected <- as.vector(coefficients %*% means)
  gradient <- cbind(weights, weights * outer(-corrected, means, "+"))
  covariance <- expand_total_covariance(estimates$covariance)
  list(
    estimate = corrected, coefficients = coefficients,
    covariance = gradient %*% covariance %*% t(gradient)
  )
}

# `estimate`, `se`, `lower`, `upper` and `p_value` for each row of `contrasts`, which has
# a column for each class. The clusters' margins are combined by the method of variance
# estimates recovery (Zou and Donner 2008). That gives Welch's t for the difference of two
# means, and Newcombe's (1998) score interval for two shares.
combine_estimates <- function(estimates, bch_weights, contrasts) {
  linear <- linearise_estimates(estimates, bch_weights)
  coefficients <- contrasts %*% linear$coefficients
  add_variances <- function(variances, squares = coefficients^2) {
    as.vector(squares %*% replace(variances, !is.finite(variances), 0))
  }
  sandwich <- pmax(rowSums((contrasts %*% linear$covariance) * contrasts), 0)
  # What the random cluster sizes, and a design's covariances between clusters, add.
  remainder <- sandwich - add_variances(estimates$covariance$residual / estimates$total^2)
  # BCH takes the classification table as known, so it keeps the wider margins.
  net_skew <- if (is.null(bch_weights)) compute_net_skew(estimates, coefficients) else 1
  combine_margins <- function(same_side, other_side) {
    skewed <- add_variances(same_side^2, pmax(coefficients, 0)^2) +
      add_variances(other_side^2, pmin(coefficients, 0)^2)
    symmetric <- add_variances(estimates$variance)
    sqrt(pmax(remainder + net_skew * skewed + (1 - net_skew) * symmetric, 0))
  }
  lower_se <- combine_margins(estimates$lower_se, estimates$upper_se)
  upper_se <- combine_margins(estimates$upper_se, estimates$lower_se)
  # Satterthwaite's degrees of freedom.
  variances <- (estimates$lower_se^2 + estimates$upper_se^2) / 2
  df <- add_variances(variances)^2 / add_variances(
    variances^2 / estimates$df, coefficients^4
  )
  df <- pmin(replace(df, is.na(df), Inf), estimates$covariance$df %||% Inf)
  critical <- stats::qt(confidence_quantile, df)
  estimate <- as.vector(contrasts %*% linear$estimate)
  statistic <- divide_or_na(abs(estimate), ifelse(estimate > 0, lower_se, upper_se))
  is_undefined <- abs(contrasts) %*% (estimates$n == 0) > 0 |
    abs(coefficients) %*% is.na(estimates$lower_se) > 0
  variance <- if (estimates$is_weighted) {
    sandwich
  } else {
    remainder + add_variances(estimates$variance)
  }
  uncertainty <- list(
    se = sqrt(pmax(variance, 0)),
    lower = estimate - critical * lower_se, upper = estimate + critical * upper_se,
    p_value = 2 * stats::pt(-statistic, df)
  )
  c(
    list(estimate = replace(estimate, abs(contrasts) %*% (estimates$n == 0) > 0, NA)),
    lapply(uncertainty, replace, is_undefined, NA)
  )
}

# For each row of `coefficients`, the fraction of its means' skewness that remains in the
# combination. Third cumulants add with the cubes of the coefficients, so the difference
# of two equally skewed means is symmetric, and needs no wider margins than Welch's.
compute_net_skew <- function(estimates, coefficients) {
  if (all(is.finite(estimates$limits)) || any(estimates$variance == 0, na.rm = TRUE)) {
    return(1)
  }
  cumulants <- estimates$variance * (estimates$upper_se - estimates$lower_se)
  cumulants[is.na(cumulants)] <- 0
  total <- as.vector(abs(coefficients)^3 %*% abs(cumulants))
  ifelse(total > 0, abs(as.vector(coefficients^3 %*% cumulants)) / total, 1)
}

# The Wald test that the classes with rows have equal means.
test_equal_estimates <- function(name, estimates, bch_weights, df_residual = Inf) {
  present <- estimates$n > 0
  if (sum(present) < 2) {
    return(new_test_row("none: one cluster"))
  }
  linear <- linearise_estimates(estimates, bch_weights)
  contrasts <- build_baseline_contrasts(sum(present))
  compute_wald_test(
    name, contrasts %*% linear$estimate[present],
    contrasts %*% linear$covariance[present, present] %*% t(contrasts), df_residual
  )
}

# A row for each pair of clusters: the `first` less the `second`.
build_pairwise_contrasts <- function(cluster_count) {
  pairs <- which(lower.tri(diag(cluster_count)), arr.ind = TRUE)
  identity <- diag(cluster_count)
  list(
    first = pairs[, 2], second = pairs[, 1],
    matrix = identity[pairs[, 2], , drop = FALSE] - identity[pairs[, 1], , drop = FALSE]
  )
}
