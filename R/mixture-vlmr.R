# The Vuong-Lo-Mendell-Rubin test of G - 1 classes against G, as Mplus computes it.

# The weights of the chi-squared variables whose sum is the null distribution (Vuong
# 1989), or NULL if either model is not identified. Mplus puts the sandwich covariance
# where Vuong has the inverse information (Vermunt 2024).
compute_vuong_weights <- function(smaller, larger, patterns, sampling) {
  sums <- accumulate_information(list(larger, smaller), patterns, sampling)
  inverses <- lapply(sums$information, invert_observed_information)
  if (any(lengths(inverses) == 0)) {
    return(NULL)
  }
  owners <- rep(1:2, c(larger$parameter_count, smaller$parameter_count))
  covariance <- sums$score_covariance
  signed <- 0 * covariance
  for (owner in 1:2) {
    block <- owners == owner
    signed[block, block] <- c(1, -1)[[owner]] *
      inverses[[owner]] %*% covariance[block, block] %*% inverses[[owner]]
  }
  Re(eigen(covariance %*% signed, only.values = TRUE)$values)
}

# P(sum(weights * chi-squared(1)) > statistic), by inverting the moment generating
# function along the vertical line through its saddlepoint, which keeps the relative
# error small in the upper tail.
compute_chisq_sum_tail <- function(statistic, weights) {
  if (max(weights) <= 0) {
    return(as.double(statistic <= 0))
  }
  statistic <- statistic / max(weights)
  weights <- weights / max(weights)
  compute_exponent <- function(s) {
    -colSums(log(1 - 2 * outer(weights, s))) / 2 - s * statistic - log(s)
  }
  saddle <- stats::optimize(compute_exponent, c(0, 0.5), tol = 1e-8)
  point <- saddle$minimum
  width <- 1 / sqrt(sum(2 * (weights / (1 - 2 * weights * point))^2) + 1 / point^2)
  integral <- stats::integrate(
    function(t) {
      Re(exp(compute_exponent(complex(real = point, imaginary = width * t)) -
        saddle$objective))
    },
    0, Inf,
    subdivisions = 1000, rel.tol = 1e-6, stop.on.error = FALSE
  )
  min(max(exp(saddle$objective) * width * integral$value / pi, 0), 1)
}

# `pair` holds the smaller and the larger tested mixture. Returns the p-values of the test
# and of its adjusted form.
run_vlmr_test <- function(pair, settings, patterns, sampling) {
  model <- get_profile_model(settings$models)
  weights <- if (!is.null(model) && is.null(settings$prior)) {
    layouts <- lapply(pair, function(each) add_parameter_layout(each$components, model))
    compute_vuong_weights(layouts[[1]], layouts[[2]], patterns, sampling)
  }
  if (is.null(weights)) {
    return(c(NA_real_, NA_real_))
  }
  statistic <- max(2 * (pair[[2]]$loglik - pair[[1]]$loglik), 0)
  adjustment <- 1 + 1 / ((pair[[2]]$df - pair[[1]]$df) * log(nrow(patterns$x)))
  vapply(statistic / c(1, adjustment), compute_chisq_sum_tail, 0, weights)
}
