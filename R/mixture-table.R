#' The fit table of a latent profile or latent class paper
#'
#' Lists the criteria of every model that [fit_gmm()] or [fit_lca()] tried, as tidyLPA's
#' table does. **Lower is better** for all four information criteria, as in papers and in
#' [stats::BIC()]. [extract_model()] returns any row as a full fit.
#'
#' Both tests compare `G - 1` classes with a row's `G`, and need each at its optimum. For
#' a fit with `nstart = 1` they therefore fit both again from many starts.
#'
#' The Vuong-Lo-Mendell-Rubin tests are those of Mplus (`TECH11`). Their null distribution
#' is not exact for mixtures, and they reject a true model too often: prefer the bootstrap
#' test, unless the rows are weighted.
#'
#' @param fit A result of [fit_gmm()] or [fit_lca()].
#' @param lrt `TRUE` to add the test of [bootstrap_lrt()] for every row. It takes far
#'   longer than the fits did, so name few models.
#' @param reps A whole number: the bootstrap samples for each test.
#' @inheritParams rlang::args_dots_empty
#' @param vlmr `TRUE` to add the Vuong-Lo-Mendell-Rubin test and its adjusted form. They
#'   are `NA` for a fit with a prior, for a model that is not identified, and for
#'   covariance models that `variances` and `covariances` cannot name.
#'
#' @return A data frame with a row for each model and `G`:
#' * `model`, `G`, `loglik`, and `df`, the number of free parameters.
#' * `AIC`, `BIC`, and `SABIC`, the sample-adjusted BIC, with `(n + 2) / 24` for `n`.
#' * `ICL`: BIC less twice the sum of the logs of each row's largest probability, which is
#'   minus mclust's ICL.
#' * `entropy`, from 0 to 1, where 1 means that every row's class is certain.
#' * `smallest`: the number of rows in the smallest class, weighted if the fit is.
#' * `min_posterior`: the lowest, over classes, of its rows' mean probability of being in
#'   it.
#' * `best_starts` and `completed_starts`, if `nstart` was above 1: how many starts
#'   reached that log-likelihood, and how many ran to convergence.
#' * `lrt_p`, `vlmr_p` and `almr_p`, if asked for. A bootstrap p-value of
#'   `1 / (reps + 1)` is an upper bound, and prints with `<`.
#' * `identified`, for latent classes: whether the items can identify so many classes.
#' * `failure`: why the fit failed, or `NA`. `prior = TRUE` prevents singular fits.
#' @references Lo, Mendell and Rubin (2001), Testing the number of components in a normal
#'   mixture, *Biometrika* 88.
#' @examples
#' fit <- fit_gmm(iris[1:4], G = 1:4, modelNames = c("EEI", "VVV"))
#' fit_table(fit)
#' @export
fit_table <- function(fit, lrt = FALSE, reps = 999, ..., vlmr = FALSE) {
  check_dots_empty(...)
  fit <- check_mixture(fit)
  reps <- check_reps(reps)
  tests <- c(lrt = check_flag(lrt), vlmr = check_flag(vlmr))
  table <- tabulate_criteria(fit)
  if (fit$settings$nstart > 1) {
    mask_single <- function(counts) replace(as.integer(counts), table$G == 1, NA)
    table$best_starts <- mask_single(fit$fits$at_best)
    table$completed_starts <- mask_single(fit$fits$completed)
  }
  if (any(tests)) table <- cbind(table, tabulate_tests(fit, tests, reps))
  table$identified <- fit$fits[["is_identified"]]
  table$failure <- get_mixture_failures(fit$fits)
  structure(
    table,
    class = c("steady_fit_table", class(table)), lrt_bound = if (lrt) 1 / (reps + 1)
  )
}

check_mixture <- function(fit, arg = "fit") {
  check_supplied(fit, arg)
  if (!inherits(fit, c("steady_gmm", "steady_lca"))) {
    abort("type", paste(
      "{.arg {arg}} must be from {.fn fit_gmm} or {.fn fit_lca},",
      "not a {.cls {class(fit)}}."
    ))
  }
  upgrade_result(fit)
}

tabulate_criteria <- function(fit) {
  candidates <- list_candidates(fit$settings)
  if (!is.null(fit$settings$level_counts)) candidates$model[] <- "LCA"
  fits <- fit$fits
  n <- fit$n
  deviance <- -2 * fits$loglik
  list2DF(c(candidates, list(
    loglik = fits$loglik, df = as.integer(fits$df), AIC = deviance + 2 * fits$df,
    BIC = deviance + fits$df * log(n), SABIC = deviance + fits$df * log((n + 2) / 24),
    ICL = deviance + fits$df * log(n) - 2 * fits$log_largest,
    entropy = 1 - fits$entropy / (n * log(pmax(candidates$G, 2))),
    smallest = as.integer(round(fits$smallest)), min_posterior = fits$min_posterior
  )))
}

# The p-values of G - 1 against G, a row for each candidate of `fit`.
tabulate_tests <- function(fit, tests, reps) {
  if (tests[["lrt"]]) check_unweighted(fit$settings)
  counts <- fit$settings$G
  patterns <- if (tests[["vlmr"]]) {
    collapse_rows(fit$data, fit$settings$level_counts, fit$settings$weights)
  }
  names <- c(if (tests[["lrt"]]) "lrt_p", if (tests[["vlmr"]]) c("vlmr_p", "almr_p"))
  p_values <- lapply(fit$settings$models, function(model) {
    series <- get_mixture_series(fit, model, sort(union(counts, pmax(counts - 1L, 1L))))
    vapply(counts, function(G) {
      pair <- if (G > 1) series$mixtures[G - 1:0]
      if (sum(lengths(pair) > 0) < 2) {
        return(rep(NA_real_, length(names)))
      }
      c(
        if (tests[["lrt"]]) run_ratio_test(fit$data, series$settings, pair, reps)$p,
        if (tests[["vlmr"]]) run_vlmr_test(pair, series$settings, patterns, fit$sampling)
      )
    }, numeric(length(names)))
  })
  matrix(
    unlist(p_values), ncol = length(names), byrow = TRUE, dimnames = list(NULL, names)
  )
}

#' @export
print.steady_fit_table <- function(x, ...) {
  table <- as.data.frame(x)
  decimals <- c(
    loglik = 2, AIC = 1, BIC = 1, SABIC = 1, ICL = 1, entropy = 3, min_posterior = 3
  )
  for (name in intersect(names(decimals), names(Filter(is.double, table)))) {
    table[[name]] <- round(table[[name]], decimals[[name]])
  }
  p_columns <- c("lrt_p", "vlmr_p", "almr_p")
  for (name in intersect(p_columns, names(Filter(is.double, table)))) {
    bound <- if (name == "lrt_p") attr(x, "lrt_bound") %||% 0 else 1e-4
    table[[name]] <- format_bounded_p(table[[name]], bound)
  }
  if (all(table[["identified"]])) table[["identified"]] <- NULL
  failures <- table[["failure"]]
  table[["failure"]] <- if (!all(is.na(failures))) replace(failures, is.na(failures), "")
  if (any(c("AIC", "BIC", "SABIC", "ICL") %in% names(x))) {
    print_lines("Information criteria: lower is better.")
  }
  print(table, ...)
  invisible(x)
}

# Keeps the bound of `lrt_p` when columns are selected.
#' @export
`[.steady_fit_table` <- function(x, ...) {
  result <- NextMethod()
  if (is.data.frame(result)) attr(result, "lrt_bound") <- attr(x, "lrt_bound")
  result
}
