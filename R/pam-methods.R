# Methods for medoid fits.

#' @rdname fit_pam
#' @param object A result of `fit_pam()` on data.
#' @param newdata A table of new rows: see [steadyclust-data]. `NULL` returns the fit's
#'   own labels.
#' @export
predict.steady_pam <- function(object, newdata = NULL, ...) {
  check_dots_empty(...)
  predict_new_rows(object, newdata)
}

#' @export
predict_clusters.steady_pam <- function(fit, x, training = NULL, ...) {
  medoids <- fit$medoids
  if (is.null(dim(medoids))) {
    abort("type", "The fit was made from distances, so it has no rule for new rows.")
  }
  if (fit$metric == "gower") {
    blueprint <- get_input(fit)$blueprint
    medoids <- encode_gower_columns(medoids, get_gower_rules(blueprint), "object")
    points <- as_gower_points(new_points(x), blueprint)
  } else {
    points <- mold_points(new_points(x), fit$metric, fit[["p"]] %||% 2, arg = "newdata")
  }
  # Ties go to the medoid with the lowest row index, as in the fit.
  labels <- order(fit$id.med)
  labels[cpp_find_nearest_prototypes(medoids[labels, , drop = FALSE], points)$slot]
}

#' @export
get_refit_method.pam <- function(fit, ...) {
  list(FUN = fit_pam, arguments = fit[["settings"]] %||% list())
}

#' @export
describe_method.steady_pam <- function(fit, ...) {
  paste0(
    "partitioning around medoids (", fit$settings$variant, " variant) with ",
    describe_distance(if (is.na(fit$metric)) "given" else fit$metric, fit[["p"]])
  )
}

#' @export
print.steady_pam <- function(x, digits = 3, ...) {
  x <- upgrade_result(x)
  k <- length(x$id.med)
  variant <- x$settings$variant
  metric <- if (!is.na(x$metric)) paste0(", ", x$metric, " distance")
  print_lines(
    paste0(
      "Medoid clustering with ", format_count(k, "cluster"), metric,
      if (variant != "original") paste0(" (", variant, " variant)")
    ),
    paste("Data:", format_input(x$input)),
    paste("Mean distance to the medoid:", format(x$objective[["swap"]], digits = digits)),
    if (k > 1) {
      paste0(
        "Mean silhouette width", if (!is.null(x[["sample"]])) " in the best sample", ": ",
        format(x$silinfo$avg.width, digits = digits)
      )
    }
  )
  cluster_order <- get_cluster_order(x, k)
  print_first_clusters(data.frame(
    cluster = names(cluster_order),
    medoid = (x$input$row_names[x$id.med] %||% x$id.med)[cluster_order],
    size = x$clusinfo[cluster_order, "size"],
    mean_distance = x$clusinfo[cluster_order, "av_diss"]
  ), digits)
  invisible(x)
}

# The reference's summary, whose methods are registered when its package loads.
#' @export
summary.steady_pam <- function(object, ...) {
  object <- upgrade_result(object)
  check_installed("cluster", "to summarise a medoid fit")
  NextMethod()
}
