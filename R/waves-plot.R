# An alluvial diagram of the moves between two waves.

#' @rdname tabulate_transitions
#' @param object A result of `tabulate_transitions()`.
#' @exportS3Method ggplot2::autoplot steady_transitions
autoplot.steady_transitions <- function(object, ...) {
  check_dots_empty(...)
  counts <- unclass(object$counts)
  gap <- 0.03 * object$n
  nodes <- list(
    stack_nodes(rowSums(counts), gap, 0), stack_nodes(colSums(counts), gap, 1)
  )
  ribbons <- build_ribbons(counts, nodes[[1]]$top, nodes[[2]]$top)
  nodes <- do.call(rbind, nodes)
  nodes <- nodes[nodes$top > nodes$bottom, ]
  levels <- union(setdiff(c(rownames(counts), colnames(counts)), "noise"), nodes$cluster)
  new_plot(ribbons, fill = "cluster") +
    ggplot2::geom_ribbon(
      build_mapping(x = "x", ymin = "bottom", ymax = "top", group = "cell"), alpha = 0.45
    ) +
    ggplot2::geom_rect(
      build_mapping(xmin = "inner", xmax = "outer", ymin = "bottom", ymax = "top"), nodes
    ) +
    ggplot2::geom_text(
      build_mapping(x = "label_x", y = "middle", label = "label", hjust = "hjust"), nodes,
      colour = ink_colour, size = 3.2, lineheight = 0.9
    ) +
    build_cluster_scale(get_level_colours(levels), "fill", legend = FALSE) +
    ggplot2::scale_x_continuous(
      breaks = c(-0.02, 1.02), labels = c("Old wave", "New wave"), limits = c(-0.4, 1.4)
    ) +
    ggplot2::scale_y_continuous(breaks = NULL) +
    remove_theme_elements("panel.grid.major") +
    build_titles(
      x = NULL, y = NULL,
      subtitle = paste0(format_count(object$n, "respondent"), " in both waves.")
    )
}

#' @export
plot.steady_transitions <- function(x, ...) draw_result(x, ...)

# A bar for each of `sizes`, from the top down and centred on 0. `side` is 0 or 1.
stack_nodes <- function(sizes, gap, side) {
  offsets <- cumsum(sizes + gap) - sizes - gap
  top <- (sum(sizes + gap) - gap) / 2 - unname(offsets)
  outwards <- 2 * side - 1
  data.frame(
    cluster = names(sizes), top = top, bottom = top - unname(sizes),
    middle = top - unname(sizes) / 2, inner = side, outer = side + 0.04 * outwards,
    label_x = side + 0.06 * outwards, hjust = 1 - side,
    label = paste0(truncate_text(names(sizes), 16), " (", format_integers(sizes), ")")
  )
}

# The outline of each non-empty cell's ribbon, between bars that start at the given tops.
build_ribbons <- function(counts, left_tops, right_tops) {
  cells <- which(counts > 0)
  sum_earlier <- function(values) matrix(apply(values, 2, cumsum), nrow(values)) - values
  left <- left_tops[row(counts)] - t(sum_earlier(t(counts)))
  right <- right_tops[col(counts)] - sum_earlier(counts)
  cell <- rep(cells, each = 41)
  x <- rep(seq(0, 1, length.out = 41), length(cells))
  top <- left[cell] + (right[cell] - left[cell]) * x^2 * (3 - 2 * x)
  data.frame(
    cell = cell, cluster = rownames(counts)[row(counts)[cell]], x = x, top = top,
    bottom = top - counts[cell]
  )
}
