# The clustering that bootstrap_stability() assesses, and how to repeat it on a resample.

# The `x`, `FUN` and `arguments` of the refits. `FUN` is NULL if the user gave none. A fit
# supplies its clustered space, and to its own method also its options and its metric.
resolve_refit <- function(x, FUN, arguments, clusters, k) {
  if (is.null(clusters)) {
    return(list(x = x, FUN = FUN %||% fit_kmeans, arguments = arguments))
  }
  fit <- get_base_fit(clusters, k)
  own <- get_refit_method(fit, given = names(arguments))
  FUN <- FUN %||% own$FUN %||% abort("argument", c(
    "{.arg clusters} does not record the method that produced it.",
    i = "Give that method as {.arg FUN}, so that each resample is clustered by it."
  ))
  is_own_method <- identical(FUN, own$FUN)
  if (!inherits(x, "dist")) {
    x <- get_refit_points(x, arguments, clusters, is_own_method)
    if (is_own_method && "metric" %in% names(formals(args(FUN)))) {
      own$arguments[c("metric", "p")] <- x[c("metric", "p")]
    } else if (is_own_method) {
      x <- store_required_distances(x, FUN)
    }
  }
  defaults <- if (is_own_method) own$arguments
  defaults <- defaults[lengths(defaults) > 0 & !names(defaults) %in% names(arguments)]
  list(x = x, FUN = FUN, arguments = c(arguments, defaults))
}

get_refit_points <- function(x, arguments, clusters, is_own_method) {
  if (is.null(get_input(clusters)$blueprint) && !is_own_method) {
    return(x)
  }
  metric <- arguments[["metric"]] %||% if (!is_own_method) "euclidean"
  get_evaluation_points(clusters, x, metric, arguments[["p"]], "clusters", finite = FALSE)
}

# A method without a `metric` argument receives a non-Euclidean metric as distances.
store_required_distances <- function(points, FUN) {
  if (points$metric != "euclidean" &&
    "distances" %in% get_method_definition(FUN)$inputs) {
    return(new_stored_points(compute_dist(points), points$input))
  }
  points
}

check_method_k <- function(method, k) {
  if (method$k == "none" && !is.null(k)) {
    abort("argument", c(
      "{.arg FUN} finds its own number of clusters, and takes no {.arg k}.",
      i = "Name its arguments, as in {.code eps = 0.5, minPts = 5}."
    ))
  }
  if (method$k %in% c("required", "cut") && is.null(k)) {
    abort("argument", "Give a number of clusters {.arg k}, or a fit in {.arg clusters}.")
  }
}

# Each returns the `fit`, its `partition` of the method's rows, and the `k` of the refits.
fit_reference <- function(x, method, k) {
  check_method_k(method, k)
  # specify_method() has already reported on the data.
  fit <- suppressMessages(
    fit_method(method, x, k), if (is_native(method)) "steadyclust_message"
  )
  partition <- parse_returned_labels(fit, k, method$points$n, method$noise)
  partition$names <- method$points$input$row_names
  list(fit = fit, partition = partition, k = k)
}

resolve_reference_fit <- function(clusters, refit, method, k, noise) {
  is_cut <- has_multiple_k(clusters) || inherits(clusters, "steady_k_choice")
  partition <- as_partition(clusters, if (is_cut) k, noise = noise)
  check_all_rows(partition, method$points$input)
  report_undeclared_noise(clusters, noise)
  partition <- align_partition(partition, method$points$input)
  takes_k <- if (method$is_defined) {
    method$k != "none"
  } else {
    parameters <- names(formals(args(refit$FUN)))[-1]
    !all(parameters %in% c(names(refit$arguments), "..."))
  }
  if (takes_k) k <- k %||% max(length(partition$levels), 1L)
  check_method_k(method, k)
  list(fit = clusters, partition = partition, k = k)
}
