#' Distance from each row to its k-th nearest neighbour
#'
#' Gives the values of [dbscan::kNNdist()], and suggests a radius for [fit_dbscan()]. A
#' row is a core point for `minPts = k + 1` exactly when its value is at most `eps`.
#'
#' Sorted, the values rise slowly through the clusters and then sharply through the
#' noise. The suggestion lies just above the knee, where that curve is furthest below the
#' line that joins its ends. It falls between two observed values, never on one, so that
#' rounding changes no row's label. Overlapping clusters need a smaller radius than the
#' knee to separate: [tune_dbscan()] compares several.
#'
#' @inheritParams fit_dbscan
#' @param k A whole number below the number of rows: which neighbour. A row is not its own
#'   neighbour, so use `minPts - 1`.
#'
#' @return A numeric vector in the order of the rows, of class `steady_knn_distances`,
#'   with the attributes `k` and `eps`, the suggested radius. Arithmetic on it gives a
#'   plain vector.
#' @examples
#' epicentres <- quakes[c("long", "lat")]
#' distances <- knn_distances(epicentres, k = 9)
#' distances
#' fit_dbscan(epicentres, eps = attr(distances, "eps"), minPts = 10)
#' @export
knn_distances <- function(x, k, metric = "euclidean", p = 2, ...) {
  check_dots_empty(...)
  points <- mold_metric_points(x, if (!missing(metric)) metric, p)
  k <- check_count(k, max = points$n - 1)
  check_density_memory(
    cpp_estimate_dbscan_memory(points, points$n, 0), points, "The neighbour search"
  )
  distances <- as.vector(cpp_compute_neighbour_distances(points, k, 1L))
  structure(
    distances,
    names = points$input$row_names, k = k, eps = find_knee_radius(sort(distances)),
    class = c("steady_knn_distances", "numeric")
  )
}

# The k-th neighbour distances of at most `max_rows` evenly spaced rows, among all rows.
sample_sorted_distances <- function(points, k, max_rows) {
  sort(cpp_compute_neighbour_distances(points, k, ceiling(points$n / max_rows)))
}

find_knee_radius <- function(sorted) {
  n <- length(sorted)
  chord <- sorted[[1]] + (sorted[[n]] - sorted[[1]]) / (n - 1) * (seq_len(n) - 1)
  find_radius_above(sorted, which.max(chord - sorted))
}

find_quantile_radii <- function(sorted, fractions) {
  vapply(ceiling(fractions * length(sorted)), find_radius_above, 0, sorted = sorted)
}

# A short number a little above one sorted value, and below the next that differs by more
# than rounding. The golden section, unlike the midpoint, also misses the other distances
# of a lattice.
find_radius_above <- function(sorted, index) {
  low <- max(sorted[[index]], 0)
  high <- sorted[findInterval(low * (1 + 1e-8), sorted) + 1]
  if (low > 0) high <- min(high, 1.1 * low, na.rm = TRUE)
  if (is.na(high)) high <- sqrt(.Machine$double.eps)
  step <- (high - low) * (3 - sqrt(5)) / 2
  signif(low + step, max(3, ceiling(log10(high / step)) + 1))
}

drop_knn_class <- function(x) {
  if (inherits(x, "steady_knn_distances")) stats::setNames(as.vector(x), names(x)) else x
}

# The suggested radius would be wrong for transformed values, so they do not keep it.
#' @export
Ops.steady_knn_distances <- function(e1, e2) {
  e1 <- drop_knn_class(e1)
  if (!missing(e2)) e2 <- drop_knn_class(e2)
  NextMethod()
}

#' @export
Math.steady_knn_distances <- function(x, ...) {
  x <- drop_knn_class(x)
  NextMethod()
}

#' @export
sort.steady_knn_distances <- function(x, decreasing = FALSE, ...) {
  sort(drop_knn_class(x), decreasing, ...)
}

#' @export
as.data.frame.steady_knn_distances <- function(x, ..., nm = deparse1(substitute(x))) {
  as.data.frame(drop_knn_class(x), ..., nm = nm)
}

#' @export
print.steady_knn_distances <- function(x, ...) {
  k <- attr(x, "k")
  eps <- attr(x, "eps")
  rows <- format_input(list(n = length(x), row_names = names(x)))
  print_lines(paste0("Distance to neighbour ", k, " for ", rows))
  fractions <- c(0, 0.1, 0.25, 0.5, 0.75, 0.9, 1)
  print(stats::quantile(as.vector(x), fractions, na.rm = TRUE), digits = 4)
  print_lines(paste0(
    "The knee suggests eps = ", format(eps, digits = 12), " for minPts = ", k + 1,
    ", which makes ", format(100 * mean(x <= eps), digits = 3),
    "% of the rows core points."
  ))
  invisible(x)
}
