# Tidiers for k-means.

#' @rdname tidiers
#' @export
tidy.steady_kmeans <- function(x, col.names = NULL, ...) {
  order <- get_cluster_order(x, length(x$size))
  new_tibble(
    build_centre_columns(x$centers, order, col.names),
    list(
      size = x$size[order], withinss = x$withinss[order],
      cluster = as_cluster_factor(order)
    )
  )
}

#' @rdname tidiers
#' @export
glance.steady_kmeans <- function(x, ...) {
  new_tibble(unclass(x)[c("totss", "tot.withinss", "betweenss", "iter")])
}
