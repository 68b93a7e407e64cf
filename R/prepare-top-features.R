# Ranks the features for `top`, on the scale that will be clustered.

learn_top_features <- function(state, top, top_by) {
  x <- state$x
  count <- ncol(x)
  # Otherwise the features that vary most would be those that differ between batches.
  adjustment <- if (!anyNA(x)) plan_state_adjustment(state)
  if (!is.null(adjustment)) {
    x <- subtract_effects(x, adjustment$design, estimate_coefficients(x, adjustment))
  }
  scores <- if (top_by == "trend") {
    compute_excess_variances(x)
  } else {
    compute_column_spreads(x, median = top_by == "mad")
  }
  indices <- order(scores, decreasing = TRUE)[seq_len(min(top, count))]
  keep_columns(state, indices, describe_top_features(top, count, top_by))
}

# The variance of each column less that of a typical column with the same mean (Lun,
# McCarthy and Marioni 2016). A constant column has -Inf.
compute_excess_variances <- function(x) {
  if (is_sparse(x)) {
    moments <- compute_sparse_moments(x)
    means <- moments$means
    spreads <- sqrt(moments$square_sums / (nrow(x) - 1))
  } else {
    means <- compute_column_centres(x)
    spreads <- compute_column_spreads(x, means)
  }
  varying <- which(spreads > 0)
  varying <- varying[order(means[varying])]
  excess <- rep(-Inf, ncol(x))
  if (length(varying) > 0) {
    expected <- fit_spread_trend(means[varying], spreads[varying])
    excess[varying] <- spreads[varying]^2 - expected^2
  }
  excess
}

# A robust local regression, for increasing `means`. Square roots make the trend of rare
# counts linear. The window is narrow because few genes have the high means at which the
# variance of logged counts falls again.
fit_spread_trend <- function(means, spreads) {
  span <- min(1, max(0.02, 50 / length(means)))
  pmax(stats::lowess(sign(means) * sqrt(abs(means)), spreads, f = span)$y, 0)
}

describe_top_features <- function(top, count, top_by) {
  statistics <- c(
    variance = "variance", mad = "median absolute deviation",
    trend = "variance above the mean-variance trend"
  )
  if (top < count) {
    paste(
      "limited to the", format_integers(top), "of", format_integers(count),
      "with the largest", statistics[[pmatch(top_by, names(statistics))]]
    )
  }
}
