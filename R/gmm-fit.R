#' Gaussian mixtures and latent profiles
#'
#' Fits a mixture for every covariance model and number of components, and keeps the one
#' with the best BIC. With the default arguments and the same seed, the table of BICs, the
#' model and the classes are those of `mclust::Mclust()`, which need not be installed.
#'
#' @section Models:
#' The three letters of a name say whether the components' volume, shape and orientation
#' are equal (`E`), varying (`V`), or those of a sphere or of the columns' axes (`I`):
#' `"EII"`, `"VII"`, `"EEI"`, `"VEI"`, `"EVI"`, `"VVI"`, `"EEE"`, `"VEE"`, `"EVE"`,
#' `"VVE"`, `"EEV"`, `"VEV"`, `"EVV"` and `"VVV"`. A single column has `"E"` and `"V"`.
#' With no more rows than columns, the default is the first six. In the terms of tidyLPA
#' and Mplus:
#'
#' | `variances` | `covariances` | model | in tidyLPA |
#' |---|---|---|---|
#' | `"equal"` | `"zero"` | EEI | 1 |
#' | `"varying"` | `"zero"` | VVI | 2 |
#' | `"equal"` | `"equal"` | EEE | 3 |
#' | `"varying"` | `"equal"` | LPA4 | 4 |
#' | `"equal"` | `"varying"` | LPA5 | 5 |
#' | `"varying"` | `"varying"` | VVV | 6 |
#'
#' mclust has neither LPA4 nor LPA5, and they are fitted only if named.
#'
#' @section Starts:
#' EM finds a local optimum, so the start matters. A call that mclust could make has its
#' single start: model-based agglomeration, or quantiles for a single column, on a random
#' 2,000 rows if there are more. With `variances` or `covariances`, missing values or
#' weights, `nstart` is 200 by default, and the search has three stages:
#'
#' 1. mclust's start runs to convergence, and each random start for 20 iterations.
#' 2. The best fifth of the random starts run to convergence. One that fails is replaced,
#'    from up to five times `nstart` starts in all.
#' 3. As many starts again each replace one component of the best fit. This repeats for
#'    as long as it finds a better one.
#'
#' The printout and [fit_table()] report how many starts of the first two stages reached
#' the best log-likelihood. If only one did, raise `nstart`.
#'
#' Starts are compared at a tolerance of at least 1e-9, and the best continues to `tol`.
#' Above 20,000 distinct rows the random starts run on a sample of 10,000, and the three
#' best optima continue on all rows, to 1e-7. The best then has up to 50 million divided
#' by the row count (at least 20) further iterations in which to reach `tol`.
#'
#' The search rejects a fit that has collapsed, unless all components share one covariance
#' matrix. A fit has collapsed if a component has fewer than 5 rows (or the number of
#' columns plus 2, if that is more and its orientation is its own), or if its variance in
#' some direction is under 1e-8 of the components' average (1e-3, for a component of up to
#' five times that least size).
#'
#' @section Where it differs from mclust:
#' * A constant column is an error. So is a column that the others determine, unless only
#'   spherical or diagonal models are fitted. mclust picks a singular fit.
#' * A value more than 1e10 times its column's spread from the median is an error.
#' * A covariance matrix is singular if rounding error could account for its smallest
#'   variance, under every model. mclust keeps some such fits, whose likelihood is noise.
#' * The M steps of EVE and VVE have a bounded number of inner iterations, which
#'   columns whose variances differ by over 1e8 can reach. Standardise such columns.
#' * Singularity is tested relative to a column's variance where that is under 1e-6 or
#'   over 1e12, so data in very small or large units keeps its clusters.
#' * Columns with few distinct values, such as rating-scale items, get a warning: narrow
#'   components can fit the values in place of the people.
#' * When no model can be fitted there is an error, not `NULL`.
#' * A fit on the edge of singularity, or from a start decided by tied distances, can
#'   differ. mclust's own answer then changes with the last bit of the data.
#' * Where a class has no spread in two or more directions, its axes under EEV and VEV are
#'   arbitrary in mclust. Here such a fit is singular if the class has more rows than
#'   there are columns, as with tied values. A smaller class takes those axes from the
#'   pooled covariance.
#' * A fit that mclust loses to a failure of LAPACK is kept.
#' * The signs of the axes in `orientation`, and of the rows of a Cholesky factor, are
#'   arbitrary in both.
#'
#' As in mclust, the M step of VVE weighs components by their volumes when it turns the
#' axes, so its likelihood can fall slightly in the late iterations of a tight `tol`.
#'
#' @param x A numeric vector, matrix or data frame with observations in rows, or a PCA.
#' @param G Whole numbers: the numbers of components to try. Those above the number of
#'   rows are left out.
#' @param modelNames A character vector of covariance models, or `NULL` for all that suit
#'   the data and the other arguments.
#' @param variances,covariances Character vectors that name models in place of
#'   `modelNames`, pair by pair: `"equal"` or `"varying"`, and `"zero"`, `"equal"` or
#'   `"varying"`.
#' @param nstart `NULL`, or a whole number: how many starts to give each fit. See Starts.
#' @param start `NULL`, or a fit or a vector of labels to start from in place of mclust's
#'   start. `G` is then their number of clusters, and `nstart` is 1 by default.
#' @param na What to do with missing values: `"fail"`, `"omit"` the incomplete rows, or
#'   `"fiml"`. Full-information maximum likelihood uses every row that has a value, and
#'   assumes that whether a value is missing depends only on the values observed. With
#'   missing values or weights, the default models are EEI, VVI, EEE and VVV.
#' @param prior `TRUE` for the conjugate prior of Fraley and Raftery (2007), which
#'   prevents singular fits, as `mclust::priorControl()` does. Or a list of its settings:
#'   `shrinkage` (a number, 0.01), `mean` (a number per column, the data's mean), `dof` (a
#'   number, the columns plus 2) and `scale` (a variance or a covariance matrix, the
#'   data's divided by `G^(2 / ncol(x))`). mclust ignores `dof`. VEE, EVE, VVE, EVV,
#'   LPA4 and LPA5 have no prior.
#' @param tol `NULL`, or a number: EM stops when the relative change in the log-likelihood
#'   is at most this. The default is mclust's `1e-5` for one start, and `1e-8` for more.
#' @param weights `NULL`, a sampling weight for each row, or the name of the column of `x`
#'   that holds them. They are rescaled to sum to the number of rows, and a row of weight
#'   0 gets a class without affecting the fit.
#' @param iter.max A whole number: the most iterations for each fit.
#' @inheritParams rlang::args_dots_empty
#'
#' @return An object of class `steady_gmm` and `Mclust`, with mclust's fields:
#'   `modelName`, `G`, `BIC` (the table), `loglik`, `df`, `bic`, `icl`, `parameters`, `z`,
#'   `classification`, `uncertainty` and `data`. These fields keep mclust's sign, in which
#'   higher BIC and ICL are better. In every printout, table and plot, as in
#'   [stats::BIC()], lower is better. It also has `trace`, the log-likelihood after each
#'   iteration, `best_starts`, how many starts reached it, and the rescaled `weights`.
#' @references
#' Celeux and Govaert (1995), Gaussian parsimonious clustering models, *Pattern
#' Recognition* 28.
#'
#' Fraley and Raftery (2007), Bayesian regularization for normal mixture estimation and
#' model-based clustering, *Journal of Classification* 24.
#'
#' Scrucca, Fop, Murphy and Raftery (2016), mclust 5, *The R Journal* 8.
#' @seealso [fit_table()], [extract_model()], [predict.steady_gmm()],
#'   [confint.steady_gmm()], [bootstrap_lrt()], and [fit_lca()] for categorical items.
#' @examples
#' fit <- fit_gmm(faithful)
#' fit
#' summary(fit, parameters = TRUE)
#'
#' # Latent profiles from every row, the incomplete ones included.
#' air <- scale(airquality[1:4])
#' fit_gmm(air, G = 1:3, variances = "varying", covariances = "zero", na = "fiml")
#' @export
fit_gmm <- function(x, G = 1:9, modelNames = NULL, ..., variances = NULL,
                    covariances = NULL, nstart = NULL, start = NULL, na = "fail",
                    prior = FALSE, tol = NULL, iter.max = 10000, weights = NULL) {
  check_dots_empty(...)
  points <- mold_gmm(x, na, weights)
  x <- points$values
  settings <- parse_gmm_options(
    points, modelNames,
    variances = variances, covariances = covariances,
    nstart = nstart %||% if (!is.null(start)) 1, na = na, prior = prior, tol = tol,
    iter.max = iter.max
  )
  labels <- get_initial_labels(start, points$input, if (!missing(G)) G)
  settings$G <- check_components(if (is.null(start)) G %||% 1:9 else max(labels), nrow(x))
  check_gmm_memory(x, settings)

  draws <- draw_mixture_starts(x, settings, labels)
  core <- fit_mixtures(x, settings, draws)
  if (is.na(core$best)) abort_no_fit(core$cells, settings)
  fit <- new_gmm(core, points, settings, draws, match.call())
  warn_discrete_columns(fit)
  warn_not_converged(core$cells, settings)
  fit
}

# The data that mclust agglomerates. Only LAPACK's rounding breaks tied distances as
# mclust does, but svd() cannot be interrupted: for a large matrix the result is NULL, and
# the core computes the projection.
compute_gmm_projection <- function(x, rows) {
  if (length(rows) * ncol(x) * as.double(min(length(rows), ncol(x))) > 2e8) {
    return(NULL)
  }
  if (!identical(rows, seq_len(nrow(x)))) x <- x[rows, , drop = FALSE]
  centres <- compute_column_centres(x)
  x <- standardise_columns(x, centres, compute_column_spreads(x, centres))
  # A column can be constant within the subset.
  x[!is.finite(x)] <- 0
  decomposition <- svd(x, nu = 0)
  weights <- ifelse(decomposition$d > 0, 1 / sqrt(decomposition$d), 0)
  x %*% decomposition$v * rep(weights, each = nrow(x))
}

get_initial_labels <- function(start, input, G) {
  if (is.null(start)) {
    return(integer())
  }
  labels <- align_labels(start, NULL, input, "start")$id
  unlabelled <- which(is.na(labels) | labels == 0L)
  if (length(unlabelled) > 0) {
    abort("missing", c(
      "{.arg start} must put every row in a cluster.",
      x = "It leaves out {format_indices('row', unlabelled, input$row_names)}."
    ))
  }
  labels <- match(labels, sort(unique(labels)))
  if (!is.null(G) && !identical(check_counts(G), max(labels))) {
    abort("argument", c(
      "{.arg start} has {max(labels)} cluster{?s}, which is not what {.arg G} asks for.",
      i = "Leave {.arg G} out."
    ))
  }
  labels
}

fit_gmm <- define_method(
  fit_gmm, "Gaussian mixtures",
  function(points, modelNames, variances, covariances, nstart, na, prior, tol, iter.max) {
    options <- parse_gmm_options(
      points, modelNames,
      variances = variances, covariances = covariances, nstart = nstart, na = na,
      prior = prior, tol = tol, iter.max = iter.max
    )
    c(options, list(G = 1:9))
  },
  k = "optional", adapter = "mixture", mold = mold_gmm, max_components = 10,
  describe = function(options, points) {
    paste0("Gaussian mixtures (", format_list(options$models, 3), ")")
  },
  estimate_memory = function(options, points, row_count, k) {
    estimate_mixture_memory(options, points, row_count, k)
  }
)
