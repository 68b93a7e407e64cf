#' Cluster labels from any result
#'
#' Gives the labels of a fit, or of a cut through a tree, as a factor, so that they are
#' safe to use in a model. For a tree they are those of [stats::cutree()].
#'
#' @param fit A result of this package, a fit from stats, cluster, mclust or dbscan, or a
#'   vector of labels.
#' @param k A whole number: how many clusters to take from a tree, or from a result that
#'   covers several k.
#' @param h A number: the height at which to cut a tree, in place of `k`.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A factor, named as the rows were. Its levels are 1 to k, or the names given to
#'   [relabel_clusters()], and then `noise` if there is any. Rows that
#'   [prepare_features()] omitted are `NA`, so that it lines up with the original table.
#' @examples
#' fit <- kmeans(iris[1:4], iris[c(1, 51, 101), 1:4])
#' table(cluster_labels(fit), iris$Species)
#' @export
cluster_labels <- function(fit, k = NULL, h = NULL, ...) {
  check_dots_empty(...)
  as_padded_factor(as_partition(fit, k, h, arg = "fit"))
}

# A label for each row of the user's table.
as_padded_factor <- function(partition) {
  pad_omitted(as_label_factor(partition), partition$omitted)
}

as_label_factor <- function(partition) {
  id <- partition$id
  levels <- partition$levels
  if (any(id == 0L, na.rm = TRUE)) {
    levels <- c(levels, "noise")
    id[id == 0L] <- length(levels)
  }
  stats::setNames(new_factor(id, levels), partition$names)
}

# factor() without its sorting and matching, for integers that are indices into `levels`.
new_factor <- function(id, levels) structure(id, levels = levels, class = "factor")

check_not_cut <- function(k, h, clusters, arg) {
  if (!is.null(h) || (!is.null(k) && check_count(k) != clusters)) {
    abort("argument", c(
      "{.arg k} and {.arg h} cut a tree.",
      x = "{.arg {arg}} already has {clusters} cluster{?s}.",
      i = "Leave them out, or fit it again."
    ))
  }
}
