# Sampling weights and survey designs of a mixture.

# Splits off the column of `x` that `weights` names, if it is a string.
split_weight_column <- function(x, weights) {
  if (!is_string(weights)) {
    return(list(x = x, weights = weights))
  }
  index <- find_index(weights, colnames(x), NCOL(x), "weights", "x", "column")
  list(
    x = x[, -index, drop = FALSE],
    weights = if (is.data.frame(x)) x[[index]] else x[, index]
  )
}

# The sampling of the rows of `input`, as from resolve_sampling(), with `weights` rescaled
# by the factor `scale` to sum to the row count. NULL for a simple random sample.
resolve_mixture_sampling <- function(weights, design, input) {
  if (is.null(weights %||% design)) {
    return(NULL)
  }
  sampling <- resolve_sampling(weights, design, NULL, input)
  exclude_unsampled_rows(rep(1L, input$n), sampling, input$omitted)
  weights <- unname(sampling$weights)
  if (is.null(design) && all(weights == weights[[1]])) {
    return(NULL)
  }
  sampling$scale <- 1 / mean(weights)
  sampling$weights <- weights * sampling$scale
  sampling
}

# The covariance of the totals of `scores` under the design, with the rescaled weights.
compute_design_covariance <- function(scores, sampling) {
  is_sampled <- !is.na(sampling$design_rows)
  sampling$scale^2 * compute_score_covariance(
    scores[is_sampled, , drop = FALSE], select_sampling_rows(sampling, is_sampled)
  )
}
