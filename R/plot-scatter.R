# Rows drawn by cluster: points in a plane, or a histogram on a line.

as_scatter_data <- function(space, partition, arg = "clusters") {
  data <- data.frame(x = space$points[, 1])
  if (ncol(space$points) == 2) data$y <- space$points[, 2]
  data$cluster <- unname(as_label_factor(align_partition(partition, space$input, arg)))
  data$name <- space$input$row_names
  data
}

point_shapes <- c(16, 17, 15, 3, 4, 18, 1, 2, 0, 8, 5, 6)

# `data` is as from as_scatter_data(). Rows with no coordinates in `space` are left out.
build_scatter_chart <- function(data, space, colours, names = list(colour = "Cluster"),
                                outlines = NULL) {
  is_incomplete <- rep_len(!stats::complete.cases(space$points), nrow(data))
  notes <- format_space_notes(space)
  data <- data[!is_incomplete, , drop = FALSE]
  if (anyNA(data$cluster)) notes <- c(notes, "Hollow points have no label.")
  if (is.null(data[["y"]])) {
    return(
      build_histogram_chart(data, colours, names$colour) +
        build_titles(x = space$axes, caption = notes)
    )
  }
  is_clustered <- !is.na(data$cluster) & colours[data$cluster] != noise_colour
  plot <- new_plot(data, x = "x", y = "y", colour = "cluster") +
    build_point_layers(data, is_clustered) +
    build_cluster_scale(colours, name = names$colour, key = list(alpha = 1, size = 2.5)) +
    build_ellipse_layer(outlines) +
    build_space_coordinates(space, cbind(outlines$x, outlines$y)) +
    build_titles(x = space$axes[[1]], y = space$axes[[2]], caption = notes)
  if (!is.null(data[["shape"]])) {
    plot <- plot + build_mapping(shape = "shape") + ggplot2::scale_shape_manual(
      name = names$shape, values = point_shapes,
      guide = ggplot2::guide_legend(order = 2, override.aes = list(size = 2, alpha = 1))
    )
  }
  if (is.null(data[["label"]])) {
    plot + build_centre_label_layer(data, is_clustered)
  } else {
    plot + build_row_label_layers(data)
  }
}

build_histogram_chart <- function(data, colours, name) {
  new_plot(data, x = "x", fill = "cluster") +
    ggplot2::geom_histogram(
      breaks = compute_histogram_breaks(data$x), colour = "white", linewidth = 0.2
    ) +
    build_cluster_scale(colours, "fill", name) +
    ggplot2::labs(y = "Rows")
}

# Values on a lattice, such as ratings, get bins that each hold equally many of its
# points.
compute_histogram_breaks <- function(values) {
  bins <- min(60, max(10, 1.5 * sqrt(length(values))))
  distinct <- sort(unique(signif(values - min(values), 10)))
  if (length(distinct) == 1) {
    return(values[[1]] + c(-0.5, 0.5) * max(1, abs(values[[1]]) * 1e-6))
  }
  step <- min(diff(distinct))
  steps <- distinct / step
  if (max(steps) > 1e4 || any(abs(steps - round(steps)) > 1e-3)) {
    return(seq(min(values), max(values), length.out = round(bins) + 1))
  }
  width <- max(1, round(max(steps) / bins))
  min(values) + step * seq(-0.5, round(max(steps)) + width, by = width)
}

build_row_label_layers <- function(data) {
  list(
    ggplot2::geom_text(
      build_mapping(label = "label"), data[!is.na(data$label), ],
      size = 2.7, vjust = -0.8, colour = ink_colour, check_overlap = TRUE
    ),
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(0.1)),
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(c(0.05, 0.09)))
  )
}

# Above eight clusters colour alone does not distinguish them, so each is labelled at
# its median.
build_centre_label_layer <- function(data, is_clustered) {
  if (nlevels(data$cluster) < 9) {
    return(NULL)
  }
  data <- data[is_clustered, ]
  clusters <- droplevels(data$cluster)
  has_short_names <- all(nchar(truncate_text(levels(clusters))) <= 3)
  if (!nlevels(clusters) %in% 9:60 || !has_short_names || !is.null(data[["panel"]])) {
    return(NULL)
  }
  compute_medians <- function(values) as.vector(tapply(values, clusters, stats::median))
  centres <- data.frame(
    x = compute_medians(data$x), y = compute_medians(data$y),
    label = truncate_text(levels(clusters))
  )
  ggplot2::geom_label(
    build_mapping(x = "x", y = "y", label = "label"), centres,
    inherit.aes = FALSE, size = 2.6, alpha = 0.75,
    label.padding = grid::unit(0.12, "lines")
  )
}

compute_cluster_ellipses <- function(data) {
  data <- data[!is.na(data$x) & !is.na(data$y), ]
  rows <- split(data[c("x", "y")], data$cluster)
  rows <- rows[names(rows) != "noise" & vapply(rows, nrow, 0L) > 2]
  angles <- seq(0, 2 * pi, length.out = 100)
  circle <- sqrt(stats::qchisq(0.95, 2)) * rbind(cos(angles), sin(angles))
  outlines <- Map(function(points, cluster) {
    decomposition <- eigen(stats::cov(points), symmetric = TRUE)
    outline <- colMeans(points) +
      decomposition$vectors %*% (sqrt(pmax(decomposition$values, 0)) * circle)
    data.frame(x = outline[1, ], y = outline[2, ], cluster = cluster)
  }, rows, names(rows))
  do.call(rbind, unname(outlines))
}

build_ellipse_layer <- function(outlines) {
  if (!is.null(outlines)) {
    ggplot2::geom_path(
      build_mapping(x = "x", y = "y", colour = "cluster"), outlines,
      inherit.aes = FALSE, linewidth = 0.5, show.legend = FALSE
    )
  }
}
