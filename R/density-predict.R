#' Assign new rows to density-based clusters
#'
#' Gives each new row the cluster of the nearest clustered row under the fit's metric, as
#' the dbscan package's `predict()` methods do. A row is noise if that neighbour is
#' farther than `eps` for DBSCAN, or than the neighbour's core distance for HDBSCAN. The
#' clusters themselves do not change.
#'
#' Of several equally near rows the first counts, where the reference's HDBSCAN takes any.
#' Where `minPts` equal rows make a core distance 0, the largest core distance in their
#' cluster applies instead.
#'
#' @param object A result of [fit_dbscan()] or [fit_hdbscan()].
#' @param newdata A table of new rows: see [steadyclust-data]. `NULL` returns the fit's
#'   own labels.
#' @param data `NULL`, or the rows that were clustered. A fit keeps its data, so this is
#'   needed only if it was made from a `dist`.
#' @inheritParams rlang::args_dots_empty
#'
#' @return An integer vector of labels, in which 0 is noise.
#' @examples
#' fit <- fit_dbscan(quakes[c("long", "lat")], eps = 1.5, minPts = 10)
#' predict(fit, data.frame(lat = c(-20, -15, 0), long = c(182, 167, 150)))
#' @export
predict.steady_dbscan <- function(object, newdata = NULL, data = NULL, ...) {
  check_dots_empty(...)
  if (is.null(newdata)) {
    return(object$cluster)
  }
  if (is.null(object[["data"]]) && !is.null(data)) {
    object <- attach_density_data(object, data)
  }
  predict_new_rows(object, newdata)
}

#' @rdname predict.steady_dbscan
#' @export
predict.steady_hdbscan <- predict.steady_dbscan

#' @export
predict_clusters.steady_dbscan <- function(fit, x, training = NULL, ...) {
  rows <- find_nearest_clustered(fit, x, fit$eps)$row
  replace(fit$cluster[rows], is.na(rows), 0L)
}

#' @export
predict_clusters.steady_hdbscan <- function(fit, x, training = NULL, ...) {
  radii <- get_prediction_radii(fit)
  # The margin keeps a row at exactly the largest radius, however that rounds.
  nearest <- find_nearest_clustered(
    fit, x, max(radii[fit$cluster != 0L], 0) * (1 + 1e-12)
  )
  is_noise <- is.na(nearest$row) | nearest$distance > radii[nearest$row]
  replace(fit$cluster[nearest$row], is_noise, 0L)
}

get_prediction_radii <- function(fit) {
  radii <- fit$coredist
  is_zero <- radii == 0
  if (any(is_zero)) {
    cluster_radii <- stats::ave(radii, fit$cluster, FUN = max)
    radii[is_zero] <- pmax(cluster_radii, 1 / fit$exits$lambda)[is_zero]
  }
  radii
}

# For each row of `x`, the nearest `row` of the fit that is not noise (NA if none is
# within `radius`), and its `distance`.
find_nearest_clustered <- function(fit, x, radius) {
  if (is.null(fit[["data"]])) {
    abort("type", "The fit was made from distances, so it has no rule for new rows.")
  }
  clustered <- which(fit$cluster != 0L)
  reference <- unclass(fit$data)[clustered, , drop = FALSE]
  nearest <- if (fit$metric == "gower") {
    find_nearest_gower_rows(reference, x, get_input(fit)$blueprint, radius)
  } else {
    queries <- mold_points(new_points(x), fit$metric, fit[["p"]] %||% 2, arg = "newdata")
    cpp_find_nearest_rows(reference, queries, radius)
  }
  nearest$row <- clustered[nearest$row]
  nearest
}

find_nearest_gower_rows <- function(reference, x, blueprint, radius) {
  queries <- as_gower_points(new_points(x), blueprint)
  nearest <- cpp_find_nearest_prototypes(reference, queries)
  rows <- replace(nearest$slot, which(nearest$distance > radius), NA)
  list(row = rows, distance = nearest$distance)
}

attach_density_data <- function(fit, data) {
  if (!isTRUE(fit[["metric"]] %in% setdiff(metric_names, "gower"))) {
    abort("type", c(
      "The fit's distances cannot be recomputed from {.arg data}.",
      i = "To assign new rows, fit the data itself with a {.arg metric}."
    ))
  }
  points <- get_evaluation_points(fit, data, NULL, NULL, "object")
  rows <- match_rows(points$input, get_input(fit), c("data", "object"), "from", "row")
  if (anyNA(rows)) {
    abort("size", "{.arg data} lacks some of the rows that were clustered.")
  }
  fit <- upgrade_result(fit)
  fit$data <- take_rows(points, rows)
  if (is.null(fit$input$blueprint)) fit$input <- points$input
  fit
}
