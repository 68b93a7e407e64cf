#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' Fits as tidy tables
#'
#' `tidy()` gives a row for each cluster, and `glance()` one row for the whole fit. For
#' k-means, mixtures, PAM and principal components the columns are broom's, and broom need
#' not be installed. Unlike broom's, the tables follow [relabel_clusters()], and a
#' mixture's `component` is then a factor of the names.
#'
#' A tree is a plain `hclust`, and has no such methods: see [cluster_table()] and
#' [describe_clusters()].
#'
#' @param x A fit of this package.
#' @param col.names A character vector: names for the columns of the centres.
#' @param matrix A string: a PCA's `"scores"`, `"loadings"` or `"eigenvalues"`, or any of
#'   broom's other names for them.
#' @param ... Ignored, as the generics require.
#'
#' @return A tibble. The columns of `tidy()`, and then of `glance()`, are:
#' * k-means: the centre, `size`, `withinss`, `cluster`; `totss`, `tot.withinss`,
#'   `betweenss`, `iter`.
#' * Mixtures: `component`, `size`, `proportion`, `variance` if spherical, the means;
#'   `model`, `G`, `BIC`, `logLik`, `df`, `hypvol`, `nobs`.
#' * PAM: `size`, `max.diss`, `avg.diss`, `diameter`, `separation`, `avg.width`,
#'   `cluster`, the medoid; `avg.silhouette.width`.
#' * DBSCAN and HDBSCAN: `cluster`, `size`, `noise`; `nobs`, `n.clusters`, `nexcluded`.
#' * PCA: `row` or `column`, `PC` and `value`, or else `PC`, `std.dev`, `percent` and
#'   `cumulative`; `nobs`, `n.features`, `n.components`, `cumulative`.
#' @seealso [augment.steady_kmeans()] for a row for each observation.
#' @examples
#' fit <- fit_kmeans(iris[1:4], 3)
#' tidy(fit)
#' glance(fit)
#' tidy(fit_pca(USArrests, scale. = TRUE), "eigenvalues")
#' @name tidiers
NULL

# Without the tibble package this prints and behaves as a data frame.
new_tibble <- function(...) {
  columns <- lapply(c(...), function(column) {
    if (is.atomic(column) && is.null(dim(column))) unname(column) else column
  })
  structure(
    columns,
    names = make.unique(names(columns)), class = c("tbl_df", "tbl", "data.frame"),
    row.names = .set_row_names(if (length(columns) > 0) NROW(columns[[1]]) else 0L)
  )
}

as_column_list <- function(x, names) {
  x <- drop_blueprint(x)
  stats::setNames(lapply(seq_len(ncol(x)), function(j) x[, j]), names)
}

get_column_names <- function(x, prefix = "x") {
  colnames(x) %||% paste0(prefix, seq_len(ncol(x)))
}

as_cluster_factor <- function(order) factor(names(order), names(order))

# The rows of `centres` in the clusters' `order`, as columns called `names`.
build_centre_columns <- function(centres, order, names) {
  as_column_list(centres[order, , drop = FALSE], get_centre_names(centres, names))
}

get_centre_names <- function(centres, names) {
  names <- names %||% get_column_names(centres)
  if (!is.character(names) || length(names) != ncol(centres) || anyNA(names)) {
    abort_argument(names, format_count(ncol(centres), "string"), "col.names")
  }
  # A feature called "size" gives way to broom's column.
  reserved <- c("size", "withinss", "cluster")
  make.unique(c(reserved, names))[-seq_along(reserved)]
}
