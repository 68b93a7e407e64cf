#' Bootstrap likelihood-ratio test of the number of components
#'
#' Tests one component against two, two against three, and so on, until a test is not
#' significant. The ratio has no chi-squared distribution here, so it is compared with its
#' values on samples simulated from the smaller mixture (McLachlan 1987). The samples have
#' the data's missing values. One on which either fit fails is replaced by the next, and
#' counted.
#'
#' The test holds its level only if both mixtures are at their optima, so by default each
#' is fitted to the data from 200 starts, as described in [fit_gmm()]. On each sample, the
#' smaller mixture starts from the parameters that generated it, and the larger has a
#' tenth as many starts as on the data, but at least 20 or `nstart`. Where covariances
#' vary, three times as many again each replace one component.
#'
#' The test takes the covariance model to be right. Skewed data, or correlated columns
#' under a diagonal model, call for more components than there are groups.
#'
#' @section Equality with mclust:
#' With `nstart = 1` and the same seed, the samples and p-values are those of
#' `mclust::mclustBootstrapLRT()`. Its single start can miss an optimum. A statistic can
#' then be negative, and a true model can be rejected far too often.
#'
#' The statistics are those of mclust 6.0.0. Version 6.1.3 draws the same samples but
#' takes one more EM step on each, which moves a statistic by about 0.01. It also gives a
#' single spherical or diagonal component a full covariance matrix, so that the two
#' mixtures are no longer nested. Neither is followed here. With a prior, or with the
#' models EVE and VVE, the samples have mclust's distribution but can differ from its own,
#' which depend on the arbitrary signs of its axes.
#'
#' @param x Data as for [fit_gmm()], or an unweighted result of [fit_lca()].
#' @param modelName A string: one of the covariance models of [fit_gmm()]. It may be left
#'   out if `variances` or `covariances` names the model, and must be for latent classes.
#' @param reps A whole number: the bootstrap samples for each test.
#' @param level A number: testing stops at the first p-value above it, unless `maxG` is
#'   given.
#' @param maxG `NULL`, or a whole number: make every test up to `maxG` against `maxG + 1`.
#'   `NULL` allows eight tests, or those up to the largest `G` of a latent class fit.
#' @param ... `variances`, `covariances`, `nstart`, `na`, `prior`, `tol` and `iter.max`,
#'   as in [fit_gmm()], except that `nstart` is 200 by default for every model.
#'
#' @return An object of class `steady_lrt` and `mclustBootstrapLRT`. For each test it has
#'   `G` (the smaller number), `obs` (twice the log of the ratio), a column of `boot`,
#'   `p.value`, and `failed`, the samples replaced. A p-value of `1 / (reps + 1)` is an
#'   upper bound, and prints with `<`. `k` is the first `G` that is not rejected, or `NA`.
#'   `summary()` gives a data frame.
#' @references McLachlan (1987), On bootstrapping the likelihood ratio test statistic for
#'   the number of components in a normal mixture, *Applied Statistics* 36.
#' @examples
#' set.seed(1)
#' bootstrap_lrt(faithful$waiting, "E", reps = 39, nstart = 20)
#' @export
bootstrap_lrt <- function(x, modelName = NULL, reps = 999, level = 0.05, maxG = NULL,
                          ...) {
  check_aliases(...)
  reps <- check_reps(reps)
  level <- check_number(level, above = 0, max = 1)
  if (!is.null(maxG)) maxG <- check_count(maxG, max = 1e4)
  problem <- if (inherits(x, "steady_lca")) {
    define_lca_tests(x, modelName, maxG, ...)
  } else {
    define_gmm_tests(x, modelName, maxG, ...)
  }
  tests <- run_sequential_tests(problem, reps, if (is.null(maxG)) level else Inf)
  get_field <- function(name) vapply(tests, `[[`, tests[[1]][[name]], name)
  new_result(list(
    G = seq_along(tests), modelName = problem$model, obs = get_field("observed"),
    boot = matrix(get_field("boot"), reps), p.value = get_field("p"),
    failed = get_field("failed"), k = match(TRUE, get_field("p") > level), level = level,
    input = problem$input
  ), c("steady_lrt", "mclustBootstrapLRT"))
}

check_reps <- function(reps, min = 1) check_count(reps, min, 1e7, "reps")

# A test problem has the data `x` and its `input`, the `model`, the largest component
# count `max_count`, and `get_series(G)`, a mixture series that covers G.
define_gmm_tests <- function(x, modelName, maxG, ..., na = "fail", nstart = NULL) {
  if (inherits(x, "Mclust")) {
    abort("type", c(
      "{.arg x} must be the data, not a fit.",
      i = "{.code fit_table(fit, lrt = TRUE)} tests the models of a fit."
    ))
  }
  if ("weights" %in% ...names()) check_unweighted(list(weights = TRUE))
  points <- mold_gmm(x, na)
  x <- points$values
  if (!is.null(modelName)) check_models(check_string(modelName), x, FALSE, "modelName")
  settings <- parse_gmm_options(
    points, modelName, ..., na = na, nstart = nstart %||% default_start_count
  )
  if (length(settings$models) != 1) {
    abort("argument", paste0(
      "{.arg modelName} must name one model, such as ",
      if (ncol(x) == 1) '"V".' else '"VVV".'
    ))
  }
  settings$G <- seq_len(min((maxG %||% 8) + 1, nrow(x)))
  check_gmm_memory(x, settings)
  # mclust draws its start once for all counts. A search is made only if it is needed.
  series <- if (settings$nstart == 1) fit_mixture_series(x, settings)
  list(
    x = x, input = points$input, model = settings$models, max_count = max(settings$G),
    get_series = function(G) series %||% fit_mixture_series(x, replace(settings, "G", G))
  )
}

define_lca_tests <- function(fit, modelName, maxG, ...) {
  if (!is.null(modelName) || ...length() > 0) {
    abort("argument", "A latent class fit is tested with its own model and settings.")
  }
  check_unweighted(fit$settings)
  list(
    x = fit$data, input = fit$input, model = "LCA",
    max_count = if (is.null(maxG)) max(fit$settings$G, 2) else maxG + 1,
    get_series = function(G) get_mixture_series(fit, fit$settings$models, G)
  )
}

# Stops after the first p-value above `level`.
run_sequential_tests <- function(problem, reps, level) {
  smaller <- problem$get_series(1L)$mixtures[[1]]
  tests <- list()
  for (G in seq_len(problem$max_count)[-1]) {
    series <- problem$get_series(G)
    larger <- series$mixtures[[G]]
    if (is.null(smaller) || is.null(larger)) {
      if (G == 2) {
        abort_no_fit(series$candidates, series$settings, "A mixture of two components")
      }
      warn("no_fit", "Testing stopped early: {G} components could not be fitted.")
      break
    }
    test <- run_ratio_test(problem$x, series$settings, list(smaller, larger), reps)
    tests[[G - 1]] <- test
    if (is.finite(level) && !isTRUE(test$p <= level)) break
    smaller <- larger
  }
  tests
}

#' @export
summary.steady_lrt <- function(object, ...) {
  object <- upgrade_result(object)
  data.frame(
    G = object$G, against = object$G + 1L, statistic = object$obs,
    p_value = object$p.value, failed = object$failed
  )
}

format_lrt_p <- function(test) {
  format_bounded_p(summary(test)$p_value, 1 / (colSums(!is.na(test$boot)) + 1))
}

#' @export
print.steady_lrt <- function(x, digits = 4, ...) {
  x <- upgrade_result(x)
  print_lines(
    paste0(
      "Bootstrap likelihood-ratio tests, model ", x$modelName, ", ",
      format_count(nrow(x$boot), "sample"), " each"
    ),
    paste0("Data: ", format_input(x$input))
  )
  table <- summary(x)
  table$p_value <- format_lrt_p(x)
  print(table, digits = digits, row.names = FALSE)
  print_lines(paste0("At level ", x$level, ", ", if (is.na(x$k)) {
    "no number tested is enough."
  } else if (1 / (nrow(x$boot) + 1) > x$level) {
    "no test can reject with so few samples. Raise `reps`."
  } else if (x$modelName == "LCA") {
    paste0("the tests stop at ", format_class_count(x$k), ".")
  } else {
    paste0("the tests stop at ", format_count(x$k, "component"), ".")
  }))
  invisible(x)
}
