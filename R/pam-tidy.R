# Tidiers for medoid fits.

#' @rdname tidiers
#' @export
tidy.steady_pam <- function(x, col.names = NULL, ...) {
  x <- upgrade_result(x)
  order <- get_cluster_order(x, nrow(x$clusinfo))
  widths <- x$silinfo$clus.avg.widths %||% rep(NA_real_, length(order))
  new_tibble(
    as_column_list(
      x$clusinfo[order, , drop = FALSE],
      c("size", "max.diss", "avg.diss", "diameter", "separation")
    ),
    list(avg.width = widths[order], cluster = as_cluster_factor(order)),
    # Without the data, a medoid is the name or the number of its row.
    if (is.data.frame(x$medoids)) {
      medoids <- x$medoids[order, , drop = FALSE]
      stats::setNames(as.list(medoids), get_centre_names(medoids, col.names))
    } else if (is.matrix(x$medoids)) {
      build_centre_columns(x$medoids, order, col.names)
    } else {
      list(medoid = x$medoids[order])
    }
  )
}

#' @rdname tidiers
#' @export
glance.steady_pam <- function(x, ...) {
  new_tibble(list(avg.silhouette.width = x$silinfo$avg.width %||% NA_real_))
}

#' @rdname augment.steady_kmeans
#' @export
augment.steady_pam <- function(x, data = NULL, newdata = NULL, ...) {
  augment.steady_fit(x, data, newdata)
}
