# Chart types that several results share.

# `data` has `k` and `value`, and may have `lower` and `upper`. Values at `chosen` are
# highlighted.
build_curve_chart <- function(data, chosen = NULL) {
  finite <- data[is.finite(data$value), ]
  groups <- finite[["panel"]] %||% rep(1, nrow(finite))
  line_data <- finite[duplicated(groups) | duplicated(groups, fromLast = TRUE), ]
  plot <- new_plot(data, x = "k", y = "value") +
    ggplot2::scale_x_continuous(breaks = compute_integer_breaks) +
    ggplot2::expand_limits(x = range(data$k))
  if (!is.null(data[["lower"]])) {
    plot <- plot + ggplot2::geom_linerange(
      build_mapping(ymin = "lower", ymax = "upper"), finite,
      colour = guide_colour, linewidth = 0.6, na.rm = TRUE
    )
  }
  plot +
    ggplot2::geom_line(data = line_data, colour = ink_colour) +
    ggplot2::geom_point(data = finite, colour = ink_colour, size = 1.8) +
    ggplot2::geom_point(
      data = finite[finite$k %in% chosen, ], colour = accent_colour, size = 3.2
    )
}

# `data` has the factors `column` and `row`, the `value` that shades each tile, and the
# `text` that is written on it if it fits. `limits` are the ends of `colours`.
build_tile_chart <- function(data, name, limits, colours = sequential_colours,
                             labels = ggplot2::waiver()) {
  columns <- nlevels(data$column)
  rows <- nlevels(data$row)
  plot <- new_plot(data, x = "column", y = "row") +
    ggplot2::geom_tile(
      build_mapping(fill = "value"),
      colour = if (max(rows, columns) <= 60) "white" else NA, linewidth = 0.5
    ) +
    build_fill_scale(name, limits, colours, labels) +
    build_category_axis(levels(data$column), expand = c(0, 0)) +
    ggplot2::scale_y_discrete(
      limits = rev(levels(data$row)), breaks = thin_levels, expand = c(0, 0)
    ) +
    remove_theme_elements("panel.grid.major")
  if (columns > 16 || rows > 25) {
    return(plot)
  }
  fraction <- (data$value - limits[[1]]) / diff(limits)
  is_diverging <- identical(colours, diverging_colours)
  is_dark <- if (is_diverging) abs(fraction - 0.5) > 0.36 else fraction > 0.6
  plot + ggplot2::geom_text(
    build_mapping(label = "text"),
    colour = ifelse(is_dark %in% TRUE, "white", ink_colour),
    size = if (columns > 10 || rows > 20) 2.6 else 3.2, lineheight = 0.9, na.rm = TRUE
  )
}

# What build_tile_chart() takes, from a matrix with both names and the texts of its cells.
as_tile_data <- function(values, text) {
  data.frame(
    row = as_display_factor(rownames(values)[row(values)], rownames(values)),
    column = as_display_factor(colnames(values)[col(values)], colnames(values)),
    value = as.vector(values), text = as.vector(text)
  )
}

# Values beyond `limits` take the colour at that end.
build_fill_scale <- function(name, limits, colours, labels = ggplot2::waiver()) {
  ggplot2::scale_fill_gradientn(
    name = name, colours = colours, limits = limits, labels = labels, na.value = "grey88",
    oob = function(values, range, ...) pmin(pmax(values, range[[1]]), range[[2]]),
    guide = ggplot2::guide_colourbar(order = 1)
  )
}

compute_symmetric_limits <- function(values, max_limit = Inf) {
  limit <- min(max(abs(values[is.finite(values)]), 0), max_limit)
  c(-1, 1) * if (limit > 0) limit else 1
}

# The long form of a matrix with a row for each cluster, named, and a column per feature.
as_profile_data <- function(means) {
  features <- get_display_names(colnames(means), ncol(means))
  data.frame(
    cluster = factor(rownames(means)[row(means)], rownames(means)),
    feature = as_display_factor(features[col(means)], features), value = as.vector(means)
  )
}

# Of `means`, the at most `top` columns that differ most among the rows, in their order.
select_top_features <- function(means, top) {
  spreads <- compute_column_spreads(means)
  sort(utils::head(order(spreads, decreasing = TRUE), check_count(top)))
}

format_feature_caption <- function(shown, count) {
  if (shown < count) {
    paste0(
      "The ", shown, " of ", format_count(count, "feature"),
      " that differ most among clusters."
    )
  }
}

# A line for each cluster across the features, or a panel for each feature if they cannot
# share an axis. `data` is as from as_profile_data(), and may have `lower` and `upper`.
build_profile_chart <- function(data, sizes, standard = FALSE) {
  clusters <- levels(data$cluster)
  has_bars <- !is.null(data[["lower"]])
  is_faceted <- !standard && !can_share_axis(data$value, data$feature)
  dodge <- ggplot2::position_dodge(if (has_bars) 0.3 else 0.1)
  x_column <- if (is_faceted) "cluster" else "feature"
  new_plot(data, x = x_column, y = "value", colour = "cluster", group = "cluster") +
    build_profile_scales(clusters, format_size_labels(clusters, sizes)) +
    list(
      if (standard) ggplot2::geom_hline(yintercept = 0, colour = "grey70"),
      if (is_faceted) ggplot2::facet_wrap("feature", scales = "free_y"),
      if (is_faceted) {
        remove_theme_elements("axis.text.x")
      } else {
        build_category_axis(levels(data$feature))
      },
      if (!is_faceted && nlevels(data$feature) > 1) {
        ggplot2::geom_line(
          build_mapping(linetype = "cluster"), position = dodge, linewidth = 0.7,
          na.rm = TRUE
        )
      },
      if (has_bars) {
        ggplot2::geom_errorbar(
          build_mapping(ymin = "lower", ymax = "upper"),
          position = dodge, width = 0.25, show.legend = FALSE, na.rm = TRUE
        )
      }
    ) +
    ggplot2::geom_point(
      build_mapping(shape = "cluster"), position = dodge, size = 2.2, na.rm = TRUE
    ) +
    ggplot2::labs(
      x = NULL, y = if (standard) "Standard deviations from the mean" else "Mean"
    )
}

# Colour, shape and line type share one legend, so that profiles differ in grey print too.
build_profile_scales <- function(clusters, labels) {
  line_types <- c("solid", "42", "11", "4212", "82", "2262", "13")
  styles <- list(
    colour = get_level_colours(clusters), shape = rep_len(point_shapes, length(clusters)),
    linetype = rep_len(line_types, length(clusters))
  )
  scales <- Map(function(values, aesthetic) {
    build_cluster_scale(stats::setNames(values, clusters), aesthetic, labels = labels)
  }, styles, names(styles))
  c(unname(scales), list(ggplot2::theme(legend.key.width = grid::unit(2, "lines"))))
}

# FALSE if the features' levels differ far more than the clusters do within a feature.
can_share_axis <- function(values, features) {
  finite <- is.finite(values)
  ranges <- vapply(
    split(values[finite], features[finite], drop = TRUE), range, numeric(2)
  )
  within <- stats::median(ranges[2, ] - ranges[1, ])
  !isTRUE(within > 0 && diff(range(colMeans(ranges))) > 5 * within)
}

# The columns of `table` that `titles` names, one under another, as `panel` and `value`.
pivot_scores <- function(table, titles, drop = TRUE) {
  columns <- as.list(table)[intersect(names(titles), names(table))]
  if (drop) columns <- Filter(function(values) any(is.finite(values)), columns)
  titles <- unname(titles[names(columns)])
  values <- as.double(unlist(columns))
  data.frame(
    panel = factor(rep(titles, each = nrow(table)), titles),
    value = replace(values, is.infinite(values), NA)
  )
}

# `centres` has a row for each of the fit's own numbers.
build_centres_chart <- function(fit, centres, top, name = "Centre") {
  order <- get_cluster_order(fit, nrow(centres))
  centres <- centres[order, , drop = FALSE]
  features <- get_display_names(colnames(centres), ncol(centres))
  dimnames(centres) <- list(names(order), apply_variable_labels(features, get_input(fit)))
  shown <- select_top_features(centres, top)
  sizes <- tabulate(as_partition(fit)$id, nrow(centres))
  build_profile_chart(as_profile_data(centres[, shown, drop = FALSE]), sizes) +
    build_titles(
      x = NULL, y = paste0(name, if (is_scaled(get_input(fit))) " (scaled)"),
      caption = format_feature_caption(length(shown), ncol(centres))
    )
}

# For each `panel`, a histogram of `simulated` and a line at `observed`. Both data frames
# have the column named by `statistic`.
build_null_histograms <- function(simulated, observed, statistic, bins) {
  new_plot(simulated, x = statistic) +
    ggplot2::geom_histogram(bins = bins, fill = plain_colour, na.rm = TRUE) +
    ggplot2::geom_vline(
      build_mapping(xintercept = statistic), observed,
      colour = accent_colour, linewidth = 0.8
    ) +
    ggplot2::facet_wrap("panel", scales = "free")
}
