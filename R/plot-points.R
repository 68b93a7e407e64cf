# The point layers of a scatter plot: one point for rows that are equal, or that are
# closer than a device can show.

# A device draws a layer without polling for interrupts. Above `max_exact_points` rows, a
# layer therefore has one point for each cell of a grid with `grid_side` cells a side.
max_exact_points <- 50000
grid_side <- 300

# Unlabelled rows are drawn first, then noise, then the rows that are `is_clustered`.
build_point_layers <- function(data, is_clustered) {
  n <- nrow(data)
  layer_indices <- 1L + (!is.na(data$cluster)) + is_clustered
  style <- choose_point_style(data, layer_indices)
  # Some devices antialias only a point's outline, which is too slow to draw for many.
  dot <- if (n > 5000) list(shape = 16) else list(shape = 19, stroke = 0.25)
  settings <- c(style$settings, if (is.null(data[["shape"]])) dot)
  layers <- lapply(1:3, function(index) {
    selected <- which(layer_indices[style$rows] == index)
    hollow <- if (index == 1) list(shape = 1, colour = guide_colour) else list()
    if (length(selected) > 0) {
      points <- data[style$rows[selected], ]
      points[names(style$columns)] <- lapply(style$columns, `[`, selected)
      fixed <- utils::modifyList(settings, hollow)
      do.call(ggplot2::geom_point, c(list(style$mapping, points), fixed))
    }
  })
  c(layers, style$scale)
}

# The `rows` to draw, their further `columns`, and the layers' `mapping`, fixed `settings`
# and `scale`.
choose_point_style <- function(data, layer_indices) {
  n <- nrow(data)
  size <- compute_point_size(n)
  alpha <- compute_point_alpha(n)
  counts <- count_equal_rows(
    data[intersect(c("x", "y", "cluster", "shape", "panel"), names(data))]
  )
  rows <- which(counts > 0)
  if (length(rows) < 0.9 * n && length(rows) <= max_exact_points) {
    rows <- rows[order(-counts[rows])]
    return(list(
      rows = rows, columns = list(count = counts[rows]), settings = list(alpha = 0.7),
      mapping = build_mapping(size = "count"), scale = build_count_scale(counts[rows])
    ))
  }
  if (n <= max_exact_points) {
    return(list(rows = seq_len(n), settings = list(size = size, alpha = alpha)))
  }
  cells <- lapply(data[c("x", "y")], function(values) {
    round(grid_side * (values - min(values)) / max(diff(range(values)), 1e-300))
  })
  counts <- count_equal_rows(c(cells, list(layer_indices, data[["panel"]] %||% 0)))
  rows <- which(counts > 0)
  list(
    # The opacity that the cell's points would have if they were all drawn.
    rows = rows, columns = list(opacity = 1 - (1 - alpha)^counts[rows]),
    settings = list(size = max(size, 0.7)), mapping = build_mapping(alpha = "opacity"),
    scale = ggplot2::scale_alpha_identity()
  )
}

# For the first of each set of equal rows of the list `columns`, the size of the set, and
# 0 for every other row.
count_equal_rows <- function(columns) {
  row_count <- length(columns[[1]])
  columns <- unname(Filter(function(column) length(column) == row_count, columns))
  order <- do.call(order, c(columns, method = "radix"))
  is_first <- Reduce(`|`, lapply(columns, function(column) {
    sorted <- as.double(unclass(column))[order]
    sorted[is.na(sorted)] <- Inf
    c(TRUE, sorted[-1] != sorted[-row_count])
  }))
  starts <- which(is_first)
  replace(integer(row_count), order[starts], diff(c(starts, row_count + 1L)))
}

# A point's area is proportional to its count.
build_count_scale <- function(counts) {
  breaks <- unique(c(min(counts), Filter(function(count) count > min(counts), {
    compute_integer_breaks(c(0, max(counts)))
  })))
  ggplot2::scale_size_area(
    "Rows", max_size = min(1.5 * sqrt(max(counts)), 9, 150 / sqrt(length(counts)) + 2),
    breaks = breaks[get_evenly_spaced_indices(sum(breaks <= max(counts)), 4)],
    labels = format_integers,
    guide = ggplot2::guide_legend(order = 3, override.aes = list(colour = guide_colour))
  )
}
