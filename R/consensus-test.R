#' Test a consensus against data without groups
#'
#' A low PAC is no evidence of groups by itself, since correlated data without any also
#' clusters consistently. This repeats the consensus analysis on Gaussian data with the
#' size and covariance of `x`, and compares each k's PAC with the simulated ones (John et
#' al. 2020). The k that departs most from the null is often not that of the lowest PAC.
#'
#' It takes `reps` times as long as the consensus did. The smallest possible p-value is `1
#' / (reps + 1)`. A small p-value rules out one Gaussian, which skewed or flat unimodal
#' data can also do. The covariance is soft-thresholded as in [test_split()]. With the
#' sample covariance, wide Gaussian data would be rejected too often above k = 2.
#'
#' @param consensus A result of [consensus_cluster()].
#' @param x The data that was clustered: numeric, with no missing values.
#' @param reps A whole number of at least 2: how many data sets to simulate.
#' @param FUN,... The function and the arguments that made `consensus`. Needed only for
#'   your own function, which a result does not store.
#'
#' @return A data frame of class `steady_consensus_test` with a row for each k:
#' * `k`, `pac`, and `null_pac`, the mean over the simulated sets, with its 5% and 95%
#'   quantiles `null_lower` and `null_upper`.
#' * `rcsi`: the relative cluster stability index, the mean log ratio of the null's PAC to
#'   the data's, each plus 0.01. The significant k with the highest is preferred.
#' * `p_value`: the share of simulated sets with a PAC as low, counting the data itself.
#' * `p_adjusted`: the same, allowing for the choice of the best k (the maximum over k of
#'   the standardised log PAC).
#'
#' Give it as `test` to `summary()`, `autoplot()` or [write_report()] of the consensus.
#' @references John, Watson, Russ, Goldmann, Ehrenstein, Pitzalis, Lewis and Barnes
#'   (2020). M3C: Monte Carlo reference-based consensus clustering. *Scientific Reports*
#'   10, 1816.
#' @family significance tests
#' @examples
#' set.seed(1)
#' x <- scale(faithful)
#' consensus <- consensus_cluster(x, k = 2:4, nstart = 2, reps = 30)
#' test <- test_consensus(consensus, x, reps = 19)
#' test
#' autoplot(consensus, test = test)
#' @export
test_consensus <- function(consensus, x, reps = 50, FUN = NULL, ...) {
  consensus <- check_consensus(consensus, "consensus")
  reps <- check_count(reps, min = 2)
  if (is.null(FUN)) check_dots_empty(...)
  method <- if (!is.null(FUN)) list(FUN = FUN, arguments = list(...))
  method <- method %||% get_refit_method(consensus) %||% abort("argument", c(
    "{.arg consensus} does not store its clustering function.",
    i = "Give {.arg FUN} and its arguments, as you gave them to {.fn consensus_cluster}."
  ))
  simulate_pac <- make_null_pac_simulator(consensus, x, method)
  bar <- NULL
  on.exit(close_progress(bar))
  null_pac <- matrix(NA_real_, nrow(consensus$summary), reps)
  for (replicate in seq_len(reps)) {
    null_pac[, replicate] <- simulate_pac()
    bar <- show_progress(bar, "Null data sets", replicate / reps)
  }
  structure(
    compare_with_null_pac(consensus$summary$k, consensus$summary$pac, null_pac),
    reps = reps, format_version = format_version,
    class = c("steady_consensus_test", "data.frame")
  )
}

# Returns a function that gives the PAC at each k of one simulated data set.
make_null_pac_simulator <- function(consensus, x, method) {
  points <- get_evaluation_points(consensus, x, NULL, NULL, "consensus")
  values <- get_simulation_features(points, "Simulating data without groups")
  if (nrow(values) != consensus$input$n) {
    abort("size", paste(
      "{.arg consensus} is of {format_count(consensus$input$n, 'row')}, and {.arg x} has",
      "{nrow(values)}."
    ))
  }
  spec <- specify_method(points, method$FUN, method$arguments, consensus[["noise"]])
  scheme <- new_sorted_scheme(spec$points, consensus$p_item, consensus$p_feature)
  simulate_rows <- make_gaussian_simulator(values)
  k <- consensus$summary$k
  function() {
    spec$points$values <- simulate_rows()
    job <- list(method = spec, k = k, scheme = scheme)
    run <- run_resamples(cpp_run_consensus_batch, job, consensus$reps)
    summarise_consensus(run$scores, k, consensus$pac_bounds)$summary$pac
  }
}

# Returns a function that draws a matrix like `values` from one Gaussian. The sample
# covariance would turn the noise of wide data into directions that compete with the
# leading ones, so that the null clusters less stably than the data does.
make_gaussian_simulator <- function(values) {
  row_count <- nrow(values)
  pca <- fit_pca(new_points(values))
  null <- estimate_null_spectrum(pca$sdev^2, row_count, ncol(values))
  loadings <- t(pca$rotation[, seq_along(null$variances), drop = FALSE]) *
    (pca$sdev[[1]] * sqrt(pmax(null$variances - null$noise_variance, 0)))
  noise_deviation <- pca$sdev[[1]] * sqrt(null$noise_variance)
  means <- rep(unname(pca$center), each = row_count)
  function() {
    scores <- matrix(stats::rnorm(row_count * nrow(loadings)), row_count)
    scores %*% loadings + stats::rnorm(length(values), means, noise_deviation)
  }
}

# `null_pac` has a row for each k and a column for each simulated data set.
compare_with_null_pac <- function(k, pac, null_pac) {
  # The data is standardised together with the simulations, so that all are exchangeable
  # under the null hypothesis and the adjusted p-values are valid for any `reps`.
  pooled <- log(cbind(pac, null_pac, deparse.level = 0) + 0.01)
  pooled_z <- (rowMeans(pooled, na.rm = TRUE) - pooled) /
    pmax(apply(pooled, 1, stats::sd, na.rm = TRUE), 1e-12)
  maxima <- apply(pooled_z, 2, max, -Inf, na.rm = TRUE)
  null_mean <- rowMeans(null_pac, na.rm = TRUE)
  bounds <- apply(null_pac, 1, stats::quantile, c(0.05, 0.95), na.rm = TRUE)
  is_tested <- !is.na(pac) & !is.na(null_mean)
  p_value <- ifelse(is_tested, rowMeans(pooled <= pooled[, 1], na.rm = TRUE), NA)
  data.frame(
    k = k, pac = pac, null_pac = null_mean, null_lower = bounds[1, ],
    null_upper = bounds[2, ],
    rcsi = rowMeans(pooled[, -1, drop = FALSE], na.rm = TRUE) - pooled[, 1],
    p_value = p_value,
    p_adjusted = pmax(vapply(pooled_z[, 1], function(z) mean(maxima >= z), 0), p_value)
  )
}

check_consensus_test <- function(test, consensus) {
  if (is.null(test)) {
    return(NULL)
  }
  is_match <- inherits(test, "steady_consensus_test") &&
    identical(test[["pac"]], consensus$summary$pac)
  if (!is_match) {
    abort_argument(test, "the result of `test_consensus()` for this consensus", "test")
  }
  test
}

# The k with the highest `rcsi` among those with an adjusted p-value up to 0.05, or NULL.
select_tested_k <- function(test) {
  significant <- which(test$p_adjusted <= 0.05)
  if (length(significant) > 0) test$k[significant][[which.max(test$rcsi[significant])]]
}

describe_consensus_test <- function(test) {
  k <- select_tested_k(test)
  reps <- attr(test, "reps")
  if (!is.null(k)) {
    p_value <- format_simulated_p(test$p_adjusted[test$k == k], reps, "= ")
    return(paste0(
      "The departure from data without groups is greatest at k = ", k, " (adjusted p ",
      p_value, ")."
    ))
  }
  if (reps < 19) {
    return("Fewer than 19 simulated data sets cannot give a p-value of 0.05 or less.")
  }
  "At no k is PAC significantly lower than in data without groups, at the 5% level."
}

# The smallest p-value that `reps` simulations can give is only an upper bound.
format_simulated_p <- function(p_values, reps, prefix = "") {
  is_bound <- !is.na(p_values) & p_values * (reps + 1) < 1 + 1e-9
  paste0(
    ifelse(is_bound, "<= ", prefix),
    format_fixed(ifelse(is_bound, ceiling(1000 * p_values) / 1000, p_values))
  )
}

format_consensus_test <- function(test) {
  reps <- attr(test, "reps")
  cbind(
    "null PAC" = format_fixed(test$null_pac), RCSI = format_fixed(test$rcsi, 2),
    p = format_simulated_p(test$p_value, reps),
    "adjusted p" = format_simulated_p(test$p_adjusted, reps)
  )
}

build_consensus_test_sections <- function(x) {
  list(new_section(
    paste(
      "PAC against", format_count(attr(x, "reps"), "Gaussian data set"), "without groups"
    ),
    new_text_table(
      "k", paste("k =", x$k), cbind(PAC = format_fixed(x$pac), format_consensus_test(x))
    ),
    describe_consensus_test(x)
  ))
}

# A subset of the rows or columns is a plain table, whose adjusted p-values still refer
# to all k.
#' @export
`[.steady_consensus_test` <- function(x, ...) as.data.frame(x)[...]

#' @export
print.steady_consensus_test <- function(x, ...) {
  print_sections(build_consensus_test_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_consensus_test <- function(x, ...) {
  knit_sections(x, build_consensus_test_sections(x))
}
