#' Use a latent class model
#'
#' `predict()` classifies new rows by the answers that they have. `summary()` gives the
#' estimates with their standard errors, and the largest bivariate residuals. `tidy()`
#' gives the estimates as a table, and `glance()` the fit's row of [fit_table()].
#' `logLik()` and `nobs()` serve [stats::AIC()] and [stats::BIC()].
#'
#' @param object,x A result of [fit_lca()].
#' @param newdata A table of new rows: see [steadyclust-data]. `NULL` is the fit's own
#'   data. A level that the fit's data did not have is an error.
#' @inheritParams rlang::args_dots_empty
#' @return `predict()` returns a list of `classification`, an integer per row, and `z`,
#'   the probability of each class. A row with no answers gets no class, and the class
#'   proportions as its probabilities.
#'
#'   `tidy()` has a row for each estimate: `cluster`, `parameter` (`"proportion"`,
#'   `"probability"`, `"mean"` or `"variance"`), `feature`, `level`, `estimate` and
#'   `std.error`. `summary()` returns a list of that table as `estimates`, `classes`, and
#'   `residuals`.
#' @examples
#' set.seed(1)
#' class <- rep(1:2, c(300, 200))
#' answers <- as.data.frame(replicate(5, runif(500) < c(0.2, 0.8)[class]))
#' fit <- fit_lca(answers, G = 2)
#' predict(fit, answers[1:2, ])
#' tidy(fit)
#' @export
predict.steady_lca <- function(object, newdata = NULL, ...) {
  check_dots_empty(...)
  object <- upgrade_result(object)
  if (is.null(newdata)) {
    return(classify_mixture_rows(object, object$data))
  }
  classify_encoded_rows(object, get_new_points(object, newdata)$values)
}

classify_encoded_rows <- function(fit, x) {
  classify_mixture_rows(fit, restore_continuous_units(x, fit$input))
}

#' @export
predict_clusters.steady_lca <- function(fit, x, training = NULL, ...) {
  classify_encoded_rows(fit, x)$classification
}

#' @export
get_class_probabilities.steady_lca <- function(fit, x = NULL, ...) {
  if (is.null(x)) fit$z else classify_encoded_rows(fit, x)$z
}

#' @export
get_cluster_count.steady_lca <- function(fit, labels = NULL, ...) fit$G

#' @export
get_k_criterion.steady_lca <- function(fit, ...) c(bic = stats::BIC(fit))

#' @export
get_refit_method.steady_lca <- function(fit, ...) {
  settings <- fit$settings
  list(FUN = fit_lca, arguments = c(
    list(
      continuous = which(settings$level_counts == 0), weights = settings$weights,
      variances = if (settings$models == "EEI") "equal" else "varying"
    ),
    settings[c("nstart", "tol", "iter.max")]
  ))
}

#' @export
describe_method.steady_lca <- function(fit, ...) {
  paste0(
    "latent class analysis by maximum likelihood, from ", fit$settings$nstart,
    " random starts",
    if (anyNA(fit$data)) ", with full information for missing answers",
    if (!is.null(fit[["weights"]])) ", with sampling weights"
  )
}

#' @rdname predict.steady_lca
#' @export
logLik.steady_lca <- function(object, ...) logLik.steady_gmm(object)

#' @rdname predict.steady_lca
#' @export
nobs.steady_lca <- function(object, ...) object$n

# A row for each parameter, in the core's order: the proportions, the means, the
# probabilities, and then the variances. `class` is the fit's own class number.
list_lca_parameters <- function(fit) {
  flatten <- function(values) {
    c(
      values$proportions, t(values$means), t(do.call(cbind, values$probabilities)),
      t(values$variances)
    )
  }
  continuous <- as.character(colnames(fit$means))
  levels <- lapply(fit$probabilities, colnames)
  features <- list(
    proportion = NA_character_, mean = continuous,
    probability = rep(names(levels), lengths(levels)), variance = continuous
  )
  table <- list2DF(list(
    class = rep(
      rep(seq_len(fit$G), length(features)), rep(lengths(features), each = fit$G)
    ),
    parameter = rep(names(features), fit$G * lengths(features)),
    feature = unlist(lapply(features, rep, fit$G), use.names = FALSE)
  ))
  table$level <- NA_character_
  table$level[table$parameter == "probability"] <- unlist(levels, use.names = FALSE)
  cbind(table, estimate = flatten(fit), std.error = flatten(fit$se))
}

# `table`, with `class` replaced by the labels of cluster_labels(), and sorted by them.
label_lca_rows <- function(table, fit) {
  order <- get_cluster_order(fit, fit$G)
  ranks <- match(table$class, order)
  table <- cbind(
    cluster = as_cluster_factor(order)[ranks], table[names(table) != "class"]
  )
  kinds <- match(table$parameter, c("proportion", "probability", "mean", "variance"))
  structure(table[order(kinds, ranks), ], row.names = seq_len(nrow(table)))
}

#' @rdname predict.steady_lca
#' @export
tidy.steady_lca <- function(x, ...) {
  new_tibble(as.list(label_lca_rows(list_lca_parameters(x), x)))
}

#' @rdname predict.steady_lca
#' @export
glance.steady_lca <- function(x, ...) {
  criteria <- tabulate_criteria(x)[x$candidate, c(information_criteria, "entropy")]
  new_tibble(
    list(G = x$G, logLik = x$loglik, df = x$df), as.list(criteria), list(nobs = x$n)
  )
}
