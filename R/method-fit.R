#' Construct the fit of a clustering method
#'
#' Validates a method's fields, and adds the record of its input, so that the fit works
#' with every function of this package. It is for authors of methods: see
#' [define_method()].
#'
#' A fit of class `steady_fit` has `print()`, `predict()`, `augment()`, `tidy()`,
#' `glance()`, `autoplot()` and `plot()` methods, which rest on the
#' [generics][predict_clusters].
#'
#' @param fields A named list. Unless the class has a [get_cluster_labels()] method,
#'   `cluster` has a whole number for each row, with 0 for noise.
#' @param points The result of [mold_features()] for the fitted data.
#' @param class A character vector: the fit's own classes.
#' @param base_class A character vector: the classes that follow them.
#' @param object,x A fit.
#' @param newdata,data A table of new rows, or of the fitted rows: see [steadyclust-data].
#' @param ... For `autoplot()`, arguments of [plot_clusters()].
#' @return A list of those classes.
#' @examples
#' points <- mold_features(faithful)
#' fit <- new_cluster_fit(list(cluster = 1L + (faithful$waiting > 67)), points, "by_wait")
#' tidy(fit)
#' @export
new_cluster_fit <- function(fields, points, class, base_class = "steady_fit") {
  if (!is.list(fields) || is.null(names(fields))) {
    abort_argument(fields, "a named list", "fields")
  }
  if (!inherits(points, "steady_points")) {
    abort_argument(points, "a result of `mold_features()`", "points")
  }
  if (!is.character(c(class, base_class))) abort_argument(class, "class names", "class")
  fit <- new_result(fields, c(class, base_class))
  labels <- get_cluster_labels(fit, arg = "fields")
  if (length(labels) != points$n) {
    abort("size", "{.arg fields} has {length(labels)} label{?s} for {points$n} row{?s}.")
  }
  fields$input <- points$input
  fields$input$cluster_extent <- compute_points_extent(points, labels)
  new_result(fields, class(fit))
}

# The extent is Euclidean, so it applies only under metrics that grow with that distance.
compute_points_extent <- function(points, labels) {
  if (!points$stored && points$metric %in% coordinate_metrics &&
    is.double(points$values)) {
    compute_cluster_extent(points$values, as.integer(labels))
  }
}

# The fit's own cluster numbers for `newdata`, with NA for rows that its blueprint omits.
predict_new_rows <- function(fit, newdata) {
  fit <- upgrade_result(fit)
  if (is.null(newdata)) {
    return(get_cluster_labels(fit))
  }
  points <- get_new_points(fit, newdata)
  pad_omitted(predict_points(fit, points), points$dropped)
}

predict_points <- function(fit, points, training = NULL) {
  labels <- if (points$n > 0) predict_clusters(fit, points$values, training)
  stats::setNames(as.integer(labels), points$input$row_names)
}

#' @rdname new_cluster_fit
#' @export
predict.steady_fit <- function(object, newdata = NULL, ...) {
  check_dots_empty(...)
  predict_new_rows(object, newdata)
}

#' @export
print.steady_fit <- function(x, ...) {
  sizes <- tidy.steady_fit(x)
  print_lines(
    paste0("Clustering by ", describe_method(x) %||% class(x)[[1]]),
    paste0("Data: ", format_input(get_input(x))),
    paste0("Sizes: ", paste(sizes$cluster, "=", sizes$size, collapse = ", "))
  )
  invisible(x)
}

#' @rdname new_cluster_fit
#' @export
tidy.steady_fit <- function(x, ...) {
  labels <- as_label_factor(as_partition(x))
  levels <- levels(labels)
  new_tibble(
    list(cluster = factor(levels, levels), size = tabulate(labels, length(levels)))
  )
}

#' @rdname new_cluster_fit
#' @export
glance.steady_fit <- function(x, ...) {
  new_tibble(
    list(nobs = get_input(x)$n, n.clusters = get_cluster_count(x)),
    as.list(get_k_criterion(x))
  )
}

#' @rdname new_cluster_fit
#' @export
augment.steady_fit <- function(x, data = NULL, newdata = NULL, ...) {
  augment_rows(x, data, newdata, function(points) {
    c(
      list(.cluster = get_or_predict_labels(x, points)),
      get_probability_columns(x, points)
    )
  })
}

#' @rdname new_cluster_fit
#' @exportS3Method ggplot2::autoplot steady_fit
autoplot.steady_fit <- function(object, data = NULL, ...) {
  plot_fit_clusters(object, data, ...)
}

predict_nearest_centroid <- function(x, training, labels) {
  partition <- list(id = labels, levels = as.character(seq_len(max(labels))))
  centroids <- compute_centroids(partition, training$values)
  nearest <- find_nearest_centroids(centroids, x, training$metric, training$p)
  as.integer(rownames(centroids))[nearest$slot]
}
