#' A table of samples and their clusters
#'
#' Gives the labels of any result as a data frame, ready to join to other facts about the
#' samples or to write to a file.
#'
#' @param clusters A result of this package, a fit from stats, cluster, mclust or dbscan,
#'   a tree, or a vector of labels.
#' @param k Whole numbers: how many clusters to take from a tree, or from a result that
#'   covers several k.
#' @param h A number: the height at which to cut a tree, in place of `k`.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A data frame with a row for each row of the original table: `sample`, its name
#'   or else its number, and `cluster`, a factor as [cluster_labels()] gives it. Several
#'   `k` give the columns `cluster_2`, `cluster_3` and so on. Named samples are also the
#'   row names.
#' @examples
#' tree <- fit_hclust(scale(USArrests), "ward.D2")
#' head(cluster_table(tree, k = 4))
#' head(cluster_table(tree, k = 2:4))
#' @export
cluster_table <- function(clusters, k = NULL, h = NULL, ...) {
  check_dots_empty(...)
  check_supplied(clusters, "clusters")
  cuts <- list(cluster = k)
  if (length(k) > 1) {
    k <- check_counts(k)
    cuts <- stats::setNames(as.list(k), paste0("cluster_", k))
  }
  labels <- lapply(cuts, function(k) as_padded_factor(as_partition(clusters, k, h)))
  samples <- names(labels[[1]]) %||% seq_along(labels[[1]])
  table <- list2DF(c(list(sample = samples), lapply(labels, unname)))
  if (is.character(samples) && !anyNA(samples)) row.names(table) <- make.unique(samples)
  table
}
