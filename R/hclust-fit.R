#' Hierarchical clustering
#'
#' Builds the tree that [stats::hclust()] builds, with the same `merge`, `height` and
#' `order`, tied distances included. It takes the data itself or a `dist`.
#'
#' Median and centroid linkage are defined on squared distances. Given data, they use the
#' squares and report the roots: the tree is that of `hclust(dist(x)^2)`, with
#' `sqrt(height)`. Given a `dist`, they use it as it is, as `hclust()` does.
#'
#' @section Size:
#' A tree works on a copy of all the distances, which takes `4 * n^2` bytes, and is
#' refused at once if that will not fit. `"single"` on a `dist` makes no copy. Above
#' 20,000 rows of data, `"single"` under any metric and Euclidean `"ward.D2"` need memory
#' only in proportion to the data. Their tree is then `hclust()`'s up to rounding and to
#' the order of tied merges.
#'
#' Between 5,000 and 20,000 rows, Euclidean `"ward.D2"` also uses the matrix-free
#' algorithm, unless two merge costs are within rounding error of each other. `merge` and
#' `order` are still `hclust()`'s, and `height` differs in the last digits.
#'
#' @param x A numeric vector, matrix or data frame with observations in rows, a PCA, whose
#'   scores are used, or a `dist`.
#' @param method A string, the linkage: `"complete"`, `"average"`, `"single"`,
#'   `"ward.D2"` (Ward's criterion), `"ward.D"`, `"mcquitty"`, `"median"` or
#'   `"centroid"`.
#' @param metric A string: any `method` of [pairwise_distances()]. A `dist` keeps its own.
#' @inheritParams pairwise_distances
#'
#' @return A plain `hclust`. Cut it with [cluster_labels()].
#' @seealso [cophenetic_correlation()] for how well the tree keeps the distances.
#' @examples
#' tree <- fit_hclust(scale(USArrests), "ward.D2")
#' table(cluster_labels(tree, k = 4))
#'
#' identical(tree$merge, hclust(dist(scale(USArrests)), "ward.D2")$merge)
#' @export
fit_hclust <- function(x, method = "complete", metric = "euclidean", p = 2, ...) {
  cut_arguments <- intersect(names(substitute(list(...))), c("k", "h", "centers"))
  if (length(cut_arguments) > 0) {
    abort("argument", c(
      "There is no argument {.arg {cut_arguments[[1]]}}: a tree contains every cut.",
      i = "Cut it with {.code cluster_labels(tree, k = )}."
    ))
  }
  check_dots_empty(...)
  method <- check_linkage(method)
  points <- mold_metric_points(x, if (!missing(metric)) metric, p)
  check_memory(
    cpp_estimate_hclust_memory(points, method, points$n),
    paste("A tree of", format_count(points$n, "row")),
    'From data, "single" and Euclidean "ward.D2" need no matrix at this size.'
  )
  fields <- cpp_fit_hclust(points, method)
  tree <- new_hclust(fields, points$input$row_names, method, match.call(), points$metric)
  if (identical(points$metric, "minkowski")) tree$p <- points$p
  attr(tree, "input") <- as_input_attribute(points$input)
  tree
}

fit_hclust <- define_method(
  fit_hclust, "hierarchical clustering",
  function(points, method) {
    list(method = check_linkage(method), from_data = !points$stored)
  },
  inputs = c("features", "distances"), k = "cut", adapter = "tree",
  is_rotation_invariant = TRUE,
  describe = function(options, points) {
    paste(options$method, "linkage on", describe_metric(points))
  },
  estimate_memory = function(options, points, row_count, k) {
    cpp_estimate_hclust_memory(points, options$method, row_count)
  }
)

linkage_names <- c(
  "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"
)

check_linkage <- function(method, arg = "method") {
  if (identical(method, "ward")) {
    abort("argument", c(
      "{.arg {arg}} must specify one of the two Ward linkages.",
      i = "{.val ward.D2} is Ward's criterion; {.val ward.D} is R's old {.val ward}."
    ))
  }
  if (is_string(method) && method %in% metric_names) {
    abort("argument", c(
      "{.arg {arg}} is the linkage, and {.val {method}} is a distance.",
      i = "Pass it as {.arg metric}."
    ))
  }
  check_choice(method, linkage_names, arg = arg)
}

# `fields` are the core's `merge`, `height` and `order`.
new_hclust <- function(fields, labels, method, call, dist.method) {
  metadata <- list(
    labels = labels, method = method, call = call, dist.method = dist.method
  )
  structure(c(fields, metadata), class = "hclust")
}
