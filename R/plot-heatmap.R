#' Draw the data under its tree
#'
#' Draws a heatmap with a column for each row of `x`, in the order of a tree or a
#' clustering, under strips that show the clusters and anything else known of the rows.
#'
#' Where there are clusters, the features are their best markers, as by [find_markers()],
#' in a block for each cluster. Otherwise they are the most variable, and those that vary
#' alike are drawn together. That variance is taken in `x`, so give data that is not yet
#' scaled, or a result of [prepare_features()], whose original variances are used.
#'
#' The cells are one raster, which keeps a PDF small. Above 3,000 rows, that many are
#' drawn, evenly spaced along the tree. Add `labs()` for a title, or a continuous
#' `scale_fill_*()` for other shades. The labels and legends follow `font_size`, not the
#' theme.
#'
#' @param x A numeric matrix, sparse matrix or data frame with observations in rows, or a
#'   container. It need not be what was clustered: a tree of principal components can
#'   stand over the genes. Counts that the clustering normalised are drawn normalised.
#' @param tree An `hclust` of the rows of `x`. Or any other clustering, by which the rows
#'   are then sorted. `NULL` builds Ward's tree of the features that are drawn.
#' @param annotations `NULL`, or a data frame or named list of up to 12 vectors, each with
#'   a value for every row. Numbers with more than 12 distinct values are drawn as shades,
#'   and anything else as categories. The first clustering, which is a fit or a vector
#'   named `cluster`, gets [cluster_colours()]. No two strips share a colour.
#' @inheritParams plot_cluster_tree
#' @param top A whole number: draw at most this many features, unless `features` is given.
#' @param scale `TRUE` to draw each feature in standard deviations from its mean, with the
#'   colours ending at 3, or `FALSE` to draw the values as they are.
#' @param features `NULL`, or the names of the features to draw, from top to bottom. A
#'   named list of names, or a result of [find_markers()], draws them in labelled blocks.
#' @param colours `NULL`, or a list named by strip (`Cluster`, or an annotation's name).
#'   For categories, colours named by level; for numbers, the colours of a gradient.
#' @param top_by A string: `"markers"`, or `"variance"` for the most variable features
#'   even where there are clusters.
#' @param font_size A number: the size of labels and legends, in points. Labels shrink to
#'   fit their rows, and are omitted below 2.5 points.
#'
#' @return A ggplot, whose data has a row for each cell: `row` (of `x`), `feature`,
#'   `value`, and its position `x`, `y`.
#' @examples
#' tree <- fit_hclust(scale(mtcars[1:7]), "ward.D2")
#' plot_heatmap(mtcars[1:7], tree, mtcars[c("am", "gear")], k = 3)
#' plot_heatmap(
#'   mtcars, tree, mtcars["am"],
#'   features = list(Engine = c("cyl", "disp", "hp"), Road = c("mpg", "qsec")),
#'   colours = list(am = c("0" = "grey80", "1" = "black"))
#' )
#' @export
plot_heatmap <- function(x, tree = NULL, annotations = NULL, k = NULL, h = NULL, top = 50,
                         scale = TRUE, features = NULL, colours = NULL,
                         top_by = "markers", font_size = 8, ...) {
  check_dots_empty(...)
  annotations <- check_annotations(
    annotations, get_legend_title(substitute(annotations), annotations, "Group")
  )
  top <- check_count(top)
  scale <- check_flag(scale)
  top_by <- check_choice(top_by, c("markers", "variance"))
  font_size <- check_number(font_size, above = 0, max = 72)
  table <- orient_table(x, get_input(tree)$blueprint, "x")
  original <- restore_table(table, get_input(tree), keeps_sparse = TRUE)
  input <- original$input
  # A marked table is drawn as it was given, not in its original units.
  x <- if (is.null(table$mark)) original$values else as_drawable(table)
  x <- check_drawable(x, "x")

  selection <- if (!is.null(features)) select_given_features(features, x)
  if (is.null(tree)) {
    columns <- selection$columns %||% find_variable_columns(original$values, top)
    values <- impute_column_means(extract_heatmap_values(x, columns, scale))
    tree <- fit_hclust(new_points(values), "ward.D2")
  }
  layout <- compute_heatmap_layout(tree, input, k, h)
  selection <- selection %||% if (top_by == "markers" && has_contrast(layout$labels)) {
    select_marker_features(x, layout$labels, top)
  } else {
    select_variable_features(x, find_variable_columns(original$values, top), scale)
  }

  drawn <- layout$rows[get_evenly_spaced_indices(length(layout$rows), 3000)]
  rows <- add_fit_omissions(layout$aligned %||% input, tree)
  strips <- assign_strip_colours(
    c(layout$strips, build_annotation_strips(annotations, rows, tree)), drawn, colours
  )
  cluster_strip <- if (!is.null(layout$labels)) strips[[1]]
  cells <- extract_heatmap_values(x, selection$columns, scale)[drawn, , drop = FALSE]
  names <- get_display_names(colnames(x), ncol(x))[selection$columns]
  data <- build_cell_data(
    cells, row = rep.int(drawn, ncol(cells)), feature = rep(names, each = nrow(cells))
  )
  figure <- list(
    cells = cells, shades = choose_heatmap_shades(cells, scale), strips = strips,
    segments = colour_segments(layout$segments, cluster_strip),
    x_labels = get_axis_row_names(input, drawn),
    y_labels = truncate_text(apply_variable_labels(names, get_input(tree), table$values)),
    blocks = build_block_strip(selection$blocks, cluster_strip),
    x_groups = cluster_strip$values, font_size = font_size
  )
  build_matrix_chart(data, figure) + build_titles(
    caption = c(selection$note, format_thinning_note(length(drawn), length(layout$rows)))
  )
}

has_contrast <- function(labels) length(setdiff(unique(labels), c(NA, "noise"))) > 1

choose_heatmap_shades <- function(cells, scale) {
  if (scale) {
    list(
      title = "Standard\ndeviations", limits = compute_symmetric_limits(cells, 3),
      colours = diverging_colours
    )
  } else {
    list(
      title = "Value", limits = range(cells, na.rm = TRUE), colours = sequential_colours
    )
  }
}

# The `rows` of the data from left to right, the tree's `segments`, and the clusters'
# `labels` and `strips`.
compute_heatmap_layout <- function(tree, input, k, h) {
  if (is_tree(tree)) tree <- check_tree(tree)
  partition <- get_tree_partition(tree, k, h)
  layout <- list()
  if (!is.null(partition)) {
    aligned <- align_partition(partition, input, "tree")
    layout$aligned <- get_partition_rows(aligned)
    layout$labels <- unname(as_label_factor(aligned))
    layout$strips <- list(list(
      name = "Cluster", values = layout$labels,
      colours = get_partition_colours(partition, tree)
    ))
    layout$rows <- order(layout$labels, na.last = NA)
  }
  if (is_tree(tree)) {
    order <- get_leaf_order(tree)
    layout$rows <- match(order, match_rows(get_leaf_rows(tree), input, c("tree", "x")))
    if (anyNA(layout$rows)) {
      abort("size", "{.arg x} lacks some of the rows of {.arg tree}.")
    }
    layout$segments <- compute_tree_segments(tree, order, partition)
  }
  layout
}

format_thinning_note <- function(drawn_count, row_count) {
  if (drawn_count < row_count) {
    paste(
      format_integers(drawn_count), "of the", format_count(row_count, "row"),
      "are drawn, evenly spaced."
    )
  }
}

# NULL if there are too many to read, or in a report, where they could identify people.
get_axis_row_names <- function(input, drawn) {
  if (length(drawn) <= 70 && should_show_row_names()) {
    truncate_text(input$row_names[drawn])
  }
}
