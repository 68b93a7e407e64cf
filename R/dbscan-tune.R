#' Compare DBSCAN settings
#'
#' Runs [fit_dbscan()] for each `eps` by each `minPts`, and scores the results. The
#' settings share one neighbour search and one pass for the silhouettes.
#'
#' The silhouette and `ari` leave the noise out, and so favour a setting that clusters
#' only the easiest rows. Read them beside `share_scored`, and beside `ari_with_noise`,
#' which counts every row.
#'
#' @inheritParams fit_dbscan
#' @param eps Numbers of at least 0, or `NULL` for the radii that make 10%, 25%, 50%, 75%
#'   and 90% of the rows core points at the middle `minPts`, and the knee of
#'   [knn_distances()].
#' @param minPts Whole numbers, or `NULL` for 3, 5 and 10 (5, 10 and 20 above 1,000 rows).
#' @param truth `NULL`, or a known label of any type for each row.
#' @param silhouette_rows A whole number. Silhouettes need every pair of rows, so with
#'   more rows than this they are estimated from that many, evenly spaced.
#'
#' @return A data frame with a row for each setting:
#'   * `eps`, `minPts`.
#'   * `clusters`, `noise`: the numbers of clusters and of noise points.
#'   * `share_scored`: the share of the rows that are in a cluster.
#'   * `silhouette`: their mean silhouette width; `NA` below two clusters.
#'   * `ari`, given `truth`: their adjusted Rand index; `NA` below two clusters.
#'   * `ari_with_noise`, given `truth`: the index of all rows, with the noise as one more
#'     group.
#' @examples
#' tune_dbscan(iris[1:4], c(0.35, 0.45, 0.85), minPts = c(4, 8), truth = iris$Species)
#'
#' tune_dbscan(quakes[c("long", "lat")], minPts = 10)
#' @export
tune_dbscan <- function(x, eps = NULL, minPts = NULL, truth = NULL,
                        silhouette_rows = 50000, metric = "euclidean", p = 2, ...) {
  check_dots_empty(...)
  points <- mold_metric_points(x, if (!missing(metric)) metric, p)
  minPts <- if (is.null(minPts)) suggest_min_points(points$n) else check_counts(minPts)
  silhouette_rows <- check_count(silhouette_rows, min = 2)
  if (!is.null(truth)) truth <- align_truth(truth, points$input)$id
  eps <- if (is.null(eps)) suggest_radii(points, minPts) else check_radii(eps)

  grid <- expand.grid(eps = eps, minPts = minPts, KEEP.OUT.ATTRS = FALSE)
  check_density_memory(
    cpp_estimate_dbscan_memory(points, points$n, nrow(grid)), points,
    format_count(nrow(grid), "DBSCAN fit"),
    "Try fewer values of `eps` or `minPts` at a time."
  )
  fits <- cpp_fit_dbscan(points, Map(function(eps, minPts) {
    list(eps = eps, minPts = minPts, weights = NULL, borderPoints = TRUE)
  }, grid$eps, grid$minPts))
  labels <- lapply(fits, `[[`, "cluster")
  grid$clusters <- vapply(fits, `[[`, 0L, "cluster_count")
  grid$noise <- vapply(labels, function(id) sum(id == 0L), 0L)
  grid$share_scored <- 1 - grid$noise / points$n
  is_scored <- grid$clusters >= 2
  grid$silhouette <- NA_real_
  grid$silhouette[is_scored] <-
    estimate_silhouettes(labels[is_scored], points, silhouette_rows)
  if (!is.null(truth)) {
    grid$ari <- NA_real_
    grid$ari[is_scored] <- vapply(labels[is_scored], cpp_compute_adjusted_rand, 0, truth)
    grid$ari_with_noise <- vapply(
      lapply(labels, `+`, 1L), cpp_compute_adjusted_rand, 0, truth
    )
  }
  class(grid) <- c("steady_dbscan_grid", "data.frame")
  grid
}

check_radii <- function(eps) {
  if (!is.numeric(eps) || length(eps) == 0 || anyNA(eps) || any(eps < 0)) {
    abort_argument(eps, "numbers of at least 0", "eps")
  }
  sort(unique(as.double(eps)))
}

suggest_min_points <- function(n) {
  unique(pmin(if (n > 1000) c(5L, 10L, 20L) else c(3L, 5L, 10L), n))
}

suggest_radii <- function(points, minPts) {
  median_min_points <- minPts[[ceiling(length(minPts) / 2)]]
  sorted <- sample_sorted_distances(
    points, min(max(median_min_points - 1, 1), points$n - 1), 2000
  )
  radii <- find_quantile_radii(sorted, c(0.1, 0.25, 0.5, 0.75, 0.9))
  sort(unique(c(radii, find_knee_radius(sorted))))
}

estimate_silhouettes <- function(labels, points, max_rows) {
  if (length(labels) == 0) {
    return(numeric())
  }
  if (points$n > max_rows) {
    inform("sampled", c(
      "Silhouettes are estimated from {max_rows} of the {points$n} rows.",
      i = "Raise `silhouette_rows` to use them all."
    ))
    excluded_rows <- -get_evenly_spaced_indices(points$n, max_rows)
    labels <- lapply(labels, replace, excluded_rows, 0L)
  }
  compute_mean_silhouettes(labels, points)
}
