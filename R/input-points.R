# Input for methods that need only distances: data with a metric, or a `dist`.

metric_names <- c(
  "euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski",
  "pearson", "spearman", "cosine", "haversine", "gower"
)

coordinate_metrics <- c("euclidean", "maximum", "manhattan", "minkowski")

# One minus a similarity between the directions of two rows.
direction_metrics <- c("pearson", "spearman", "cosine")

# As mold_features(), but also for a `dist`, which keeps its own metric, and for the mixed
# columns of the Gower distance.
mold_points <- function(x, metric = "euclidean", p = 2, finite = TRUE, min_rows = 1,
                        arg = "x", metric_arg = "metric") {
  check_supplied(x, arg)
  if (inherits(x, "dist")) {
    return(mold_distances(x, finite, min_rows, arg))
  }
  if (inherits(x, "steady_points") && (x$stored || x$metric == "gower")) {
    return(x)
  }
  metric <- check_choice(metric, metric_names, arg = metric_arg)
  p <- check_number(p, above = 0)
  if (metric == "gower") {
    return(mold_gower(x, finite, min_rows, arg))
  }
  points <- mold_features(x, finite, min_rows, arg)
  check_directions(points$values, metric, arg)
  if (metric == "haversine") points <- mold_coordinates(points, arg)
  points[c("metric", "p")] <- list(metric, p)
  points
}

# For a fitting function, whose `metric` is NULL unless the user gave it.
mold_metric_points <- function(x, metric, p, min_rows = 2) {
  points <- mold_points(x, metric %||% "euclidean", p, min_rows = min_rows)
  check_metric_applies(points, metric)
  points
}

check_metric_applies <- function(points, metric) {
  if (points$stored && !is.null(metric) && !identical(metric, points$metric)) {
    abort("argument", c(
      "{.arg x} is a {.cls dist}, so {.arg metric} cannot change its distances.",
      i = "Omit {.arg metric}, or give the data itself."
    ))
  }
}

mold_distances <- function(x, finite, min_rows, arg) {
  n <- attr(x, "Size")
  labels <- attr(x, "Labels")
  well_formed <- typeof(x) %in% c("double", "integer") && length(n) == 1 &&
    is_integer_in_range(n, 0, .Machine$integer.max) &&
      length(x) == as.double(n) * (n - 1) / 2 &&
    length(labels) %in% c(0, n)
  if (!well_formed) {
    abort("type", c(
      "{.arg {arg}} is not a valid {.cls dist}: its values, size and labels disagree.",
      i = "Make it with {.fn pairwise_distances} or {.fn as.dist}."
    ))
  }
  check_enough_rows(n, min_rows, arg)
  if (!is.double(x)) storage.mode(x) <- "double"
  if (finite) check_stored_values(x, arg)
  input <- get_input(x) %||% list()
  input$n <- as.integer(n)
  input$row_names <- if (length(labels) > 0) as.character(labels)
  new_stored_points(x, input)
}

new_stored_points <- function(x, input) {
  new_points(
    x, input, attr(x, "method"), attr(x, "p", exact = TRUE) %||% 2, stored = TRUE
  )
}

check_stored_values <- function(x, arg) {
  extent <- cpp_compute_range(x)
  # 1 - cor(x) may fall below zero by rounding.
  floor <- -1e-12 * max(extent$highest, 1, na.rm = TRUE)
  if (!extent$has_missing && extent$lowest >= floor && extent$highest < Inf) {
    return(invisible())
  }
  bad <- which(!is.finite(x))
  kind <- if (length(bad) > 0) "missing or infinite" else "negative"
  if (length(bad) == 0) bad <- which(x < floor)
  n <- attr(x, "Size")
  row_starts <- cumsum(c(0, as.double((n - 1):1)))
  first <- findInterval(bad[[1]] - 1, row_starts)
  pair <- c(first, first + bad[[1]] - row_starts[[first]])
  abort(if (kind == "negative") "type" else "missing", c(
    "{.arg {arg}} has {length(bad)} {kind} {cli::qty(length(bad))}distance{?s}.",
    x = "The first is between {format_indices('row', pair, attr(x, 'Labels'))}.",
    i = if (kind == "negative") {
      "For a similarity such as a correlation, give {.code as.dist(1 - cor(x))}."
    } else {
      "Remove or complete those rows, and compute the distances again."
    }
  ), rows = pair)
}

# A constant row has no correlation with any other, and a row of zeros has no angle.
check_directions <- function(x, metric, arg) {
  if (!metric %in% direction_metrics) {
    return(invisible())
  }
  rows <- cpp_find_constant_rows(x, zero_only = metric == "cosine")
  if (length(rows) > 0) {
    fault <- if (metric == "cosine") "all zero" else "constant"
    abort("constant", c(
      "The {metric} distance is undefined for a row that is {fault}.",
      x = "In {.arg {arg}}: {format_indices('row', rows, rownames(x))}.",
      i = "Remove such rows, or use another metric.",
      i = if (ncol(x) == 1) "Observations are rows, and {.arg {arg}} has one column."
    ), rows = rows, what = fault)
  }
}

# At most `max_count` of the indices 1 to `count`, evenly spaced, with both ends.
get_evenly_spaced_indices <- function(count, max_count) {
  if (count <= max_count) {
    seq_len(count)
  } else {
    round(seq.int(1, count, length.out = max_count))
  }
}
