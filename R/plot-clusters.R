#' Draw clusters as a scatter plot
#'
#' Draws the rows of `x`, coloured by cluster, in the space that was clustered. A raw
#' table is first prepared as the fit's data was, with a note.
#'
#' One column gives a histogram, and two are drawn in their original units, under their
#' variable labels. Where over a tenth of the rows repeat others, a point's area shows
#' its count. Above 50,000 rows, those that would overlap on the page are drawn as one.
#'
#' More columns are drawn on their
#' principal components, whose axes state their share of the variance; for a fit by
#' correlation or cosine distance, the components keep that distance. A `dist` is drawn by
#' classical scaling, from 400 evenly spaced rows if it has more.
#'
#' Clusters that are distinct can overlap in two dimensions, and a partition of unimodal
#' data can look distinct. [choose_k()] and [bootstrap_stability()] use all dimensions.
#'
#' @inheritParams silhouette_widths
#' @param x The data that was clustered (a numeric vector, matrix or data frame), a PCA of
#'   it, or a `dist`. It can be left out if the fit keeps its data, as mixtures and
#'   density fits do. Give a PCA itself, not its scores, for shares of the total variance.
#' @param dims One or two numbers, which choose components (or columns, if `x` has only
#'   two), or one or two names of columns of `x`. `NULL` takes the first two.
#' @param shape `NULL`, or a label of any type for each row, of at most 12 levels, to be
#'   shown by the points' shapes. Or a string: the column of `x` that holds them.
#' @param ellipse `TRUE` or `FALSE`: whether to draw around each cluster the ellipse that
#'   holds 95% of a normal distribution with its mean and covariance.
#' @param labels `TRUE` to write the rows' names beside the points, or a text for each
#'   row, `NA` for none. Or a string: the column of `x` that holds them. Texts that would
#'   overlap earlier ones are left out.
#' @param space A string: `"pca"` for the linear spaces above, or `"umap"`, which needs
#'   the uwot package and uses R's random number generator.
#'
#' @return A ggplot, whose data has the columns `x`, `y`, `cluster`, and `name` if
#'   the rows have names.
#' @seealso [cluster_colours()]; [autoplot()] for the plots of each result.
#' @examples
#' set.seed(1)
#' fit <- fit_kmeans(iris[1:4], 3)
#' plot_clusters(fit, iris, shape = "Species", ellipse = TRUE)
#' plot_clusters(fit, iris, dims = c("Petal.Length", "Petal.Width"))
#'
#' x <- scale(USArrests)
#' plot_clusters(fit_hclust(x, "ward.D2"), x, k = 4, labels = TRUE)
#' @export
plot_clusters <- function(clusters, x, dims = NULL, shape = NULL, ellipse = FALSE,
                          labels = FALSE, k = NULL, h = NULL, noise = NULL,
                          space = "pca", ...) {
  check_dots_empty(...)
  names <- list(
    colour = get_legend_title(substitute(clusters), clusters, "Cluster"),
    shape = get_legend_title(substitute(shape), shape)
  )
  if (is_string(shape)) names$shape <- truncate_text(shape)
  ellipse <- check_flag(ellipse)
  partition <- as_partition(clusters, k, h, noise)
  if (missing(x)) x <- get_stored_data(clusters, "x")
  row_arguments <- list(shape = shape, labels = labels)
  is_column_name <- vapply(row_arguments, is_string, NA) & is.data.frame(x)
  columns <- vapply(names(row_arguments)[is_column_name], function(arg) {
    find_index(row_arguments[[arg]], colnames(x), ncol(x), arg, "x", "column")
  }, 0L)
  row_arguments[is_column_name] <- lapply(columns, function(column) x[[column]])
  label_columns <- Filter(function(column) !is_numeric_column(x[[column]]), columns)
  if (length(label_columns) > 0) x <- as_plain_frame(x)[-label_columns]

  space <- switch(check_choice(space, c("pca", "umap")),
    pca = compute_plot_space(x, dims, clusters),
    umap = compute_umap_space(x, clusters)
  )
  data <- as_scatter_data(space, partition)
  data$shape <- get_row_shapes(row_arguments$shape, space$input, clusters)
  data$label <- get_row_labels(row_arguments$labels, space$input, clusters)
  outlines <- if (ellipse && ncol(space$points) == 2) compute_cluster_ellipses(data)
  build_scatter_chart(
    data, space, get_partition_colours(partition, clusters), names, outlines
  )
}

# `metadata$subtype` gives the legend its title, unless the labels are clusters' numbers.
get_legend_title <- function(expression, value, default = NULL) {
  if (rlang::is_call(expression, "$")) expression <- expression[[3]]
  is_named <- is.name(expression) && is.atomic(value) &&
    !grepl("^(clusters?|classification|labels)$", as.character(expression))
  if (is_named) truncate_text(as.character(expression)) else default
}

# A factor of `values` in the order of the rows of `input`.
align_row_factor <- function(values, input, fit, arg) {
  unname(as_label_factor(align_labels(values, fit, add_fit_omissions(input, fit), arg)))
}

get_row_shapes <- function(shape, input, fit) {
  if (is.null(shape)) {
    return(NULL)
  }
  shapes <- align_row_factor(shape, input, fit, "shape")
  shapes <- addNA(shapes, ifany = TRUE)
  if (nlevels(shapes) > length(point_shapes)) {
    abort("argument", c(
      "{.arg shape} has {nlevels(shapes)} levels, and there are only 12 point shapes.",
      i = "Give them as {.arg labels}, or combine some."
    ))
  }
  as_display_factor(as.character(shapes), levels(shapes))
}

# NULL, or a text for each row of `input`.
get_row_labels <- function(labels, input, fit = NULL) {
  if (is.null(labels) || isFALSE(labels)) {
    return(NULL)
  }
  if (isTRUE(labels)) {
    return(truncate_text(input$row_names %||% seq_len(input$n)))
  }
  row_labels <- align_row_factor(labels, input, fit, "labels")
  truncate_text(levels(row_labels))[row_labels]
}

# For the autoplot() methods, whose argument is called `data`.
plot_fit_clusters <- function(fit, data, ...) {
  report_alias(...names(), c("what", "data"))
  plot_clusters(fit, data %||% get_stored_data(fit, "data"), ...)
}
