# The BCH correction of outcomes for misclassification (Bolck, Croon and Hagenaars 2004;
# Bakk and Vermunt 2016).

# The latent model behind `clusters`, for the rows of `input`: the `fit`, its `rows`, its
# `classes` in the order of `partition`, and their `probabilities`. NULL for any other
# clustering.
align_latent_model <- function(clusters, k, partition, input) {
  fit <- get_base_fit(clusters, k)
  probabilities <- get_class_probabilities(fit)
  count <- length(partition$levels)
  if (is.null(probabilities) || NCOL(probabilities) != count) {
    return(NULL)
  }
  rows <- match_fit_rows(fit, partition)
  # A result that holds the fit may number the classes in its own way.
  assigned <- get_cluster_labels(fit)[rows]
  classes <- unname(assigned[match(seq_len(count), partition$id)])
  if (any(classes[partition$id] != assigned, na.rm = TRUE)) {
    return(NULL)
  }
  classes[is.na(classes)] <- setdiff(seq_len(count), classes)
  rows <- align_row_indices(rows, partition, input)
  list(
    fit = fit, rows = rows, classes = classes,
    probabilities = unname(as.matrix(probabilities))[rows, classes, drop = FALSE]
  )
}

# For each row of `partition`, its index in `fit`. A result that holds the fit may have
# its rows in another order.
match_fit_rows <- function(fit, partition) {
  own <- as_partition(fit)
  own$id <- seq_along(own$id)
  align_partition(own, get_partition_rows(partition))$id
}

# `indices`, one for each row of `partition`, reordered to the rows of `input`.
align_row_indices <- function(indices, partition, input) {
  partition$id <- indices
  suppressWarnings(align_partition(partition, input)$id, "steadyclust_warning_rows")
}

# The sampling that the fit behind `clusters` was fitted under, for `rows`.
inherit_sampling <- function(clusters, k, partition, rows) {
  fit <- get_base_fit(clusters, k)
  if (!is.list(fit)) {
    return(NULL)
  }
  if (!is.null(fit[["design"]])) {
    return(resolve_design(fit$design, clusters, rows))
  }
  weights <- get_sampling_weights(fit)
  if (!is.null(weights)) {
    indices <- align_row_indices(match_fit_rows(fit, partition), partition, rows)
    new_weighted_sampling(unname(weights)[indices])
  }
}

# The `weights` of other fits belong to columns, or count rows towards a density.
get_sampling_weights <- function(fit) {
  if (!is.null(fit[["weighted_size"]] %||% get_class_probabilities(fit))) fit[["weights"]]
}

# The probability that a member of each class (row) is assigned to each class (column).
compute_classification_table <- function(probabilities, labels, weights = NULL) {
  rows <- which(!is.na(labels))
  weighted <- probabilities[rows, , drop = FALSE] * (weights[rows] %||% 1)
  joint <- t(compute_level_sums(weighted, labels[rows]))
  table <- joint / rowSums(joint)
  dimnames(table) <- list(class = levels(labels), assigned = levels(labels))
  table
}

# A row assigned to class s counts towards class t with weight [s, t]. NULL if `table`
# has no inverse.
compute_bch_weights <- function(table) {
  if (!anyNA(table) && rcond(table) >= 1e-8) unname(solve(table))
}

# Every class must have answers, and a positive size after weighting.
can_correct_outcome <- function(estimates, bch_weights) {
  !is.null(bch_weights) && all(estimates$n > 0) &&
    all(estimates$total %*% bch_weights > 0)
}

# `estimate`, `se`, `lower` and `upper` of each class, for each element of `levels`.
# Negative weights can take a share outside [0, 1], so a class's shares are projected on
# to the nearest distribution.
correct_intervals <- function(levels, bch_weights) {
  limits <- levels[[1]]$limits
  clamp <- function(values) pmin(pmax(values, limits[[1]]), limits[[2]])
  rows <- lapply(levels, combine_estimates, bch_weights, diag(nrow(bch_weights)))
  estimates <- vapply(rows, `[[`, double(nrow(bch_weights)), "estimate")
  if (length(levels) > 1) estimates <- t(apply(estimates, 1, project_to_simplex))
  lapply(seq_along(rows), function(level) {
    row <- rows[[level]]
    estimate <- clamp(estimates[, level])
    # The margin that faces inwards starts from the limit, so it is never empty.
    excess <- row$estimate - clamp(row$estimate)
    list(
      estimate = estimate, se = row$se,
      lower = pmin(clamp(row$lower - pmax(excess, 0)), estimate),
      upper = pmax(clamp(row$upper - pmin(excess, 0)), estimate)
    )
  })
}

# The nearest non-negative vector that sums to 1 (Held, Wolfe and Crowder 1974).
project_to_simplex <- function(shares) {
  if (all(shares >= 0)) {
    return(shares)
  }
  offsets <- (cumsum(sort(shares, decreasing = TRUE)) - 1) / seq_along(shares)
  pmax(shares - max(offsets), 0)
}

# The corrected means are an invertible average of the assigned classes' means, so the
# two sets are equal under the same null hypothesis, and `test` of the assigned classes
# is valid for both. The usual sandwich Wald statistic holds its level only for means in
# large samples, and is reported there.
correct_test <- function(test, estimates, bch_weights, sampling) {
  if (is.na(test$df)) {
    return(test)
  }
  is_mean <- !is.null(estimates$sd)
  if (is_mean && (estimates$is_large_sample %||% TRUE)) {
    wald <- test_equal_estimates("BCH Wald", estimates, bch_weights, sampling$df %||% Inf)
    wald$effect_size <- test$effect_size
    return(wald)
  }
  test$test <- paste("BCH", test$test)
  test
}
