# A matrix as one raster, under annotation strips and a tree. The whole figure is one
# ggplot layer: a layer, scale and guide per strip would take longer than the raster.

shade_count <- 255L

# `figure` is a list of:
# * `cells`: a matrix with a row for each drawn observation, from left to right, and a
#   column for each line of the raster, from top to bottom;
# * `shades`: the `title`, `limits` and `colours` of the cells' scale;
# * `strips`: each with a `name`, `values` for the drawn observations, and `colours`,
#   which are named by level unless the values are numbers;
# * optionally `segments` of the tree, `x_labels`, `y_labels`, `blocks` (a strip with a
#   value for each line), `x_groups` to separate, and `font_size`.
# `data` becomes the plot's `$data`.
build_matrix_chart <- function(data, figure) {
  shades <- figure$shades
  limits <- shades$limits
  if (limits[[1]] == limits[[2]]) limits <- figure$shades$limits <- limits + c(-0.5, 0.5)
  figure$font_size <- figure$font_size %||% 8
  key <- list2DF(list(value = seq(limits[[1]], limits[[2]], length.out = shade_count)))
  geom <- ggplot2::ggproto(
    NULL, ggplot2::Geom,
    required_aes = "fill",
    draw_panel = function(data, panel_params, coord) build_matrix_grob(figure, data$fill)
  )
  ggplot2::ggplot(data) + list(
    ggplot2::layer(
      geom, "identity", key, build_mapping(fill = "value"), "identity",
      params = list(na.rm = FALSE), show.legend = FALSE
    ),
    ggplot2::scale_fill_gradientn(colours = shades$colours, guide = "none"),
    ggplot2::theme_void(base_size = 11) + build_title_theme() +
      ggplot2::theme(plot.margin = ggplot2::margin(6, 6, 6, 6))
  )
}

# The plot's data: a row for each of `cells`, with its position in the figure.
build_cell_data <- function(cells, ...) {
  list2DF(list(
    ...,
    value = as.vector(cells), x = rep.int(seq_len(nrow(cells)), ncol(cells)),
    y = rep(rev(seq_len(ncol(cells))), each = nrow(cells))
  ))
}

# `palette` has the colours of `shade_count` evenly spaced values.
build_matrix_grob <- function(figure, palette) {
  font_size <- figure$font_size
  points <- function(size) grid::unit(size, "points")
  strips <- figure$strips
  strip_names <- truncate_text(vapply(strips, `[[`, "", "name"))
  y_labels <- if (length(figure$y_labels) <= 200) figure$y_labels
  legends <- build_legend_columns(
    c(list(replace(figure$shades, "colours", list(palette))), strips), font_size
  )
  layout <- grid::grid.layout(
    4, 4,
    widths = grid::unit.c(
      measure_text_width(c(y_labels, strip_names)), grid::unit(1, "null"),
      points(if (is.null(figure$blocks)) 10 else 2.6 * font_size + 6), legends$width
    ),
    heights = grid::unit.c(
      grid::unit(if (is.null(figure$segments)) 0 else 0.2, "null"),
      points(1.4 * font_size * length(strips) + 2), grid::unit(1, "null"),
      measure_text_width(figure$x_labels)
    )
  )
  position <- function(row, column, ...) {
    viewport <- grid::viewport(layout.pos.row = row, layout.pos.col = column)
    grid::grobTree(..., vp = viewport)
  }
  grid::grobTree(
    position(1, 2, build_tree_grob(figure$segments)),
    position(2, 1, build_label_grob(strip_names, font_size)),
    do.call(position, c(2, 2, lapply(seq_along(strips), build_strip_grob, strips))),
    position(3, 1, build_label_grob(y_labels, font_size)),
    position(
      3, 2, build_raster_grob(figure$cells, figure$shades$limits, palette),
      build_separator_grob(figure$x_groups, figure$blocks$values)
    ),
    position(3, 3, build_block_grob(figure$blocks, font_size)),
    position(4, 2, build_label_grob(figure$x_labels, font_size, is_rotated = TRUE)),
    position(1:4, 4, legends$grob),
    vp = grid::viewport(layout = layout),
    gp = grid::gpar(fontsize = font_size, col = ink_colour)
  )
}

measure_text_width <- function(text) {
  padding <- grid::unit(4, "points")
  if (length(text) == 0) {
    return(0 * padding)
  }
  # Measuring is slow, and the widest text is almost always among the longest.
  longest <- utils::head(text[order(-nchar(text, "width"))], 8)
  max(grid::stringWidth(longest)) + padding
}

# Indices into a palette of `shade_count` colours. Values beyond `limits` take its ends.
compute_shade_indices <- function(values, limits) {
  scaled <- (values - limits[[1]]) * ((shade_count - 1) / max(diff(limits), 1e-300))
  as.integer(pmin.int(pmax.int(scaled, 0), shade_count - 1) + 1.5)
}

# A nativeRaster holds packed RGBA integers in row-major order, which a device draws
# without parsing a colour string for each cell.
build_raster_grob <- function(cells, limits, palette) {
  channels <- grDevices::col2rgb(c(palette, "grey88"))
  packed <- as.integer(colSums(channels * 256^(0:2)) - 2^24)
  indices <- compute_shade_indices(cells, limits)
  if (anyNA(indices)) indices[is.na(indices)] <- length(packed)
  image <- structure(
    packed[indices], dim = rev(dim(cells)), class = "nativeRaster", channels = 4L
  )
  grid::rasterGrob(image, width = 1, height = 1, interpolate = FALSE)
}

# The runs of equal `values`: the `value`, `start` and `size` of each, as shares.
find_runs <- function(values) {
  lengths <- rle(match(values, unique(values)))$lengths
  ends <- cumsum(lengths)
  list(
    value = values[ends], start = (ends - lengths) / length(values),
    size = lengths / length(values)
  )
}

get_strip_fills <- function(strip, values) {
  fills <- if (is.factor(values)) {
    unname(strip$colours)[match(values, names(strip$colours))]
  } else {
    strip$colours[compute_shade_indices(values, strip$limits)]
  }
  replace(fills, is.na(fills), "white")
}

build_strip_grob <- function(index, strips) {
  runs <- find_runs(strips[[index]]$values)
  fills <- get_strip_fills(strips[[index]], runs$value)
  grid::rectGrob(
    runs$start, 1 - (index - 0.5) / length(strips), runs$size, 0.82 / length(strips),
    just = "left",
    # A thin outline in the fill colour closes the seams that antialiasing leaves.
    gp = grid::gpar(fill = fills, col = fills, lwd = 0.2)
  )
}

# A coloured bar beside each block of lines, with its name if the block is tall enough.
build_block_grob <- function(blocks, font_size) {
  if (is.null(blocks)) {
    return(NULL)
  }
  runs <- find_runs(blocks$values)
  middles <- 1 - runs$start - runs$size / 2
  names <- truncate_text(runs$value, 24)
  points <- function(size) grid::unit(size, "points")
  grid::grobTree(
    grid::rectGrob(
      points(2), middles, points(0.7 * font_size), runs$size, just = "left",
      gp = grid::gpar(fill = get_strip_fills(blocks, runs$value), col = "white")
    ),
    grid::textGrob(
      ifelse(nchar(names) <= 60 * runs$size + 1, names, ""), points(1.5 * font_size + 2),
      middles, rot = 270
    )
  )
}

build_separator_grob <- function(x_groups, y_groups) {
  find_boundaries <- function(groups) {
    starts <- if (!is.null(groups)) find_runs(groups)$start[-1]
    if (length(starts) <= 30) starts
  }
  x <- find_boundaries(x_groups)
  y <- 1 - find_boundaries(y_groups)
  if (length(c(x, y)) > 0) {
    grid::segmentsGrob(
      c(x, 0 * y), c(0 * x, y), c(x, 0 * y + 1), c(0 * x + 1, y),
      gp = grid::gpar(col = "white", lwd = 1.8, lineend = "butt")
    )
  }
}

# `segments` has a `colour` for each, and leaves at 1 to n.
build_tree_grob <- function(segments) {
  if (is.null(segments)) {
    return(NULL)
  }
  leaf_count <- max(segments$x)
  heights <- range(segments$y, segments$yend)
  scale_x <- function(x) (x - 0.5) / leaf_count
  scale_y <- function(y) 0.02 + 0.97 * (y - heights[[1]]) / max(diff(heights), 1e-300)
  grid::segmentsGrob(
    scale_x(segments$x), scale_y(segments$y), scale_x(segments$xend),
    scale_y(segments$yend),
    gp = grid::gpar(
      col = segments$colour, lwd = max(0.5, min(1.2, 14 / sqrt(leaf_count))),
      lineend = "square"
    )
  )
}

# Evenly spaced labels, from top to bottom, or rotated and from left to right.
build_label_grob <- function(labels, font_size, is_rotated = FALSE) {
  if (length(labels) == 0) {
    return(NULL)
  }
  offsets <- grid::unit((seq_along(labels) - 0.5) / length(labels), "npc")
  edge <- grid::unit(1, "npc") - grid::unit(3, "points")
  grob <- grid::textGrob(
    labels,
    x = if (is_rotated) offsets else edge,
    y = if (is_rotated) edge else grid::unit(1, "npc") - offsets,
    hjust = 1, rot = 90 * is_rotated, gp = grid::gpar(fontsize = font_size)
  )
  structure(grob, class = c("steady_labels", class(grob)))
}

# At drawing time, shrinks the labels to their spacing, and omits them if illegible.
#' @exportS3Method grid::makeContext steady_labels
makeContext.steady_labels <- function(x) { # nolint: object_name_linter.
  convert <- if (x$rot == 0) grid::convertHeight else grid::convertWidth
  spacing <- convert(grid::unit(1, "npc"), "points", valueOnly = TRUE) / length(x$label)
  x$gp$fontsize <- max(min(x$gp$fontsize, spacing), 1)
  if (spacing < 2.5) x$label[] <- ""
  x
}
