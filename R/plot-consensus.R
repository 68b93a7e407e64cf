#' Plot a consensus
#'
#' * `"heatmap"`: the consensus of every pair of rows, in the order of the final tree.
#'   Clear clusters are dark blocks on white, and a pair that was never drawn together is
#'   grey.
#' * `"cdf"`: the distribution of consensus at each k. It is flat in the middle when few
#'   pairs are ambiguous.
#' * `"pac"` and `"delta_area"`: those columns of the summary, by k. With `test`, PAC is
#'   drawn over its range in data without groups.
#' * `"tracking"`: each row's cluster at each k. Stable clusters split without exchanging
#'   rows.
#' * `"items"`: each row's mean consensus with every cluster, as by [item_consensus()].
#'
#' A plot of several k gives a cluster the colour of the one that it overlaps most at the
#' next k. [cluster_colours()] apply at the k that [relabel_clusters()] named, or else at
#' the highest k drawn. Heatmaps and items show at most 600 rows, evenly spaced. Above
#' 5,000 rows a heatmap has no tree, and is sorted by cluster.
#'
#' @param object A result of [consensus_cluster()], or of [test_consensus()].
#' @param what A string: one of the plots above. `NULL` takes `"pac"` if there is a
#'   `test`, the heatmap if there is one `k` to draw, and otherwise the distributions.
#' @param k Whole numbers: those to draw. `NULL` takes all that were tried, or for a
#'   heatmap or the items the one that [relabel_clusters()] named.
#' @param test `NULL`, or the result of [test_consensus()] for `object`.
#' @param annotations,colours For the heatmap of one k, as in [plot_heatmap()].
#' @inheritParams rlang::args_dots_empty
#' @inherit autoplot return
#' @examples
#' set.seed(1)
#' consensus <- consensus_cluster(scale(USArrests), k = 2:5, reps = 50)
#' autoplot(consensus)
#' autoplot(consensus, k = 4, annotations = list(Region = state.region))
#' autoplot(consensus, "tracking")
#' @exportS3Method ggplot2::autoplot steady_consensus
autoplot.steady_consensus <- function(object, what = NULL, k = NULL, test = NULL,
                                      annotations = NULL, colours = NULL, ...) {
  check_dots_empty(...)
  object <- check_consensus(object, "object")
  test <- check_consensus_test(test, object)
  annotations <- check_annotations(
    annotations, get_legend_title(substitute(annotations), annotations, "Group")
  )
  request <- resolve_consensus_plot(object, what, k, !is.null(test), annotations)
  k <- request$k
  if (length(c(annotations, colours)) > 0 && request$what != "heatmap") {
    abort("argument", "{.arg annotations} and {.arg colours} need the heatmap of one k.")
  }
  switch(request$what,
    heatmap = build_consensus_chart(object, k, annotations, colours),
    panels = build_consensus_panels(object, k),
    cdf = build_cdf_chart(object, k),
    tracking = build_tracking_chart(object, k),
    items = build_item_chart(object, k),
    null = build_null_pac_chart(test, k),
    build_consensus_curve(object$summary[object$summary$k %in% k, ], request$what)
  )
}

#' @rdname autoplot.steady_consensus
#' @exportS3Method ggplot2::autoplot steady_consensus_test
autoplot.steady_consensus_test <- function(object, ...) {
  check_dots_empty(...)
  build_null_pac_chart(object, object$k)
}

# `what` is also "panels" for several heatmaps, and "null" for PAC with its test.
resolve_consensus_plot <- function(result, what, k, has_test, annotations) {
  if (is.numeric(what) && is.null(k)) {
    return(resolve_consensus_plot(result, NULL, what, has_test, annotations))
  }
  shown <- check_counts(k %||% result$summary$k[!is.na(result$summary$pac)], arg = "k")
  for (each in shown) find_consensus_index(result, each, "object")
  defaults <- c(
    pac = has_test, heatmap = length(shown) == 1 | length(annotations) > 0, cdf = TRUE
  )
  what <- check_plot_choice(
    what %||% names(which(defaults))[[1]],
    c("heatmap", "cdf", "pac", "delta_area", "tracking", "items")
  )
  named_k <- length(result[["cluster_names"]])
  if (what %in% c("heatmap", "items") && is.null(k) && named_k > 0) shown <- named_k
  list(k = shown, what = switch(what,
    heatmap = if (length(shown) > 1) "panels" else what,
    pac = if (has_test) "null" else what,
    what
  ))
}

# The `cells` to draw at one k, the indices of the rows `drawn`, the `labels` of all rows,
# and the tree's `segments` unless the labels are estimates.
compute_consensus_cells <- function(result, k, max_rows) {
  partition <- as_partition(result, k)
  segments <- NULL
  if (result$input$n <= cpp_get_consensus_exact_limit()) {
    tree <- consensus_tree(result, k)
    drawn <- tree$order[get_evenly_spaced_indices(result$input$n, max_rows)]
    segments <- compute_tree_segments(tree, tree$order, partition)
  } else {
    drawn <- order(partition$id)[get_evenly_spaced_indices(result$input$n, max_rows)]
    drawn <- drawn[consensus_tree(subset_consensus(result, drawn), k)$order]
    drawn <- drawn[order(partition$id[drawn])]
  }
  list(
    cells = consensus_matrix(subset_consensus(result, drawn), k), drawn = drawn,
    labels = unname(as_label_factor(partition)), segments = segments
  )
}

subset_consensus <- function(result, rows) {
  result$assignments <- result$assignments[rows, , , drop = FALSE]
  result$input <- list(n = length(rows))
  result$format_version <- format_version
  result
}

get_consensus_colours <- function() c("white", sequential_colours[-1])

format_pac_titles <- function(result, k) {
  sprintf("k = %d, PAC %.2f", k, result$summary$pac[match(k, result$summary$k)])
}

build_consensus_chart <- function(result, k, annotations, colours) {
  parts <- compute_consensus_cells(result, k, 600)
  cluster_strip <- list(
    name = "Cluster", values = parts$labels,
    colours = get_level_colours(levels(parts$labels))
  )
  strips <- assign_strip_colours(
    c(list(cluster_strip), build_annotation_strips(annotations, result$input, result)),
    parts$drawn, colours
  )
  figure <- list(
    cells = parts$cells, strips = strips,
    y_labels = get_axis_row_names(result$input, parts$drawn),
    shades = list(title = "Consensus", limits = 0:1, colours = get_consensus_colours()),
    segments = colour_segments(parts$segments, strips[[1]])
  )
  build_matrix_chart(build_cell_data(parts$cells), figure) + build_titles(
    subtitle = format_pac_titles(result, k),
    caption = format_thinning_note(length(parts$drawn), result$input$n)
  )
}

build_consensus_panels <- function(result, k) {
  panels <- factor(k, k, format_pac_titles(result, k))
  parts <- lapply(k, compute_consensus_cells, result = result, max_rows = 200)
  size <- length(parts[[1]]$drawn)
  cells <- Map(function(part, panel) {
    cbind(build_cell_data(part$cells), panel = panel)
  }, parts, panels)
  strips <- Map(function(part, colours, panel) {
    runs <- find_runs(colours[part$labels[part$drawn]])
    data.frame(
      x = 0.5 + size * runs$start, xend = 0.5 + size * (runs$start + runs$size),
      y = 1.05 * size + 0.5, colour = unname(runs$value), panel = panel
    )
  }, parts, match_colours_across_k(result, k), panels)
  new_plot(do.call(rbind, cells), x = "x", y = "y") +
    ggplot2::geom_raster(build_mapping(fill = "value")) +
    ggplot2::geom_segment(
      build_mapping(xend = "xend", yend = "y", colour = "colour"), do.call(rbind, strips),
      linewidth = 2
    ) +
    ggplot2::scale_colour_identity() +
    build_fill_scale("Consensus", 0:1, get_consensus_colours()) +
    ggplot2::facet_wrap(
      "panel", ncol = if (length(k) == 3) 3 else ceiling(sqrt(length(k)))
    ) +
    ggplot2::coord_fixed() +
    remove_theme_elements("panel.grid.major", "axis.text") +
    ggplot2::theme(
      panel.spacing = grid::unit(0.3, "lines"),
      strip.text = ggplot2::element_text(size = 7.5, margin = ggplot2::margin(2, 0, 1, 3))
    ) +
    build_titles(x = NULL, y = NULL, caption = format_thinning_note(size, result$input$n))
}

build_cdf_chart <- function(result, k) {
  data <- result$cdf[result$cdf$k %in% k, ]
  data$k <- factor(data$k, k)
  new_plot(data, x = "consensus", y = "cdf", colour = "k") +
    build_dashed_line(x = result$pac_bounds) +
    ggplot2::geom_step(linewidth = 0.7) +
    ggplot2::scale_colour_viridis_d(
      NULL, end = 0.9, labels = format_pac_titles(result, k)
    ) +
    ggplot2::scale_y_continuous(labels = format_percent_labels) +
    ggplot2::expand_limits(x = 0, y = 0) +
    build_titles(
      x = "Consensus", y = "Pairs with at most that consensus",
      subtitle = "PAC is a curve's rise between the dashed lines. Flatter is more stable."
    )
}

build_consensus_curve <- function(summary, what) {
  is_pac <- what == "pac"
  data <- data.frame(k = summary$k, value = summary[[what]])
  build_curve_chart(data, if (is_pac) data$k[which.min(data$value)]) +
    ggplot2::expand_limits(y = 0) +
    build_titles(
      x = "Clusters",
      y = if (is_pac) "PAC (lower is more stable)" else "Relative change in area",
      caption = if (is_pac) "PAC can be low in data that has no groups."
    )
}

build_null_pac_chart <- function(test, k) {
  data <- test[test$k %in% k, ]
  data$value <- data$pac
  plot <- build_curve_chart(data, select_tested_k(test))
  # The null goes beneath the curve's own layers.
  plot$layers <- c(
    ggplot2::geom_crossbar(
      build_mapping(y = "null_pac", ymin = "null_lower", ymax = "null_upper"),
      fill = "grey88", colour = guide_colour, width = 0.3, linewidth = 0.3, na.rm = TRUE
    ),
    plot$layers
  )
  plot + ggplot2::expand_limits(y = 0) + build_titles(
    x = "Clusters", y = "PAC (lower is more stable)",
    subtitle = describe_consensus_test(test),
    caption = paste(
      "Points are the data. Boxes are the mean and middle 90% of",
      format_count(attr(test, "reps"), "simulated data set"), "without groups."
    )
  )
}
