#' @rdname find_markers
#' @param object A result of `find_markers()`.
#' @param features A character vector of features to draw. `NULL` draws each cluster's
#'   best, about 40 in all.
#' @exportS3Method ggplot2::autoplot steady_markers
autoplot.steady_markers <- function(object, features = NULL, ...) {
  check_dots_empty(...)
  profiles <- attr(object, "profiles", exact = TRUE)
  if (is.null(profiles) || !all(c("cluster", "feature") %in% names(object))) {
    abort("type", "{.arg object} is no longer a whole result of {.fn find_markers}.")
  }
  features <- unique(features %||% select_plotted_markers(object))
  unknown <- setdiff(features, colnames(profiles$mean_in))
  if (!is.character(features) || length(features) == 0 || length(unknown) > 0) {
    abort("argument", c(
      "{.arg features} must name one or more features of the data.",
      x = if (length(unknown) > 0) "Unknown: {format_list(unknown)}."
    ))
  }
  columns <- match(features, colnames(profiles$mean_in))
  means <- profiles$mean_in[, columns, drop = FALSE]
  relative_means <- apply(means, 2, function(values) {
    values <- values - min(values, Inf, na.rm = TRUE)
    values / max(values, .Machine$double.xmin, na.rm = TRUE)
  })
  levels <- rownames(means)
  data <- data.frame(
    cluster = factor(levels, levels),
    feature = as_display_factor(features[col(means)], rev(features)),
    mean = c(means), relative_mean = c(relative_means),
    share = c(profiles$share_in[, columns])
  )
  build_dot_chart(data, levels)
}

select_plotted_markers <- function(markers, max_count = 40) {
  by_cluster <- split(markers$feature, markers$cluster, drop = TRUE)
  count <- max(max_count %/% max(length(by_cluster), 1), 1)
  unlist(lapply(by_cluster, utils::head, count), use.names = FALSE)
}

build_dot_chart <- function(data, levels) {
  feature_count <- nlevels(data$feature)
  new_plot(data, x = "cluster", y = "feature", size = "share", fill = "relative_mean") +
    ggplot2::geom_point(shape = 21, colour = guide_colour, stroke = 0.3, na.rm = TRUE) +
    ggplot2::scale_size(
      range = c(0.3, max(2, min(7, 160 / feature_count))), limits = 0:1,
      breaks = c(0.1, 0.5, 1), labels = format_percent_labels
    ) +
    ggplot2::scale_fill_gradientn(
      colours = sequential_colours, limits = 0:1, breaks = 0:1,
      labels = c("Lowest cluster", "Highest cluster")
    ) +
    build_category_axis(levels) +
    ggplot2::theme(
      axis.text.y = ggplot2::element_text(size = compute_label_size(feature_count, 320))
    ) +
    build_titles(x = "Cluster", y = NULL, size = "Rows above 0", fill = "Mean")
}
