#' Intervals for a latent class model's estimates
#'
#' Refits the model to rows drawn with replacement, each time from the fit's own
#' memberships, so that the classes keep their numbers, and gives percentile intervals.
#' Rows keep their weights. The intervals take the number of classes as given.
#'
#' The rows of a survey `design` are not independent, so they are not resampled. Its
#' intervals come from the design's standard errors and degrees of freedom, on the logit
#' scale for a probability.
#'
#' @param object A result of [fit_lca()].
#' @param parm A character vector: any of `"proportion"`, `"probability"` and `"mean"`.
#' @inheritParams confint.steady_gmm
#' @return A data frame of `cluster`, `parameter`, `feature`, `level`, `estimate`, `se`,
#'   `lower` and `upper`. The attribute `failed` counts the resamples that were replaced.
#' @examples
#' set.seed(1)
#' class <- rep(1:2, c(300, 200))
#' answers <- as.data.frame(replicate(5, runif(500) < c(0.2, 0.8)[class]))
#' confint(fit_lca(answers, G = 2), "proportion", reps = 199)
#' @export
confint.steady_lca <- function(object, parm = c("proportion", "probability", "mean"),
                               level = 0.95, reps = 999, ...) {
  check_dots_empty(...)
  object <- upgrade_result(object)
  parm <- check_choices(parm, c("proportion", "probability", "mean"))
  level <- check_number(level, above = 0, max = 1)
  reps <- check_reps(reps, min = 2)
  if (!object$is_identified) {
    abort("identification", c(
      "The model is not identified, so its estimates have no intervals.",
      i = "Use fewer classes, or more indicators."
    ))
  }
  table <- list_lca_parameters(object)
  table <- table[table$parameter != "variance", ]
  intervals <- if (is.null(object[["design"]])) {
    bootstrap_mixture_parameters(object, level, reps)
  } else {
    list(columns = compute_wald_intervals(table, level, object$sampling$df), failed = 0)
  }
  table <- cbind(table[c("class", "parameter", "feature", "level")], intervals$columns)
  structure(
    label_lca_rows(table[table$parameter %in% parm, ], object),
    failed = intervals$failed
  )
}

compute_wald_intervals <- function(table, level, df) {
  margins <- stats::qt((1 + level) / 2, df) * table$std.error
  is_share <- table$parameter != "mean" & margins > 0
  shares <- pmin(table$estimate[is_share], 1 - .Machine$double.eps)
  compute_bound <- function(sign) {
    logits <- stats::qlogis(shares) + sign * margins[is_share] / (shares * (1 - shares))
    replace(table$estimate + sign * margins, is_share, stats::plogis(logits))
  }
  list(
    estimate = table$estimate, se = table$std.error, lower = compute_bound(-1),
    upper = compute_bound(1)
  )
}
