#' Draw a tree
#'
#' Draws a dendrogram, with the branches of each cluster in that cluster's colour: the
#' same as in [plot_clusters()], which is not the order from left to right. It uses no
#' recursion, so a chained tree of any depth can be drawn.
#'
#' @param tree An `hclust`, such as a result of [fit_hclust()] or [consensus_tree()].
#' @param k A whole number: how many clusters to colour. `NULL` colours none.
#' @param h A number: the height at which to cut, instead of `k`.
#' @param labels `TRUE` to write the rows' names under the leaves, `FALSE` for none, or a
#'   text for each row, such as its known type. `NULL` writes the names of up to 100 rows.
#' @param support `TRUE` or `FALSE`: whether to write the AU and BP values of a result of
#'   [bootstrap_branches()] at its merges. Above 80 rows, only the 79 highest get them.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A ggplot, whose data has a row for each segment: `x`, `y`, `xend`, `yend` and
#'   `cluster`. Leaves are at 1 to n, in the tree's `order`.
#' @seealso [plot_heatmap()] for the tree above its data.
#' @examples
#' tree <- fit_hclust(scale(USArrests), "ward.D2")
#' plot_cluster_tree(tree, k = 4)
#' plot_cluster_tree(tree, h = 5, labels = state.region)
#' @export
plot_cluster_tree <- function(tree, k = NULL, h = NULL, labels = NULL, support = TRUE,
                              ...) {
  check_dots_empty(...)
  edges <- if (is.list(tree) && check_flag(support)) tree[["edges"]]
  tree <- check_tree(tree)
  n <- length(tree$height) + 1L
  partition <- get_tree_partition(tree, k, h)
  leaves <- get_leaf_rows(tree)
  leaf_labels <- get_row_labels(labels %||% (n <= 100), leaves)
  order <- get_leaf_order(tree)
  segments <- compute_tree_segments(tree, order, partition)

  plot <- new_plot(segments, x = "x", y = "y", xend = "xend", yend = "yend") +
    build_branch_layers(segments, n) +
    ggplot2::scale_x_continuous(
      breaks = if (!is.null(leaf_labels)) seq_len(n),
      expand = ggplot2::expansion(0.005, 0.6),
      labels = replace(leaf_labels, is.na(leaf_labels), "")[order]
    ) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(c(0, 0.03))) +
    ggplot2::theme(axis.text.x = ggplot2::element_text(
      angle = 90, hjust = 1, vjust = 0.5, size = compute_label_size(n, 420)
    )) +
    remove_theme_elements("panel.grid.major.x") +
    build_titles(x = NULL, y = "Height", subtitle = describe_tree(tree, n))
  if (!is.null(edges)) plot <- plot + build_support_layers(segments, edges)
  if (is.null(partition)) {
    return(plot)
  }
  sizes <- tabulate(partition$id, length(partition$levels))
  keys <- format_size_labels(partition$levels, sizes)
  # The legend goes on top, since the leaves need all the width.
  plot + build_dashed_line(y = h %||% compute_cut_height(tree$height, length(sizes))) +
    build_cluster_scale(
      get_partition_colours(partition),
      key = list(linewidth = 1.5), labels = keys, columns = 80 %/% (max(nchar(keys)) + 4)
    ) +
    ggplot2::theme(
      legend.position = "top", legend.justification = "left",
      legend.margin = ggplot2::margin(), legend.key.size = grid::unit(0.8, "lines")
    )
}

# NULL for a tree that is not cut.
get_tree_partition <- function(tree, k, h) {
  is_uncut <- is_tree(tree) && is.null(k %||% h %||% tree[["cluster_names"]])
  if (!is_uncut) as_partition(tree, k, h, arg = "tree")
}

describe_tree <- function(tree, n) {
  settings <- c(
    if (is_string(tree[["method"]])) paste(tree[["method"]], "linkage"),
    if (is_string(tree[["dist.method"]])) paste(tree[["dist.method"]], "distance")
  )
  paste(c(format_count(n, "row"), settings), collapse = ", ")
}

# The midpoint of the merges on either side of the cut, or NA if they are not ordered.
compute_cut_height <- function(height, k) {
  merge_count <- length(height) + 1 - k
  below <- max(height[seq_len(merge_count)], 0)
  above <- if (k > 1) min(height[(merge_count + 1):length(height)])
  if (isTRUE(below < above)) (below + above) / 2 else NA_real_
}

get_leaf_order <- function(tree) {
  order <- tree[["order"]]
  n <- length(tree$height) + 1
  if (length(order) != n || !is_integer_in_range(order, 1, n) || anyDuplicated(order)) {
    abort("type", c(
      "{.arg tree} is not a valid {.cls hclust}: `order` does not list each row once.",
      i = "Make it again with {.fn fit_hclust}."
    ))
  }
  as.integer(order)
}

# Two segments for each child of a merge: up from the child, and across to the merge.
# Nodes are the leaves and then the merges, so one pass in order visits children before
# parents.
compute_tree_segments <- function(tree, order, partition = NULL) {
  n <- length(order)
  children <- ifelse(tree$merge < 0, -tree$merge, tree$merge + n)
  x <- c(order(order), numeric(n - 1))
  id <- c(partition$id %||% rep(NA_integer_, n), integer(n - 1))
  for (step in seq_len(n - 1)) {
    pair <- children[step, ]
    x[[n + step]] <- (x[[pair[[1]]]] + x[[pair[[2]]]]) / 2
    ids <- id[pair]
    id[[n + step]] <- if (identical(ids[[1]], ids[[2]])) ids[[1]] else NA
  }
  y <- c(rep(min(0, tree$height), n), tree$height)
  child <- as.vector(children)
  parent <- rep(n + seq_len(n - 1), 2)
  data.frame(
    x = x[c(child, child)], y = y[c(child, parent)],
    xend = x[c(child, parent)], yend = y[c(parent, parent)],
    cluster = factor(id[c(child, parent)], seq_along(partition$levels), partition$levels)
  )
}

build_branch_layers <- function(segments, n, legend = NA) {
  positions <- list(x = "x", y = "y", xend = "xend", yend = "yend")
  build_layer <- function(rows, aesthetics, ...) {
    if (any(rows)) {
      ggplot2::geom_segment(
        do.call(build_mapping, aesthetics), segments[rows, ], ...,
        linewidth = max(0.2, min(0.5, 8 / sqrt(n))), lineend = "square",
        inherit.aes = FALSE
      )
    }
  }
  list(
    build_layer(
      !is.na(segments$cluster), c(positions, colour = "cluster"), show.legend = legend
    ),
    build_layer(is.na(segments$cluster), positions, colour = ink_colour)
  )
}

# AU to the left of each branch's stem and BP to its right, in per cent.
build_support_layers <- function(segments, edges) {
  merge_count <- nrow(edges)
  # These segments end at the merges, in order.
  merges <- segments[2 * merge_count + seq_len(merge_count), ]
  data <- data.frame(
    x = merges$xend, y = merges$yend, au = sprintf("%.0f", floor(100 * edges$au + 1e-9)),
    bp = sprintf("%.0f", 100 * edges$bp), is_supported = edges$au >= 0.95
  )
  data <- utils::tail(data[-merge_count, ], 79)
  build_text <- function(label, hjust, ...) {
    ggplot2::geom_text(
      build_mapping(x = "x", y = "y", label = label), data, ..., inherit.aes = FALSE,
      hjust = hjust, vjust = -0.35, size = max(1.5, min(3, 90 / nrow(data)))
    )
  }
  list(
    build_text("au", 1.15, colour = accent_colour, fontface = 1 + data$is_supported),
    build_text("bp", -0.15, colour = plain_colour),
    build_titles(caption = "Left, in red: AU (%), bold from 95. Right, in grey: BP (%).")
  )
}
