#' Latent class analysis
#'
#' Finds classes of respondents from their answers to yes-or-no, nominal and Likert items,
#' with any continuous indicators beside them. It is the model of Mplus's `TYPE = MIXTURE`
#' and of `poLCA::poLCA()`, and the usual basis of a survey segmentation. It fits each
#' number of classes in `G` and returns the one with the lowest BIC. [fit_table()]
#' compares them all, and [extract_model()] returns any other.
#'
#' @section Model:
#' Within a class the indicators are independent. Each categorical item has a probability
#' for each of its levels. As in Mplus, an ordered item has the same likelihood as a
#' nominal one, and its order affects only the display. Each continuous indicator is
#' normal, with a mean for each class.
#'
#' Missing answers are handled by full-information maximum likelihood, which assumes that
#' whether an answer is missing depends only on the answers given. A row with no answers
#' is left out, and so is such a column. Blank text is a missing answer. Without
#' continuous indicators, the time depends on the number of distinct response patterns and
#' not on the number of rows.
#'
#' The search for the maximum is that of [fit_gmm()], with random starts only, so call
#' [set.seed()] first. Classes are numbered from the largest down.
#'
#' @section Standard errors and checks:
#' Standard errors are sandwich estimates, as from Mplus's default estimator MLR. With a
#' `design`, they allow for its strata, clusters or replicate weights.
#'
#' * A probability under 1e-6 is *on the boundary*. It is held fixed, so its standard
#'   error is 0, and the printout counts such estimates.
#' * A model is *not identified* if the items cannot determine so many classes, or if the
#'   information matrix is singular at the estimates. It then gets a warning, and its
#'   standard errors are `NA`.
#' * A *bivariate residual* is Pearson's chi-squared for the table of two items, divided
#'   by its degrees of freedom. Values well above 4 suggest that the two items are
#'   dependent within classes. They have no exact null distribution.
#'
#' @param x A data frame or matrix with a row per respondent and a column per indicator.
#'   Every column that `continuous` does not name is categorical: a factor, text, a
#'   logical, a labelled SPSS or Stata column, or a number with at most 20 values.
#' @param G Whole numbers: the numbers of classes to try.
#' @param continuous `NULL`, or the names or indices of the continuous columns.
#' @param weights `NULL`, a sampling weight for each row, or the name of the column of `x`
#'   that holds them. They are rescaled to sum to the number of rows, and a row of weight
#'   0 gets a class without affecting the fit.
#' @param design `NULL`, or a design of the survey package for the rows of `x`, in place
#'   of `weights`.
#' @param nstart A whole number: how many random starts to give each number of classes.
#' @inheritParams rlang::args_dots_empty
#' @param variances A string: whether a continuous indicator's variance is `"equal"` in
#'   all classes, as Mplus has it by default, or `"varying"`.
#' @param tol A number: EM stops when the relative change in the log-likelihood is at most
#'   this. Only the best start runs to a value under 1e-9: see "Starts" in [fit_gmm()].
#' @param iter.max A whole number: the most iterations for each start.
#'
#' @return An object of class `steady_lca`:
#' * `G`, `n`, `loglik`, `df` (the number of free parameters) and `entropy`.
#' * `proportions`: the share of each class.
#' * `probabilities`: for each item, a matrix of classes by levels.
#' * `means` and `variances`: matrices of classes by continuous indicators.
#' * `se`: a list of the standard errors of those four, in the same shapes.
#' * `z`: each row's probability of each class, and `classification`: its likeliest class.
#' * `bivariate_residuals`: a symmetric matrix over the categorical items.
#' * `is_identified`, and `best_starts`: how many starts reached the log-likelihood.
#' * `weights` and `design`, if given.
#' @references
#' Goodman (1974), Exploratory latent structure analysis using both identifiable and
#' unidentifiable models, *Biometrika* 61.
#'
#' Linzer and Lewis (2011), poLCA, *Journal of Statistical Software* 42.
#' @seealso [predict.steady_lca()], [confint.steady_lca()], [autoplot.steady_lca()],
#'   [bootstrap_lrt()], `vignette("latent-classes")`.
#' @concept latent class
#' @concept segmentation
#' @concept Likert
#' @examples
#' set.seed(1)
#' class <- rep(1:2, c(300, 200))
#' answers <- as.data.frame(replicate(5, runif(500) < c(0.2, 0.8)[class]))
#' fit <- fit_lca(answers, G = 1:3)
#' summary(fit)
#' fit_table(fit)
#' @export
fit_lca <- function(x, G = 1:6, continuous = NULL, weights = NULL, design = NULL,
                    nstart = 200, ..., variances = "equal", tol = 1e-14,
                    iter.max = 10000) {
  check_dots_empty(...)
  points <- mold_lca(x, continuous, weights, design)
  settings <- parse_lca_options(points, nstart, variances, tol, iter.max)
  x <- restore_continuous_units(points$values, points$input)
  settings$G <- check_components(G %||% 1:6, nrow(x))
  # The standard errors need several square matrices of the parameters.
  parameter_count <- max(settings$G) * sum(
    pmax(settings$level_counts - 1, 2 * (settings$level_counts == 0))
  )
  check_mixture_memory(
    x, settings, 64 * parameter_count^2, "Use fewer classes, or fewer indicators."
  )
  core <- fit_mixtures(x, settings)
  if (is.na(core$best)) abort_no_fit(core$cells, settings, "A latent class model")
  warn_not_converged(core$cells, settings)
  new_lca(core, x, points, settings, match.call())
}

parse_lca_options <- function(points, nstart, variances, tol, iter.max) {
  level_counts <- get_level_counts(points$input)
  if (any(level_counts == 0)) {
    check_continuous_columns(points$values[, level_counts == 0, drop = FALSE])
  }
  variances <- check_choice(variances, c("equal", "varying"))
  settings <- list(
    models = if (variances == "equal") "EEI" else "VVI", level_counts = level_counts,
    nstart = check_count(nstart, max = 1e5), tol = check_number(tol, min = 0, max = 1),
    iter.max = check_count(iter.max), G = 1:6
  )
  settings$weights <- points$sampling$weights
  settings
}

fit_lca <- define_method(
  fit_lca, "latent classes", parse_lca_options,
  k = "optional", adapter = "mixture",
  mold = function(x, continuous, weights, design) {
    mold_lca(x, continuous, weights, design)
  },
  estimate_memory = function(options, points, row_count, k) {
    estimate_mixture_memory(options, points, row_count, k)
  }
)
