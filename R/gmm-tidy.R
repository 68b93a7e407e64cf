# Tidiers for mixtures.

#' @rdname tidiers
#' @param parameters For a mixture, `TRUE` gives a row for each proportion, mean and
#'   variance: `cluster`, `parameter`, `feature`, `estimate`, and the sandwich `std.error`
#'   of Mplus's estimator MLR. The model must be one that `variances` and `covariances`
#'   name, with no prior.
#' @export
tidy.steady_gmm <- function(x, parameters = FALSE, ...) {
  if (check_flag(parameters)) {
    return(tabulate_gmm_parameters(upgrade_result(x)))
  }
  order <- get_cluster_order(x, x$G)
  means <- t(matrix(x$parameters$mean, x$d, x$G))[order, , drop = FALSE]
  features <- x$input$features %||% seq_len(x$d)
  new_tibble(
    list(
      component = if (is.null(x[["cluster_names"]])) order else as_cluster_factor(order),
      size = get_class_sizes(x)[order], proportion = x$parameters$pro[order]
    ),
    if (x$modelName %in% c("X", "E", "V", "XII", "EII", "VII")) {
      list(variance = rep_len(x$parameters$variance$sigmasq, x$G)[order])
    },
    as_column_list(means, if (x$d == 1) "mean" else paste0("mean.", features))
  )
}

tabulate_gmm_parameters <- function(fit) {
  model <- get_profile_model(list_candidates(fit$settings)$model[[fit$candidate]])
  if (is.null(model) || !is.null(fit$settings$prior)) {
    abort("argument", c(
      "{.code parameters = TRUE} needs one of the models
       {format_list(profile_constraints$model, 6)}, with no prior.",
      i = "{.fn confint} gives bootstrap standard errors for any model."
    ))
  }
  components <- get_components(fit)
  errors <- compute_standard_errors(
    add_parameter_layout(components, model),
    collapse_rows(fit$data, weights = fit[["weights"]])
  )
  variances <- components$variances %||%
    components$covariances[get_diagonal_indices(fit$d, fit$G)]
  row_counts <- fit$G * c(proportion = 1, mean = fit$d, variance = fit$d)
  new_tibble(as.list(label_lca_rows(data.frame(
    class = c(seq_len(fit$G), rep(col(components$means), 2)),
    parameter = rep(names(row_counts), row_counts),
    feature = c(rep(NA, fit$G), rep(get_indicator_names(fit$input), 2 * fit$G)),
    estimate = c(components$weights, components$means, variances),
    std.error = c(errors$weights, errors$means, errors$variances) %||% NA_real_
  ), fit)))
}

#' @rdname tidiers
#' @export
glance.steady_gmm <- function(x, ...) {
  new_tibble(list(
    model = x$modelName, G = x$G, BIC = -x$bic, logLik = x$loglik, df = x$df,
    hypvol = x$hypvol, nobs = x$n
  ))
}

#' @rdname augment.steady_kmeans
#' @export
augment.steady_gmm <- function(x, data = NULL, newdata = NULL, ...) {
  augment_rows(x, data, newdata, na = "keep", function(points) {
    probabilities <- get_probability_columns(x, points)
    uncertainty <- 1 - do.call(pmax, unname(probabilities))
    c(
      list(.class = get_or_predict_labels(x, points), .uncertainty = uncertainty),
      probabilities
    )
  })
}
