#' Plot Leiden and spectral clusters
#'
#' @param object A result of [fit_leiden()] or [fit_spectral()].
#' @param what A string. `"clusters"`: the rows by cluster, as [plot_clusters()] draws
#'   them. `"sweep"`, the default for a Leiden fit at several resolutions: a row of
#'   clusters for each resolution, linked by the rows that they share. A cluster that
#'   draws on several above it is a sign of too high a resolution. `"eigenvalues"`, for a
#'   spectral fit: the leading eigenvalues, where a gap after the k-th supports k
#'   clusters.
#' @param data The data, if the fit was made from a `dist`.
#' @param ... For `"clusters"`, arguments of [plot_clusters()].
#' @return A ggplot.
#' @examples
#' set.seed(1)
#' autoplot(fit_leiden(iris[1:4], resolution = c(0.1, 0.5, 1, 2)))
#' @exportS3Method ggplot2::autoplot steady_leiden
autoplot.steady_leiden <- function(object, what = NULL, data = NULL, ...) {
  choices <- c(if (!is.null(object$sweep)) "sweep", "clusters")
  if (check_plot_choice(what %||% choices[[1]], choices) == "clusters") {
    return(plot_fit_clusters(object, data, ...))
  }
  check_dots_empty(...)
  build_sweep_chart(object)
}

# Links that carry less than this share of the finer cluster are not drawn.
min_link_share <- 0.1

# Each cluster is placed, left to right, by the mean position of its rows one level up, so
# that few links cross. Its width on the axis grows with its size.
lay_out_sweep <- function(clusters) {
  positions <- numeric(nrow(clusters))
  nodes <- links <- vector("list", ncol(clusters))
  for (level in seq_len(ncol(clusters))) {
    labels <- clusters[, level]
    sizes <- tabulate(labels)
    order <- order(rowsum(positions, labels) / sizes)
    widths <- (sizes / sum(sizes) + 2 / length(sizes))[order] / 3
    x <- (cumsum(widths) - widths / 2)[order(order)]
    nodes[[level]] <- data.frame(x, level, cluster = seq_along(sizes), size = sizes)
    if (level > 1) {
      counts <- unclass(table(clusters[, level - 1], labels))
      shares <- counts / rep(sizes, each = nrow(counts))
      pairs <- which(shares >= min_link_share, arr.ind = TRUE)
      links[[level]] <- data.frame(
        x = nodes[[level - 1]]$x[pairs[, 1]], level = rep(level - 1, nrow(pairs)),
        x_end = x[pairs[, 2]], level_end = rep(level, nrow(pairs)), share = shares[pairs]
      )
    }
    positions <- x[labels]
  }
  list(nodes = do.call(rbind, nodes), links = do.call(rbind, links))
}

build_sweep_chart <- function(fit) {
  layout <- lay_out_sweep(fit$clusters)
  sweep <- fit$sweep
  is_legible <- max(sweep$k) <= 25
  new_plot(layout$nodes, x = "x", y = "level") +
    ggplot2::geom_segment(
      build_mapping(xend = "x_end", yend = "level_end", linewidth = "share"),
      layout$links,
      colour = guide_colour
    ) +
    ggplot2::geom_point(
      build_mapping(size = "size"),
      shape = 21, fill = sequential_colours[[2]], colour = plain_colour
    ) +
    list(
      if (is_legible) ggplot2::geom_text(build_mapping(label = "cluster"), size = 2.8)
    ) +
    ggplot2::scale_size(range = if (is_legible) c(4, 11) else c(1, 6)) +
    ggplot2::scale_linewidth(
      range = c(0.1, 1.4), limits = 0:1, breaks = c(0.25, 0.5, 1),
      labels = format_percent_labels
    ) +
    ggplot2::scale_y_reverse(
      breaks = seq_len(nrow(sweep)), expand = ggplot2::expansion(add = 0.4),
      labels = paste0(signif(sweep$resolution, 3), " (k = ", sweep$k, ")")
    ) +
    ggplot2::scale_x_continuous(breaks = NULL) +
    build_titles(
      x = NULL, y = "Resolution", size = "Rows",
      linewidth = "Share of the\nlower cluster",
      caption = paste0(
        "Links with under ", format_whole_percent(min_link_share),
        " of the lower cluster are not drawn."
      )
    )
}
