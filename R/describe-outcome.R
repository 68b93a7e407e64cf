# The tables of one numeric or categorical outcome.

# Significance letters run from A to Z.
max_contrast_clusters <- 26

# `values` and `labels` have no NA. `bch_weights` is from compute_bch_weights(), or NULL.
# Returns the columns of the tables `outcomes`, `totals`, `contrasts` and `tests`.
describe_outcome <- function(values, labels, bch_weights = NULL, sampling = NULL) {
  if (is.factor(values)) {
    values <- drop_unused_levels(values)
    found <- estimate_shares(values, labels, sampling)
    level_names <- levels(values)
  } else {
    means <- estimate_means(values, labels, sampling)
    found <- list(levels = list(means), test = means$test)
    level_names <- NA_character_
  }
  base <- found$levels[[1]]
  if (!can_correct_outcome(base, bch_weights)) bch_weights <- NULL
  rows <- lapply(found$levels, get_assigned_intervals)
  uncorrected <- unlist(lapply(rows, `[[`, "estimate"))
  if (!is.null(bch_weights)) {
    rows <- correct_intervals(found$levels, bch_weights)
    found$test <- correct_test(found$test, base, bch_weights, sampling)
  }
  clusters <- new_factor(seq_len(nlevels(labels)), levels(labels))
  spread <- if (!is.factor(values)) compute_outcome_spread(base, bch_weights)
  list(
    outcomes = c(
      list(
        level = rep(level_names, each = length(clusters)),
        cluster = rep(clusters, length(rows)), n = rep(as.integer(base$n), length(rows))
      ),
      stack_columns(rows),
      list(
        uncorrected = uncorrected, sd = spread$sd %||% rep(NA_real_, length(uncorrected))
      )
    ),
    totals = list(
      level = level_names, n = rep(length(values), length(rows)),
      estimate = vapply(found$levels, compute_overall_mean, 0),
      sd = spread$overall_sd %||% rep(NA_real_, length(rows)),
      may_be_codes = rep(may_be_codes(values), length(rows))
    ),
    contrasts = contrast_clusters(found$levels, level_names, clusters, bch_weights),
    tests = found$test
  )
}

# A few whole numbers may be the codes of categories. Two values are the same either way.
may_be_codes <- function(values) {
  !is.factor(values) && diff(range(values)) %in% 2:11 && all(values == round(values)) &&
    length(unique(values)) > 2
}

# droplevels() converts every row to text.
drop_unused_levels <- function(values) {
  is_used <- tabulate(values, nlevels(values)) > 0
  if (all(is_used)) {
    values
  } else {
    new_factor(cumsum(is_used)[values], levels(values)[is_used])
  }
}

# Joins lists of columns end to end.
stack_columns <- function(tables) do.call(Map, c(list(c), unname(tables)))

compute_overall_mean <- function(estimates) {
  sum(estimates$total * estimates$estimate, na.rm = TRUE) / sum(estimates$total)
}

# The standard deviation of each class, and of all rows.
compute_outcome_spread <- function(estimates, bch_weights) {
  within <- estimates$sd^2 * (1 - 1 / estimates$effective_size)
  within[is.na(within)] <- 0
  compute_variance <- function(shares) {
    centre <- sum(shares * estimates$estimate, na.rm = TRUE)
    sum(shares * (within + (estimates$estimate - centre)^2), na.rm = TRUE)
  }
  sd <- estimates$sd
  if (!is.null(bch_weights)) {
    coefficients <- linearise_estimates(estimates, bch_weights)$coefficients
    variances <- apply(coefficients, 1, compute_variance)
    # Negative weights can give a small class a negative variance.
    sd <- sqrt(replace(variances, variances < 0, NA))
  }
  shares <- estimates$total / sum(estimates$total)
  bias <- 1 - sum(shares^2 / estimates$effective_size, na.rm = TRUE)
  list(sd = sd, overall_sd = sqrt(divide_or_na(compute_variance(shares), bias)))
}

contrast_clusters <- function(levels, level_names, clusters, bch_weights) {
  if (length(clusters) < 2 || length(clusters) > max_contrast_clusters) {
    return(NULL)
  }
  pairs <- build_pairwise_contrasts(length(clusters))
  rows <- lapply(levels, function(estimates) {
    row <- combine_estimates(estimates, bch_weights, pairs$matrix)
    if (is.null(bch_weights) && has_independent_shares(estimates)) {
      row <- use_score_differences(row, estimates, pairs)
    }
    c(row, list(p_adjusted = stats::p.adjust(row$p_value, "holm")))
  })
  c(
    list(
      level = rep(level_names, each = length(pairs$first)),
      cluster = rep(clusters[pairs$first], length(levels)),
      versus = rep(clusters[pairs$second], length(levels))
    ),
    stack_columns(rows)
  )
}
