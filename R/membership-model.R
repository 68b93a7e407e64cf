#' Who is in which class: the three-step model
#'
#' Fits a multinomial logistic regression of class on covariates. For a latent class model
#' or a mixture, each row's likeliest class is taken as an indicator of its true class,
#' with the error rates of the fit's classification table. That is the maximum-likelihood
#' three-step method, `R3STEP` in Mplus. The covariates do not change the classes, and the
#' coefficients are not shrunk by misclassification. For any other clustering the model is
#' the ordinary one of `nnet::multinom()`.
#'
#' Rows with a missing covariate are left out, as is noise. Standard errors are sandwich
#' estimates for a latent model and under weights. As in Mplus, they take the
#' classification table as known. Do not use the clustered features as covariates.
#'
#' @param fit A fit, a tree with `k`, or a vector of labels.
#' @param formula A one-sided formula of covariates, such as `~ age + sex`. A left side is
#'   ignored. SPSS codes that all have labels are categories.
#' @param data A data frame with the covariates. Its rows are matched to the fit's by id
#'   or name where there is one.
#' @param reference The class that the others are compared with, by number or name. By
#'   default it is the largest.
#' @inheritParams describe_clusters
#' @param k A whole number: how many clusters to take from a tree, or from a result that
#'   covers several k.
#' @return A list of class `steady_membership`, with `coefficients` (log odds against the
#'   `reference`, a column for each other class), their `covariance`, `loglik` and `n`.
#'   `coef()`, `vcov()`, `confint()`, `glance()` and `autoplot()` work on it. `tidy()`
#'   gives `cluster`, `term`, `estimate`, `std.error`, `statistic`, `p.value`, `conf.low`
#'   and `conf.high`.
#' @references Vermunt, J. K. (2010). Latent class modeling with covariates: two improved
#'   three-step approaches. *Political Analysis*, 18, 450-469.
#' @seealso [fit_outcome_model()] for the effect of class on an outcome.
#' @examples
#' fit <- fit_gmm(mtcars[c("disp", "hp", "wt")], 2, "EEE")
#' model <- fit_membership_model(fit, ~qsec, mtcars)
#' model
#' tidy(model, exponentiate = TRUE)
#' @export
fit_membership_model <- function(fit, formula, data, reference = NULL, ...,
                                 weights = NULL, design = NULL, k = NULL) {
  check_dots_empty(...)
  check_supplied(formula, "formula")
  if (rlang::is_formula(formula, lhs = TRUE)) formula <- formula[-2]
  prepared <- prepare_class_data(fit, formula, data, weights, design, k, FALSE)
  classes <- levels(prepared$labels)
  reference <- find_reference_class(reference, fit, prepared)
  order <- c(reference, seq_along(classes)[-reference])
  x <- prepared$x
  check_memory(
    40 * length(x) * length(classes), "The membership model", "Use fewer covariates."
  )
  table <- prepared$classification %||% diag(length(classes))
  sampling <- prepared$sampling
  # An unweighted sandwich: the error rates are estimates, so the model is not exact.
  if (!is.null(prepared$classification)) sampling <- sampling %||% list()
  estimate <- estimate_membership(x, t(table)[prepared$labels, order], sampling)
  dimnames(estimate$coefficients) <- list(colnames(x), classes[-reference])
  names <- paste0(rep(classes[-reference], each = ncol(x)), ":", colnames(x))
  dimnames(estimate$covariance) <- list(names, names)
  if (any(estimate$is_unbounded)) {
    warn("separation", c(
      "There is no finite estimate of {format_list(names[estimate$is_unbounded])}.",
      i = "The covariates separate the classes: a class is empty at some values.",
      i = "Merge rare categories, or leave that covariate out."
    ))
    estimate$covariance[estimate$is_unbounded, ] <- NA
    estimate$covariance[, estimate$is_unbounded] <- NA
  }
  new_result(c(
    estimate[c("coefficients", "covariance", "loglik")],
    list(classes = classes, reference = classes[[reference]]),
    describe_class_data(prepared, formula)
  ), "steady_membership")
}

# A number is the fit's own, as in relabel_clusters().
find_reference_class <- function(reference, fit, prepared) {
  classes <- levels(prepared$labels)
  if (is.null(reference)) {
    return(which.max(prepared$sizes))
  }
  known <- if (!is.numeric(reference)) {
    classes
  } else if (is.list(fit) && !is.data.frame(fit)) {
    get_cluster_order(fit, length(classes))
  } else if (as.character(reference)[1] %in% classes) {
    classes
  } else {
    seq_along(classes)
  }
  index <- if (is.atomic(reference) && length(reference) == 1) match(reference, known)
  if (is.null(index) || is.na(index)) {
    abort_argument(
      reference, paste("one of the classes", format_list(classes, 10)), "reference"
    )
  }
  index
}

#' @rdname fit_membership_model
#' @param x,object A result of `fit_membership_model()`.
#' @param exponentiate `TRUE` or `FALSE`: whether the estimates and their intervals are
#'   odds ratios.
#' @param conf.level A number: the intervals' confidence level.
#' @export
tidy.steady_membership <- function(x, exponentiate = FALSE, conf.level = 0.95, ...) {
  coefficients <- x$coefficients
  columns <- tabulate_coefficients(
    coefficients, sqrt(diag(x$covariance)), x$df_residual,
    check_number(conf.level, above = 0, max = 1)
  )
  if (check_flag(exponentiate)) {
    scaled <- c("estimate", "conf.low", "conf.high")
    columns[scaled] <- lapply(columns[scaled], exp)
  }
  new_tibble(list(
    cluster = factor(colnames(coefficients)[col(coefficients)], x$classes),
    term = rownames(coefficients)[row(coefficients)]
  ), columns)
}

#' @export
glance.steady_membership <- function(x, ...) {
  new_tibble(list(
    logLik = x$loglik, df = length(x$coefficients), nobs = x$n, reference = x$reference
  ))
}

#' @exportS3Method stats::coef steady_membership
coef.steady_membership <- function(object, ...) {
  stats::setNames(as.vector(object$coefficients), rownames(object$covariance))
}

#' @exportS3Method stats::vcov steady_membership
vcov.steady_membership <- function(object, ...) object$covariance

#' @export
confint.steady_membership <- function(object, parm = TRUE, level = 0.95, ...) {
  rows <- tidy.steady_membership(object, conf.level = level)
  bounds <- cbind(rows$conf.low, rows$conf.high)
  dimnames(bounds) <- list(
    rownames(object$covariance), paste(100 * c(1 - level, 1 + level) / 2, "%")
  )
  bounds[parm, , drop = FALSE]
}

build_membership_sections <- function(x) {
  estimates <- tidy.steady_membership(x)
  heading <- get_result_terms(x)$heading
  classes <- lapply(colnames(x$coefficients), function(class) {
    rows <- estimates[estimates$cluster == class, ]
    odds <- lapply(rows[c("estimate", "conf.low", "conf.high")], function(values) {
      format_figure(exp(values))
    })
    cells <- cbind(
      `log odds` = format_figure(rows$estimate), SE = format_figure(rows$std.error),
      p = format_p_values(rows$p.value), `odds ratio` = odds$estimate,
      `95% interval` = format_interval(odds$conf.low, odds$conf.high)
    )
    cells[1, 4:5] <- ""
    new_section(
      paste(heading, class, "against", x$reference),
      new_text_table("Term", get_variable_labels(x, rows$term), cells)
    )
  })
  title <- paste0("Multinomial model of ", tolower(heading), " membership")
  c(list(new_section(title, note = format_class_data(x))), classes)
}

#' @export
print.steady_membership <- function(x, ...) {
  print_sections(build_membership_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_membership <- function(x, ...) {
  knit_sections(x, build_membership_sections(x))
}

#' @rdname fit_membership_model
#' @exportS3Method ggplot2::autoplot steady_membership
autoplot.steady_membership <- function(object, ...) {
  check_dots_empty(...)
  rows <- tidy.steady_membership(object, exponentiate = TRUE)
  rows <- rows[rows$term != "(Intercept)" & !is.na(rows$std.error), ]
  if (nrow(rows) == 0) abort("argument", "{.arg object} has no odds ratios to plot.")
  terms <- unique(rows$term)
  labels <- make.unique(get_variable_labels(object, terms))
  rows$term <- as_display_factor(labels[match(rows$term, terms)])
  dodge <- ggplot2::position_dodge(width = 0.6)
  rows$group <- -as.integer(rows$cluster)
  new_plot(rows, x = "estimate", y = "term", colour = "cluster", group = "group") +
    build_dashed_line(x = 1) +
    ggplot2::geom_linerange(
      build_mapping(xmin = "conf.low", xmax = "conf.high"), linewidth = 0.7,
      position = dodge
    ) +
    ggplot2::geom_point(size = 2.4, position = dodge) +
    ggplot2::scale_x_log10(labels = format_number_labels) +
    ggplot2::scale_y_discrete(limits = rev) +
    build_cluster_scale(
      get_level_colours(object$classes)[colnames(object$coefficients)]
    ) +
    ggplot2::labs(colour = get_result_terms(object)$heading) +
    build_titles(
      x = paste("Odds ratio against", get_result_terms(object)$group, object$reference),
      y = NULL, caption = "Bars are 95% confidence intervals."
    )
}

#' @export
plot.steady_membership <- function(x, ...) draw_result(x, ...)
