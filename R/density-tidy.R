# Tidiers for DBSCAN and HDBSCAN.

#' @rdname tidiers
#' @export
tidy.steady_dbscan <- function(x, ...) {
  sizes <- tidy.steady_fit(x)
  new_tibble(as.list(sizes), list(noise = sizes$cluster == "noise"))
}

#' @rdname tidiers
#' @export
glance.steady_dbscan <- function(x, ...) {
  labels <- x$cluster
  new_tibble(list(
    nobs = length(labels), n.clusters = max(labels, 0L), nexcluded = sum(labels == 0)
  ))
}

#' @rdname tidiers
#' @export
tidy.steady_hdbscan <- tidy.steady_dbscan

#' @rdname tidiers
#' @export
glance.steady_hdbscan <- glance.steady_dbscan

#' @rdname augment.steady_kmeans
#' @export
augment.steady_dbscan <- function(x, data = NULL, newdata = NULL, ...) {
  augment_rows(x, data, newdata, function(points) {
    labels <- get_or_predict_labels(x, points)
    scores <- intersect(c("coredist", "membership_prob", "outlier_scores"), names(x))
    c(
      list(.cluster = labels, noise = labels == "noise"),
      if (is.null(points)) stats::setNames(unclass(x)[scores], sprintf(".%s", scores))
    )
  })
}

#' @rdname augment.steady_kmeans
#' @export
augment.steady_hdbscan <- augment.steady_dbscan
