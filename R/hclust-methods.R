# The method generics for trees: this package's, and those of stats and cluster.

is_tree <- function(fit) inherits(fit, c("hclust", "twins"))

#' @export
get_cluster_labels.hclust <- function(fit, k = NULL, h = NULL, arg = "fit") {
  cut_tree_labels(fit, k, h, arg)
}

#' @export
get_cluster_labels.twins <- get_cluster_labels.hclust

#' @export
has_multiple_k.hclust <- function(fit, ...) TRUE

#' @export
has_multiple_k.twins <- has_multiple_k.hclust

# Single linkage joins a row to its nearest neighbour. The others favour compact clusters.
#' @export
predict_clusters.hclust <- function(fit, x, training = NULL, ...) {
  if (is.null(training)) {
    return(NextMethod())
  }
  labels <- get_cluster_labels(fit, length(fit[["cluster_names"]]))
  if (!identical(fit[["method"]], "single")) {
    return(predict_nearest_centroid(x, training, labels))
  }
  points <- mold_points(new_points(x), training$metric, training$p, arg = "newdata")
  labels[cpp_find_nearest_prototypes(training$values, points)$slot]
}

#' @export
get_refit_method.hclust <- function(fit, ...) {
  list(FUN = fit_hclust, arguments = list(method = fit[["method"]]))
}

#' @export
describe_method.hclust <- function(fit, ...) {
  distance <- describe_distance(get_metric(fit) %||% "given", fit[["p"]])
  paste("a hierarchical tree with", fit$method, "linkage and", distance)
}

# The tree's leaves, for match_rows().
get_leaf_rows <- function(tree) {
  rows <- get_input(tree) %||% list()
  rows[c("n", "row_names")] <- list(length(tree$height) + 1L, get_tree_labels(tree))
  rows
}
