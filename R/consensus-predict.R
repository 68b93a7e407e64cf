#' Assign new rows to consensus clusters
#'
#' Prepares `newdata` as the clustered data was prepared, and gives each row the final
#' cluster whose centroid is nearest under the consensus's metric. A row that was itself
#' clustered keeps its label. There is a warning if the centroids reproduce fewer than
#' three quarters of the final labels, as for clusters that are not compact.
#'
#' @param object A result of [consensus_cluster()], made from data rather than a `dist`.
#' @param newdata A matrix or data frame with the clustered columns, or a Bioconductor
#'   container. `NULL` gives the labels of the clustered rows.
#' @inheritParams consensus_matrix
#' @return A factor with a label for each row of `newdata`.
#' @seealso [assign_clusters()] for a cohort that lacks some features, and for each row's
#'   similarities and confidence.
#' @examples
#' set.seed(1)
#' consensus <- consensus_cluster(iris[c(TRUE, FALSE), 1:4], k = 2:4, reps = 30)
#' table(predict(consensus, iris[c(FALSE, TRUE), ], k = 3), iris$Species[c(FALSE, TRUE)])
#' @export
predict.steady_consensus <- function(object, newdata = NULL, k = NULL, ...) {
  check_dots_empty(...)
  object <- check_consensus(object, "object")
  k <- object$summary$k[[find_consensus_index(object, k, "object")]]
  if (is.null(newdata)) {
    return(cluster_labels(object, k))
  }
  check_consensus_centroids(object, k)
  object$input$cluster_extent <- object$centroids[[as.character(k)]]$extent
  points <- get_new_points(object, newdata)
  labels <- predict_clusters(object, points$values, k = k)
  if (length(object[["cluster_names"]]) != k) object$cluster_names <- NULL
  levels <- names(object[["cluster_names"]]) %||% as.character(seq_len(k))
  labels <- new_factor(match(labels, object[["cluster_names"]] %||% seq_len(k)), levels)
  pad_omitted(stats::setNames(labels, points$input$row_names), points$dropped)
}

#' @export
predict_clusters.steady_consensus <- function(fit, x, training = NULL, k = NULL, ...) {
  k <- fit$summary$k[[find_consensus_index(fit, k, "fit")]]
  centroids <- check_consensus_centroids(fit, k)
  if (isTRUE(centroids$agreement < 0.75)) {
    warn("centroids", paste(
      "Only {format_share(centroids$agreement)} of the clustered rows are nearest to",
      "their own centroid, so the centroids describe these clusters poorly."
    ))
  }
  labels <- find_nearest_centroids(centroids$means, x, fit$metric, fit$p)$slot
  own_rows <- match(hash_rows(x, fit$input$blueprint), fit$input$hashes)
  is_own <- !is.na(own_rows)
  replace(labels, is_own, get_cluster_labels(fit, k)[own_rows[is_own]])
}

check_consensus_centroids <- function(consensus, k) {
  consensus[["centroids"]][[as.character(k)]] %||% abort("type", c(
    "This consensus has no centroids: it is of distances, or from an earlier version.",
    i = "Use {.fn assign_clusters}, with the clustered data."
  ))
}

# The `means` of the clusters `labels`, their `extent`, and their `agreement`: the share
# of a sample of `points` that is nearest to its own mean.
summarise_centroids <- function(labels, points) {
  means <- compute_level_moments(points$values, factor(labels))$mean
  list(
    means = means, extent = compute_cluster_extent(points$values, labels),
    agreement = compute_centroid_agreement(
      means, points$values, labels, points$metric, points$p
    )
  )
}
