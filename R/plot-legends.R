# The legends of build_matrix_chart(). Heights are in lines of text, from the top.

max_legend_lines <- 28

# Each of `scales` has a `name` and `colours`, and `limits` if it is continuous. Returns
# the `grob` of all their legends, wrapped into columns, and its `width`.
build_legend_columns <- function(scales, font_size) {
  line <- grid::unit(1.3 * font_size, "points")
  legends <- lapply(scales, function(scale) {
    if (!is.null(scale$limits)) {
      build_gradient_legend(scale, line)
    } else if (length(scale$colours) %in% seq_len(max_legend_keys + 1)) {
      build_level_legend(scale, line)
    }
  })
  left <- column_width <- 0 * line
  top <- 0
  grobs <- list()
  for (legend in Filter(Negate(is.null), legends)) {
    title <- strsplit(legend$title, "\n", fixed = TRUE)[[1]]
    height <- length(title) + legend$line_count + 0.8
    if (top > 0 && top + height > max_legend_lines) {
      left <- left + column_width + line
      column_width <- 0 * line
      top <- 0
    }
    # The origin of a legend's viewport is the left end of the line under its title.
    viewport <- grid::viewport(
      left, grid::unit(1, "npc") - (top + length(title) + 0.1) * line, just = c(0, 0)
    )
    grobs <- c(grobs, list(grid::grobTree(
      grid::textGrob(
        title, 0, (rev(seq_along(title)) - 0.4) * line, hjust = 0,
        gp = grid::gpar(fontface = "bold")
      ),
      legend$grob, vp = viewport
    )))
    column_width <- max(
      column_width, 1.15 * measure_text_width(title),
      1.3 * line + measure_text_width(legend$labels)
    )
    top <- top + height
  }
  list(grob = do.call(grid::grobTree, grobs), width = left + column_width)
}

build_level_legend <- function(scale, line) {
  labels <- truncate_text(names(scale$colours), 22)
  y <- (0.5 - seq_along(labels)) * line
  list(
    title = truncate_text(scale$name, 22), labels = labels, line_count = length(labels),
    grob = grid::grobTree(
      grid::rectGrob(
        0, y, 0.9 * line, 0.9 * line, just = "left",
        gp = grid::gpar(fill = unname(scale$colours), col = NA)
      ),
      grid::textGrob(labels, 1.3 * line, y, hjust = 0)
    )
  )
}

build_gradient_legend <- function(scale, line) {
  limits <- scale$limits
  breaks <- pretty(limits, n = 5)
  breaks <- breaks[breaks >= limits[[1]] & breaks <= limits[[2]]]
  if (length(breaks) > 4) breaks <- breaks[round(breaks / diff(breaks[1:2])) %% 2 == 0]
  labels <- format(breaks, digits = 3, trim = TRUE)
  bar_lines <- 4
  y <- -0.3 - bar_lines * (limits[[2]] - breaks) / max(diff(limits), 1e-300)
  list(
    title = scale$title %||% truncate_text(scale$name, 22), labels = labels,
    line_count = bar_lines + 0.6,
    grob = grid::grobTree(
      grid::rectGrob(
        0, -0.3 * line - bar_lines * line * (31:0) / 32, 0.9 * line,
        bar_lines * line / 32, just = c(0, 1),
        gp = build_gradient_gpar(scale$colours, 32)
      ),
      grid::textGrob(labels, 1.3 * line, y * line, hjust = 0)
    )
  )
}

build_gradient_gpar <- function(colours, step_count) {
  fills <- colours[round(seq(1, length(colours), length.out = step_count))]
  grid::gpar(fill = fills, col = fills, lwd = 0.3)
}
