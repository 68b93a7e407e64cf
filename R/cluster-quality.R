#' Indices of cluster quality
#'
#' Scores one clustering by how compact and how far apart its clusters are. It needs no
#' matrix of distances when `x` is the data.
#'
#' `wss`, `silhouette`, `calinski_harabasz` and `dunn` are `within.cluster.ss`,
#' `avg.silwidth`, `ch` and `dunn` of [fpc::cluster.stats()] on the rows that are in a
#' cluster. `davies_bouldin` takes a cluster's scatter as the mean distance of its rows
#' from its centroid. As in fpc, centroids are those that the squared distances imply, so
#' under a metric other than the Euclidean `silhouette` and `dunn` are the safer guides.
#'
#' @inheritParams silhouette_widths
#'
#' @return A data frame of one row:
#' * `k`, `n`, `noise`: the clusters, the rows scored, and the rows left out as noise.
#' * `wss`: the within-cluster sum of squares.
#' * `silhouette`, `calinski_harabasz`, `dunn`: higher is better.
#' * `davies_bouldin`: lower is better.
#'
#' The four indices are `NA` with fewer than two clusters, or one for each row.
#' @examples
#' x <- scale(USArrests)
#' tree <- fit_hclust(x, "ward.D2")
#' rbind(cluster_quality(tree, x, k = 2), cluster_quality(tree, x, k = 4))
#' @export
cluster_quality <- function(clusters, x, metric = NULL, p = NULL, noise = NULL,
                            k = NULL, h = NULL, ...) {
  check_dots_empty(...)
  compute_cluster_quality(get_evaluation_data(clusters, x, metric, p, noise, k, h))
}

compute_cluster_quality <- function(scored) {
  count <- length(scored$codes)
  check_cluster_pairs_memory(count, 8)
  indices <- c(
    wss = NA_real_, silhouette = NA, calinski_harabasz = NA, davies_bouldin = NA,
    dunn = NA
  )
  if (count > 0) {
    indices[] <- cpp_compute_cluster_quality(scored$points, scored$rows, scored$id)
  }
  list2DF(c(list(k = count, n = length(scored$rows), noise = scored$noise), indices))
}

check_cluster_pairs_memory <- function(count, bytes_each) {
  check_memory(
    bytes_each * count^2, paste("Comparing", format_count(count, "cluster")),
    "Check that the labels are clusters, and not the names of rows."
  )
}
