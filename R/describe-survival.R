# Survival by cluster, from the survival package.

# Below this many events, a cluster's log-rank term and its intervals on the log scale
# are too far from normal.
min_asymptotic_events <- 30

describe_survival <- function(times, labels, sampling = NULL) {
  if (!is.null(sampling)) {
    abort("argument", c(
      "A {.cls Surv} outcome cannot be described with {.arg weights} or a {.arg design}.",
      i = "Use {.fn survey::svykm} and {.fn survey::svylogrank} on the cluster labels.",
      i = "For unweighted curves, describe {.code cluster_labels(fit)} with no weights."
    ))
  }
  groups <- drop_unused_levels(labels)
  check_cluster_pairs_memory(nlevels(groups), 32)
  clusters <- factor(levels(groups), levels(labels))
  fit <- survival::survfit(times ~ groups, conf.type = "log-log")
  # Each curve gets a first row, from before any event.
  steps <- unname(fit$strata) %||% length(fit$time)
  curve <- c(seq_along(steps), rep(seq_along(steps), steps))
  prepend <- function(first, values) {
    c(rep_len(first, length(steps)), values)[order(curve)]
  }
  is_small <- as.vector(
    rowsum(fit$n.event, rep(seq_along(steps), steps)) < min_asymptotic_events
  )
  fit <- use_score_intervals(fit, rep(is_small, steps), cumsum(steps) - steps + 1)
  first_lower <- ifelse(is_small, compute_survival_bounds(1, fit$n)$lower, 1)
  median_fit <- use_log_intervals(fit, rep(!is_small, steps))
  medians <- rbind(summary(median_fit, censored = TRUE, rmean = "none")$table)
  medians[first_lower <= 0.5, "0.95LCL"] <- NA
  list(
    survival = list(
      cluster = clusters, n = fit$n, events = as.integer(medians[, "events"]),
      median = unname(medians[, "median"]), lower = unname(medians[, "0.95LCL"]),
      upper = unname(medians[, "0.95UCL"])
    ),
    curves = list(
      cluster = clusters[sort(curve)],
      time = prepend(pmin(0, fit$time[cumsum(steps) - steps + 1]), fit$time),
      survival = prepend(1, fit$surv), lower = prepend(first_lower, fit$lower),
      upper = prepend(1, fit$upper), at_risk = prepend(fit$n, fit$n.risk),
      events = prepend(0, fit$n.event), censored = prepend(0, fit$n.censor)
    ),
    tests = compute_log_rank_test(times, groups)
  )
}

compute_survival_bounds <- function(survival, size) {
  compute_wilson_bounds(survival, size, stats::qnorm(confidence_quantile))
}

# Gives the rows of `fit` where `is_selected` Wilson's interval, for the sample size that
# has Greenwood's variance. At a survival of 0 or 1 that variance vanishes, and the size
# is Peto's. `first_rows` has the first row of each curve.
use_score_intervals <- function(fit, is_selected, first_rows) {
  previous <- replace(c(1, fit$surv)[seq_along(fit$surv)], first_rows, 1)
  sizes <- ifelse(
    fit$surv > 0 & fit$surv < 1, (1 - fit$surv) / (fit$surv * fit$std.err^2),
    fit$n.risk / previous
  )
  bounds <- compute_survival_bounds(fit$surv, sizes)
  fit$lower[is_selected] <- bounds$lower[is_selected]
  fit$upper[is_selected] <- bounds$upper[is_selected]
  fit
}

# Gives the rows of `fit` where `is_selected` survfit()'s default intervals, so that the
# medians' intervals are the usual ones.
use_log_intervals <- function(fit, is_selected) {
  rows <- which(is_selected & fit$surv > 0)
  ratio <- exp(stats::qnorm(confidence_quantile) * fit$std.err[rows])
  fit$lower[rows] <- fit$surv[rows] / ratio
  fit$upper[rows] <- pmin(fit$surv[rows] * ratio, 1)
  fit
}

compute_log_rank_test <- function(times, labels) {
  if (nlevels(labels) < 2) {
    return(new_test_row("none: one cluster"))
  }
  events <- times[, "status"]
  # With too few events to compare, the variance matrix is singular.
  fit <- if (any(events == 1)) {
    tryCatch(survival::survdiff(times ~ labels), error = function(error) NULL)
  }
  if (sum(fit$exp > 0) < 2) {
    return(new_test_row("none: too few events"))
  }
  test <- new_test_row("log-rank", fit$chisq, sum(fit$exp > 0) - 1)
  if (min(fit$exp) >= min_asymptotic_events) {
    return(test)
  }
  # Beyond this size a cluster's term is normal, so its other rows only cost time.
  size_limit <- ceiling(max(500, 10 * min_asymptotic_events / mean(events)))
  sizes <- pmin(sort(tabulate(labels)), size_limit)
  # survdiff() takes times that differ by rounding error as tied.
  time <- survival::aeqSurv(times)[, "time"]
  rows <- order(-time, events)[space_indices(length(time), sum(sizes))]
  operation_count <- sum(sizes) * (1 + length(sizes) / 8) + length(sizes)^3 / 8
  calibrate_test(test, cpp_permute_log_rank(
    time[rows], events[rows], sizes, choose_replicate_count(operation_count)
  ))
}
