# Plots of medoid fits.

#' @rdname autoplot.steady_kmeans
#' @exportS3Method ggplot2::autoplot steady_pam
autoplot.steady_pam <- function(object, data = NULL, what = NULL, top = 20, ...) {
  object <- upgrade_result(object)
  choices <- c(
    if (!is.null(object[["data"]])) "clusters", "silhouette", "clusters", "centres"
  )
  request <- resolve_plot_request(data, what, unique(choices))
  if (request$what == "clusters") {
    return(plot_fit_clusters(object, request$data, ...) + build_medoid_layer(object))
  }
  check_dots_empty(...)
  if (request$what == "silhouette") {
    widths <- object$silinfo$widths
    clusters <- apply_cluster_names(object, as.integer(widths[, "cluster"]))
    return(
      build_silhouette_chart(
        clusters, widths[, "sil_width"], get_level_colours(levels(clusters))
      )
    )
  }
  if (!is.matrix(object$medoids)) {
    abort("argument", c(
      "The medoids of {.arg object} are not rows of numbers, so they have no profile.",
      i = "Plot the result of {.fn describe_clusters}."
    ))
  }
  build_centres_chart(object, object$medoids, top, "Medoid")
}

# Circles the medoids. The plot's rows are those of the fit, unless they are named.
build_medoid_layer <- function(fit) {
  select_medoids <- function(data) {
    rows <- if (!is.null(data[["name"]]) && !anyDuplicated(data$name)) {
      match(names(fit$clustering)[fit$id.med], data$name)
    }
    if (length(rows) == 0 || anyNA(rows)) rows <- which(!is.na(data$cluster))[fit$id.med]
    data$y <- data[["y"]] %||% 0
    data[rows, ]
  }
  ggplot2::geom_point(
    build_mapping(x = "x", y = "y"), select_medoids,
    inherit.aes = FALSE, shape = 1, size = 4.5, stroke = 1, na.rm = TRUE
  )
}
