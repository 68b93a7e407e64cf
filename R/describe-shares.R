# A categorical outcome by cluster: shares, Wilson intervals and Pearson's test. Memory
# grows with the rows plus the cells of the table, never with their product.

# `values` is a factor with no NA and no unused level. Returns `levels`, the result of
# new_cluster_estimates() for each level, and the outcome's `test`.
estimate_shares <- function(values, labels, sampling = NULL) {
  sum_cells <- function(weights) sum_by_cell(weights, labels, values, nlevels(values))
  totals <- sum_cells(sampling$weights)
  squares <- if (is.null(sampling)) totals else sum_cells(sampling$weights^2)
  base <- compute_cluster_base(labels, sampling)
  shares <- totals / replace(base$total, base$n == 0, NA)
  levels <- lapply(seq_len(nlevels(values)), function(level) {
    share <- shares[, level]
    covariance <- if (is.null(sampling$design)) {
      others <- base$square_total - squares[, level]
      new_total_covariance(
        squares[, level] * (1 - share)^2 + others * share^2,
        squares[, level] * (1 - share) - others * share, base, sampling
      )
    } else {
      residuals <- (as.integer(values) == level) - share[labels]
      compute_total_covariance(residuals, labels, sampling, base)
    }
    estimates <- new_cluster_estimates(
      base, share, covariance$residual / base$total^2, covariance, df = Inf
    )
    use_wilson_margins(estimates, c(0, 1), sampling$df %||% Inf)
  })
  present <- base$n > 0
  test <- compute_pearson_test(totals[present, , drop = FALSE], length(values))
  if (!is.na(test$df)) {
    test <- if (is.null(sampling)) {
      calibrate_pearson_test(test, totals[present, ])
    } else {
      correct_pearson_test(
        test, totals, squares, get_cell_indices(labels, values), sampling
      )
    }
  }
  list(levels = levels, test = test)
}

# Wilson's (1927) score interval, for an outcome that takes the two values `limits`. With
# sampling weights it is that of the effective sample size (Kott and Carr 1997).
use_wilson_margins <- function(estimates, limits, design_df = Inf) {
  width <- diff(limits)
  share <- pmin(pmax((estimates$estimate - limits[[1]]) / width, 0), 1)
  size <- estimates$effective_size
  if (is.finite(design_df)) {
    design_size <- share * (1 - share) * width^2 / estimates$variance
    # A rare level understates its design effect, so the design never adds precision.
    size <- pmin(size, replace(design_size, design_size == 0, NA), na.rm = TRUE)
  }
  z <- stats::qt(confidence_quantile, design_df)
  bounds <- compute_wilson_bounds(share, size, z)
  estimates$lower_se <- width * (share - bounds$lower) / z
  estimates$upper_se <- width * (bounds$upper - share) / z
  estimates$df[] <- design_df
  estimates$limits <- limits
  estimates
}

compute_wilson_bounds <- function(share, size, z) {
  centre <- (share + z^2 / (2 * size)) / (1 + z^2 / size)
  margin <- z * sqrt(share * (1 - share) / size + z^2 / (4 * size^2)) / (1 + z^2 / size)
  list(
    lower = (share > 0) * (centre - margin), upper = ifelse(share < 1, centre + margin, 1)
  )
}

has_independent_shares <- function(estimates) {
  all(is.finite(estimates$limits)) && is.null(estimates$covariance$full)
}

# Gives `row`, the `pairs` of two-valued `estimates`, the score test and interval of
# Miettinen and Nurminen (1985). Combined Wilson margins are too wide for a rare level.
use_score_differences <- function(row, estimates, pairs) {
  width <- diff(estimates$limits)
  defined <- which(!is.na(row$p_value))
  scores <- cpp_compare_shares(
    pmin(pmax((estimates$estimate - estimates$limits[[1]]) / width, 0), 1),
    estimates$effective_size, pairs$first[defined], pairs$second[defined],
    stats::qnorm(confidence_quantile)
  )
  row$lower[defined] <- width * scores$lower
  row$upper[defined] <- width * scores$upper
  row$p_value[defined] <- 2 * stats::pnorm(-abs(scores$statistic))
  row
}

# `totals` has a row for each cluster and a column for each level.
compute_pearson_test <- function(totals, row_count) {
  if (min(dim(totals)) < 2) {
    reason <- if (nrow(totals) < 2) "none: one cluster" else "none: one category"
    return(new_test_row(reason))
  }
  proportions <- totals / sum(totals)
  expected <- outer(rowSums(proportions), colSums(proportions))
  phi_squared <- sum((proportions - expected)^2 / expected)
  new_test_row(
    "chi-squared", row_count * phi_squared, prod(dim(totals) - 1),
    effect_size = sqrt(phi_squared / (min(dim(totals)) - 1))
  )
}

calibrate_pearson_test <- function(test, counts) {
  row_totals <- sort(rowSums(counts))
  column_totals <- sort(colSums(counts))
  # With every expected count at 5 or more, the textbook test needs no check.
  if (row_totals[[1]] * column_totals[[1]] >= 5 * sum(counts)) {
    return(test)
  }
  # A hypergeometric draw takes a step for each count between it and its mode.
  operation_count <- 5 * sum(5 + sqrt(counts))
  calibrate_test(
    test,
    cpp_permute_pearson(
      row_totals, column_totals, choose_replicate_count(operation_count)
    )
  )
}

# The second-order correction of Rao and Scott (1984) for weights and designs: the
# statistic is a weighted sum of chi-squared variables, matched to F by two moments.
correct_pearson_test <- function(test, totals, squares, cells, sampling) {
  check_memory(
    48 * length(totals)^2, "A weighted chi-squared test of so many cells",
    "Merge some of the outcome's categories."
  )
  is_present <- rowSums(totals) > 0
  kept <- which(is_present[row(totals)])
  proportions <- totals[is_present, ] / sum(totals)
  expected <- outer(rowSums(proportions), colSums(proportions))
  # A sparse cell estimates its own variance poorly, so the margins stand in for it.
  if (min(expected) * sum(totals)^2 / sum(squares) < 5 || min(proportions) == 0) {
    proportions <- expected
    squares <- outer(rowSums(squares), colSums(squares)) / sum(squares)
  }
  covariance <- compute_cell_covariance(cells, squares, sampling) / sum(totals)^2
  covariance <- covariance[kept, kept]
  interactions <- t(kronecker(
    build_baseline_contrasts(ncol(expected)), build_baseline_contrasts(nrow(expected))
  ))
  scaled <- interactions / as.vector(proportions)
  design_effects <- length(cells) *
    solve(crossprod(interactions, scaled), crossprod(scaled, covariance %*% scaled))
  trace <- sum(diag(design_effects))
  df <- trace^2 / sum(design_effects * t(design_effects))
  corrected <- new_test_row(
    "Rao-Scott F", test$statistic / trace, df,
    df * (sampling$df %||% (length(cells) - 1)),
    test$effect_size
  )
  if (is.null(sampling$df)) corrected else debias_test_df(corrected, test$df, sampling$df)
}

# Design effects that are estimated on `design_df` degrees of freedom vary more than the
# true ones, so the matched `df` of `test` is too small, and the test conservative. This
# is the correction of Huynh and Feldt (1976), up to the table's `max_df`.
debias_test_df <- function(test, max_df, design_df) {
  df <- min(((design_df + 1) * test$df - 2) / max(design_df - test$df, 0), max_df)
  if (isTRUE(df > test$df)) {
    test[c("df", "df_residual")] <- list(df, df * design_df)
    test$p_value <- compute_textbook_p(test$statistic, df, test$df_residual)
  }
  test
}
