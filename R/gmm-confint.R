#' Bootstrap intervals for a mixture's means and weights
#'
#' Refits the chosen model to rows drawn with replacement, each time from the fit's own
#' memberships, so that the components keep their numbers. With the same seed, the
#' standard errors and percentile intervals are those of `mclust::MclustBootstrap()`, save
#' that a fit's prior and `tol` also apply to the refits, where mclust drops them. They
#' take the model and the number of components as given. Rows keep their weights.
#'
#' @param object A result of [fit_gmm()].
#' @param parm A character vector: `"mean"`, `"weight"` or both.
#' @param level A number: the confidence level.
#' @param reps A whole number: how many resamples. One whose fit fails is replaced by the
#'   next.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A data frame of `cluster`, `feature`, `estimate`, `se`, `lower` and `upper`, on
#'   the scale of the fit's data. The weights come last, with `NA` for `feature`. The
#'   attribute `failed` counts the resamples that were replaced.
#' @examples
#' fit <- fit_gmm(faithful, G = 2)
#' set.seed(1)
#' confint(fit, reps = 199)
#' @importFrom stats confint
#' @export
confint.steady_gmm <- function(object, parm = c("mean", "weight"), level = 0.95,
                               reps = 999, ...) {
  check_dots_empty(...)
  parm <- check_choices(parm, c("mean", "weight"))
  level <- check_number(level, above = 0, max = 1)
  reps <- check_reps(reps, min = 2)
  object <- upgrade_result(object)
  G <- object$G
  d <- object$d
  boot <- bootstrap_mixture_parameters(object, level, reps)
  order <- get_cluster_order(object, G)
  labels <- as_cluster_factor(order)
  features <- object$input$features %||% paste0("V", seq_len(d))
  rows <- c(G + outer(seq_len(d), (order - 1) * d, "+"), order, use.names = FALSE)
  table <- list2DF(c(
    list(
      cluster = c(rep(labels, each = d), labels),
      feature = c(rep(features, G), rep(NA, G))
    ),
    lapply(boot$columns, `[`, rows)
  ))
  table <- table[rep(c("mean", "weight"), c(d * G, G)) %in% parm, ]
  structure(table, row.names = seq_len(nrow(table)), failed = boot$failed)
}
