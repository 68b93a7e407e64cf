#' Plot silhouettes, agreement and assignments
#'
#' Silhouettes are drawn cluster by cluster, widest first, with a dashed line at their
#' mean. An agreement is drawn as its contingency table, with `a` down and `b` across. New
#' rows are drawn by their margins: near 0, a row is almost as close to another cluster.
#'
#' @param object A result of [silhouette_widths()], [cluster_agreement()] or
#'   [assign_clusters()].
#' @param shade A string: shade each cell by its share of its `"row"` or of its
#'   `"column"`, or by its `"count"`.
#' @inheritParams rlang::args_dots_empty
#' @inherit autoplot return
#' @examples
#' set.seed(1)
#' fit <- fit_kmeans(iris[1:4], 3)
#' autoplot(silhouette_widths(fit, iris[1:4]))
#' autoplot(cluster_agreement(fit, iris$Species))
#' @exportS3Method ggplot2::autoplot steady_silhouette
autoplot.steady_silhouette <- function(object, ...) {
  check_dots_empty(...)
  numbers <- attr(object, "cluster_names")
  clusters <- factor(object[, "cluster"], numbers, names(numbers))
  colours <- get_level_colours(numbers)
  build_silhouette_chart(clusters, object[, "sil_width"], colours, attr(object, "noise"))
}

build_silhouette_chart <- function(clusters, widths, colours, noise = 0) {
  if (all(is.na(widths))) {
    abort("size", "Silhouettes need at least two clusters, and fewer clusters than rows.")
  }
  negative_count <- format_integers(sum(widths < 0))
  build_sorted_bars(clusters, widths, colours) +
    build_dashed_line(x = mean(widths), colour = ink_colour) +
    build_titles(x = "Silhouette width", y = NULL, subtitle = c(
      paste("Mean width", format_fixed(mean(widths)), "(dashed)."),
      paste(negative_count, "of", format_count(length(widths), "row"), "below 0."),
      if (noise > 0) paste0("Left out as noise: ", format_count(noise, "row"), ".")
    ))
}

# A bar for each row, cluster by cluster, longest first.
build_sorted_bars <- function(clusters, widths, colours) {
  names(colours) <- levels(clusters)
  rows <- order(clusters, -widths)
  data <- data.frame(cluster = unname(clusters[rows]), width = unname(widths[rows]))
  gap <- nrow(data) * min(0.02, 0.2 / nlevels(clusters))
  data$position <- -(seq_len(nrow(data)) + gap * as.integer(data$cluster))
  groups <- split(data, data$cluster, drop = TRUE)
  summarise_groups <- function(statistic) vapply(groups, statistic, 0)
  labels <- sprintf(
    "%s (n = %s, mean %s)", truncate_text(names(groups), 20),
    format_integers(summarise_groups(nrow)),
    format_fixed(summarise_groups(function(group) mean(group$width)), 2)
  )
  new_plot(data, x = "width", y = "position", fill = "cluster") +
    ggplot2::geom_polygon(
      data = do.call(rbind, unname(lapply(groups, compute_bars_outline)))
    ) +
    ggplot2::geom_vline(xintercept = 0, colour = ink_colour, linewidth = 0.3) +
    build_cluster_scale(colours, "fill", legend = FALSE) +
    ggplot2::scale_y_continuous(
      breaks = unname(summarise_groups(function(group) mean(group$position))),
      labels = labels,
      guide = ggplot2::guide_axis(check.overlap = TRUE), expand = ggplot2::expansion(0.02)
    ) +
    remove_theme_elements("panel.grid.major.y")
}

# One outline for a cluster's bars, which drawn one by one would show seams and be slow.
compute_bars_outline <- function(group) {
  indices <- get_evenly_spaced_indices(nrow(group), 1000)
  edges <- c(group$position[indices] + 0.5, min(group$position) - 0.5)
  data.frame(
    cluster = group$cluster[[1]], width = c(0, rep(group$width[indices], each = 2), 0),
    position = rep(edges, each = 2)
  )
}

#' @rdname autoplot.steady_silhouette
#' @exportS3Method ggplot2::autoplot steady_agreement
autoplot.steady_agreement <- function(object, shade = "row", ...) {
  check_dots_empty(...)
  shade <- check_choice(shade, c("row", "column", "count"))
  counts <- object$table
  if (!is.table(counts) || length(counts) == 0 || length(counts) > 250^2) {
    abort("size", c(
      "The contingency table of {.arg object} is empty, or too large to draw.",
      i = "Its counts are in {.code $table}."
    ))
  }
  value <- switch(
    shade, row = proportions(counts, 1), column = proportions(counts, 2), counts
  )
  data <- as_tile_data(value, ifelse(counts > 0, format_integers(counts), ""))
  data$count <- as.vector(counts)
  chart <- if (shade == "count") {
    build_tile_chart(data, "Rows", c(0, max(counts, 1)))
  } else {
    build_tile_chart(
      data, paste("Share of\nthe", shade), 0:1, labels = format_percent_labels
    )
  }
  chart + build_titles(x = NULL, y = NULL, subtitle = c(
    if (!is.na(object$ari)) sprintf("ARI %.3f, AMI %.3f.", object$ari, object$ami),
    paste0("Scored: ", format_count(object$n, "row"), "."),
    if (object$noise > 0) {
      paste0("Left out as noise: ", format_count(object$noise, "row"), ".")
    }
  ))
}

#' @rdname autoplot.steady_silhouette
#' @exportS3Method ggplot2::autoplot steady_assignment
autoplot.steady_assignment <- function(object, ...) {
  check_dots_empty(...)
  check_has_columns(object, c(".cluster", "margin"))
  has_margin <- !is.na(object$margin)
  if (!any(has_margin)) abort("size", "No row of {.arg object} has a margin to plot.")
  clusters <- object$.cluster[has_margin]
  build_sorted_bars(
    clusters, object$margin[has_margin], get_level_colours(levels(clusters))
  ) +
    build_titles(x = "Margin over the next nearest cluster", y = NULL)
}
