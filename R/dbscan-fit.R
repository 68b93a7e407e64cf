#' Density-based clustering with DBSCAN
#'
#' Finds clusters of any shape, and calls the rows between them noise. The labels and
#' their numbering are those of [dbscan::dbscan()], border points included.
#'
#' A row is a *core point* if at least `minPts` rows, itself included, lie within `eps`
#' of it. Core points within `eps` of each other share a cluster. Any other row within
#' `eps` of a core point is a *border point*, and joins the lowest-numbered cluster that
#' reaches it. [knn_distances()] and [tune_dbscan()] help to choose `eps`.
#'
#' At exactly `eps`, rounding decides. As in the reference, data compares the squared
#' distance with `eps^2` and a `dist` compares the distance with `eps`, so the two can
#' differ on a lattice; an `eps` between two distances avoids that. Likewise, fractional
#' weights that add up to exactly `minPts` can fall on either side of it.
#'
#' Memory grows only with the size of the data, whatever `eps` and `metric` are. The
#' Euclidean, cosine, correlation and haversine metrics use a k-d tree: in a few columns,
#' time grows with the rows and with `minPts`. In many columns, or under another metric,
#' it grows with the square of the rows. Unlike the reference, this refuses negative
#' weights and a `minPts` of zero.
#'
#' @param x A numeric vector, matrix or data frame with observations in rows, or a PCA,
#'   whose scores are used, or a `dist`.
#' @param eps A number of at least 0: the radius of a row's neighbourhood.
#' @param minPts A whole number: how many rows, its own included, a core point's
#'   neighbourhood must contain.
#' @param weights `NULL`, or a number of at least 0 for each row: how many rows it counts
#'   for.
#' @param borderPoints `TRUE` or `FALSE`: whether border points join clusters, or are
#'   noise.
#' @param metric A string: any `method` of [pairwise_distances()]. A `dist` keeps its own.
#'   `"haversine"` takes two columns of degrees and measures kilometres on the Earth. The
#'   columns are recognised by names such as `lat`, `lon` and `longitude`; otherwise the
#'   longitude comes first.
#' @param p A positive number: the power of the Minkowski distance.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A `dbscan` of class `steady_dbscan`, with the reference's fields (`cluster`, in
#'   which 0 is noise, `eps`, `minPts`, `dist` and `borderPoints`) and these:
#'   * `core`: whether each row is a core point.
#'   * `weights`, and the `data` that [predict()][predict.steady_dbscan] needs.
#'   * `eps_range`: if all rows are noise, or all are in one cluster, the range of `eps`
#'     that makes from a tenth to nine tenths of them core points. Printing shows it.
#' @references Ester, Kriegel, Sander and Xu (1996). A density-based algorithm for
#'   discovering clusters in large spatial databases with noise. *KDD-96*, 226-231.
#' @examples
#' fit <- fit_dbscan(quakes[c("long", "lat")], eps = 1.5, minPts = 10)
#' fit
#' table(cluster_labels(fit), core = fit$core)
#'
#' # Earthquakes within 100 km of each other.
#' fit_dbscan(quakes[c("long", "lat")], eps = 100, minPts = 10, metric = "haversine")
#'
#' # A radius that is far too small.
#' fit_dbscan(quakes[c("long", "lat")], eps = 0.01, minPts = 10)
#' @export
fit_dbscan <- function(x, eps, minPts = 5, weights = NULL, borderPoints = TRUE,
                       metric = "euclidean", p = 2, ...) {
  check_dots_empty(...)
  points <- mold_metric_points(x, if (!missing(metric)) metric, p, min_rows = 1)
  settings <- parse_dbscan_options(points, eps, minPts, weights, borderPoints)
  check_density_memory(cpp_estimate_dbscan_memory(points, points$n, 1), points, "DBSCAN")
  core <- cpp_fit_dbscan(points, list(settings))[[1]]
  is_uniform <- core$cluster_count == min(core$cluster) && core$cluster_count <= 1
  new_result(c(
    list(
      cluster = core$cluster, eps = settings$eps, minPts = settings$minPts,
      dist = points$metric %||% "unknown", borderPoints = settings$borderPoints,
      core = core$core, weights = settings$weights,
      eps_range = if (is_uniform) suggest_eps_range(points, settings)
    ),
    get_density_input_fields(points)
  ), c("steady_dbscan", "dbscan_fast", "dbscan"))
}

parse_dbscan_options <- function(points, eps, minPts, weights, borderPoints) {
  if (missing(eps)) {
    abort("argument", c(
      "{.arg eps} is needed, and has no default.",
      i = "{.fn knn_distances} suggests one, and {.fn tune_dbscan} compares several."
    ))
  }
  list(
    eps = check_number(eps, min = 0, finite = FALSE),
    minPts = as.double(check_count(minPts)),
    weights = if (!is.null(weights)) check_row_weights(weights, points$input),
    borderPoints = check_flag(borderPoints)
  )
}

# `weights` may still include the rows that prepare_features() omitted.
check_row_weights <- function(weights, input) {
  omitted <- input$omitted
  if (length(omitted) > 0 && length(weights) == input$n + length(omitted)) {
    weights <- weights[-omitted]
  }
  if (!is_numeric_column(weights) || length(weights) != input$n) {
    expected <- paste("a number for each of", format_count(input$n, "row"))
    abort_argument(weights, expected, "weights")
  }
  weights <- as.vector(as_plain_doubles(weights))
  invalid_rows <- which(!is.finite(weights) | weights < 0)
  if (length(invalid_rows) > 0) {
    abort("argument", c(
      "{.arg weights} must be finite and at least 0.",
      x = "That fails in {format_indices('row', invalid_rows, input$row_names)}."
    ), rows = invalid_rows)
  }
  weights
}

# NULL if no radius gives a core point.
suggest_eps_range <- function(points, settings) {
  min_row_count <- ceiling(settings$minPts / mean(settings$weights %||% 1))
  if (min_row_count > points$n || points$n < 2) {
    return(NULL)
  }
  sorted <- sample_sorted_distances(points, max(min_row_count - 1, 1), max_rows = 250)
  if (sorted[[length(sorted)]] > 0) find_quantile_radii(sorted, c(0.1, 0.9))
}

#' @export
print.steady_dbscan <- function(x, ...) {
  print_density_fit(x, "DBSCAN", paste0(
    "eps = ", format(x$eps), ", minPts = ", format(x$minPts, scientific = FALSE),
    if (!is.null(x$weights)) ", weighted", if (!x$borderPoints) ", no border points",
    format_metric_option(x), ": ", format_count(sum(x$core), "core point"), "."
  ))
  print_lines(format_dbscan_advice(x))
  invisible(x)
}

format_dbscan_advice <- function(fit) {
  labels <- range(fit$cluster)
  if (labels[[1]] != labels[[2]]) {
    return(character())
  }
  finding <- paste("Every row is", if (labels[[1]] == 0) "noise." else "in one cluster.")
  remedy <- if (!is.null(fit$eps_range)) {
    limits <- vapply(fit$eps_range, format, "")
    is_point <- limits[[1]] == limits[[2]]
    prefix <- if (is_point) "near" else paste("from", limits[[1]], "to")
    paste0("Try eps ", prefix, " ", limits[[2]], "; tune_dbscan() compares several.")
  } else if (labels[[1]] == 0) {
    "No eps would help, since minPts is more than all the rows count for. Lower it."
  } else {
    "Nearly all rows have enough exact copies to be core points at any eps."
  }
  paste(finding, remedy)
}

# `points` is a list with the `metric` and `p`.
describe_dbscan <- function(options, points) {
  paste0(
    "DBSCAN (eps = ", format(options$eps), ", minPts = ", options$minPts,
    format_metric_option(points), ")"
  )
}

fit_dbscan <- define_method(
  fit_dbscan, "DBSCAN", parse_dbscan_options,
  inputs = c("features", "distances"), k = "none", adapter = "dbscan",
  describe = describe_dbscan,
  estimate_memory = function(options, points, row_count, k) {
    cpp_estimate_dbscan_memory(points, row_count, 1)
  }
)

#' @export
get_refit_method.dbscan <- function(fit, ...) {
  arguments <- unclass(fit)[c("eps", "minPts", "weights", "borderPoints")]
  list(FUN = fit_dbscan, arguments = arguments)
}

#' @export
get_refit_method.dbscan_fast <- get_refit_method.dbscan

#' @export
describe_method.steady_dbscan <- function(fit, ...) describe_dbscan(fit, fit)
