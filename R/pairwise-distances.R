#' Distances between all pairs of rows
#'
#' Gives what [stats::dist()] gives, bit for bit, and adds three distances that compare
#' the shapes of two rows, Gower's for columns of mixed types, and great-circle distances.
#'
#' `"pearson"`, `"spearman"` and `"cosine"` are one minus that similarity, from 0 to 2.
#' They agree with `1 - cor(t(x))` to 1e-12, and equal rows are exactly 0 apart. A
#' constant row (for the cosine, a row of zeros) has no such distance and is an error.
#'
#' `"gower"` gives the values of [cluster::daisy()]: the weighted mean, over the columns
#' that both rows have, of a difference from 0 to 1. Numbers, and the ranks of an ordered
#' factor's levels, are divided by their range. Factors and text either match or differ.
#' A logical column counts only where one of the two rows is `TRUE`; make it a factor if
#' two `FALSE`s should count as a match. A pair is `NA` only if no column with any weight
#' counts; `daisy()` of cluster 2.1.4 also gives `NA` when those weights sum to 0.5 or
#' less.
#'
#' `"haversine"` is the great-circle distance in kilometres, from two columns of degrees.
#' They are recognised by name; otherwise longitude comes first.
#'
#' Missing values are treated as in `dist()`: a pair uses the columns that both rows have,
#' sums are scaled up to the full number of columns, and a pair with none is `NA`.
#'
#' The result takes `4 * n^2` bytes, and is refused at once if that will not fit. The
#' fitting and validity functions take the data itself, and mostly need no such matrix.
#'
#' @param x A numeric vector, matrix or data frame with observations in rows, or a PCA,
#'   whose scores are used. A square matrix that looks like distances is refused unless
#'   it is wrapped in [I()].
#' @param method A string: `"euclidean"`, `"maximum"`, `"manhattan"`, `"canberra"`,
#'   `"binary"`, `"minkowski"`, `"pearson"`, `"spearman"`, `"cosine"`, `"gower"` or
#'   `"haversine"`.
#' @param p A positive number: the power of the Minkowski distance.
#' @param weights For `"gower"`, a number of at least 0 for each column, in their order or
#'   named as they are.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A plain `dist`.
#' @examples
#' d <- pairwise_distances(USArrests, "manhattan")
#' identical(c(d), c(dist(USArrests, "manhattan")))
#'
#' pairwise_distances(USArrests[1:4, ], "pearson")
#' pairwise_distances(iris[c(1, 2, 51), ], "gower")
#' @export
pairwise_distances <- function(x, method = "euclidean", p = 2, weights = NULL, ...) {
  check_dots_empty(...)
  check_supplied(x, "x")
  if (inherits(x, "dist")) abort("type", "{.arg x} is already a {.cls dist}.")
  points <- mold_points(x, method, p, finite = FALSE, metric_arg = "method")
  points$weights <- check_gower_weights(weights, points)
  compute_dist(points, match.call())
}

compute_dist <- function(points, call = NULL) {
  check_memory(
    estimate_dist_memory(points$n),
    paste("The distances between", format_count(points$n, "row")),
    "Pass the data itself to the fitting function, or use fewer rows."
  )
  attributes <- list(
    Size = points$n, Labels = points$input$row_names, Diag = FALSE, Upper = FALSE,
    method = points$metric, p = if (points$metric == "minkowski") points$p, call = call,
    input = as_input_attribute(points$input), class = "dist"
  )
  # The method name alone does not determine weighted distances.
  if (length(unique(points$weights)) > 1) attributes$method <- "weighted gower"
  value_range <- cpp_compute_range(points$values)
  may_be_undefined <- points$metric %in% c("canberra", "gower") ||
    value_range$has_missing || is.infinite(value_range$lowest) ||
    is.infinite(value_range$highest)
  cpp_compute_pairwise_distances(points, attributes, may_be_undefined)
}
