# The fits of choose_k() at each k. A sweep is a list of:
# - `k`, and named by k the `fits` and their `labels` (NULL where there is none), and the
#   `warnings` of our own fits, which matter only at the selected k.
# - `search` and `groups`: the search of fit_auto() and its unrestricted fit.
# - `points`, and `refit`: the `x`, `FUN` and `arguments` of the resampling indices.
# - `weights`: any sampling weights. `criterion`: the index, if one selects k.

# The default range covers the groups that were found, and two more clusters.
get_default_k <- function(search) {
  count <- if (search$tests$evidence != "none") get_best_k(search) else 1L
  seq_len(max(10L, count + 2L))
}

sweep_auto <- function(x, FUN, k, arguments) {
  parsed <- parse_method_arguments(x, FUN, get_method_definition(FUN), arguments)
  points <- parsed[[1]]
  search <- search_partitions(points, k, parsed[[2]]$feature_weights)
  k <- k %||% get_default_k(search)
  count <- if (search$tests$evidence != "none") get_best_k(search) else 1L
  fitted_k <- union(k, count)
  fits <- stats::setNames(build_auto_fits(search, points, fitted_k), fitted_k)
  groups <- fits[[as.character(count)]] %||% select_auto_fit(search, points)
  refit <- list(x = new_points(search$search), FUN = fit_kmeans, arguments = list())
  c(new_sweep(k, fits[seq_along(k)], points), list(
    search = search, groups = groups, refit = refit, is_auto = TRUE,
    description = "the best method at each k"
  ))
}

sweep_method <- function(x, FUN, k, arguments) {
  method <- specify_method(x, FUN, arguments)
  if (is_latent_class_method(FUN)) {
    return(sweep_classes(x, method, k, arguments))
  }
  points <- method$points
  check_enough_rows(points$n, 2, "x")
  is_incomplete <- identical(arguments[["na"]], "fiml") && anyNA(points$values)
  if (!points$stored && !is_incomplete) check_values(points$values, "x")
  results <- fit_each_k(x, k %||% 1:10, method)
  if (!is_native(method)) points <- apply_fit_metric(points, lapply(results, `[[`, "fit"))
  # The search needs the columns of a Gower table, to tell categories from groups.
  is_table <- identical(points$metric, "gower") && !inherits(x, "dist")
  search_points <- if (is_table) mold_points(x, "gower") else points
  search <- search_partitions(search_points, weights = method$options[["weights"]])
  if (is_incomplete) {
    means <- compute_column_centres(points$values)
    points$values <- standardise_columns(points$values, fill = means)
  }
  if (is.null(k)) {
    k <- get_default_k(search)
    if (max(k) > 10) results <- c(results, fit_each_k(x, k[-(1:10)], method, FALSE))
  }
  c(new_sweep(k, lapply(results, `[[`, "fit"), points), list(
    search = search, groups = select_auto_fit(search, search_points), is_auto = FALSE,
    refit = plan_index_refits(x, points, search$rows, method, arguments),
    warnings = lapply(results, `[[`, "warnings"), description = method$description,
    weights = method$options[["weights"]]
  ))
}

# The resampling indices use the searched `rows`, which represent any sampling weights.
plan_index_refits <- function(x, points, rows, method, arguments) {
  if (!points$stored && length(rows) < points$n) {
    x <- new_points(take_rows(points, rows))
    if (is_native(method)) arguments$weights <- NULL
  }
  c(list(x = x), protect_arguments(method$FUN, arguments))
}

# Latent classes are counted by their BIC, since categories have no density valleys. The
# default range is that of fit_lca(), and grows while the lowest BIC is at its end.
sweep_classes <- function(x, method, k, arguments) {
  results <- fit_each_k(x, sort(union(1L, k %||% method$options$G)), method)
  get_fits <- function() lapply(results, `[[`, "fit")
  while (is.null(k) && find_lowest_criterion(get_fits()) == length(results)) {
    results <- c(results, fit_each_k(x, length(results) + 1L, method, FALSE))
  }
  points <- as_gower_points(method$points)
  weights <- method$options[["weights"]]
  search <- search_partitions(points, weights = weights)
  groups <- select_auto_fit(search, points)
  # Two rows with no answered item in common have no distance.
  if (anyNA(points$values)) points$values <- impute_from_donors(points$values)
  c(new_sweep(as.integer(names(results)), get_fits(), points), list(
    search = search, groups = groups, is_auto = FALSE,
    criterion = "bic", warnings = lapply(results, `[[`, "warnings"),
    description = method$description, weights = weights
  ))
}

# The index of the element of `fits` with the lowest get_k_criterion().
find_lowest_criterion <- function(fits) {
  which.min(vapply(fits, function(fit) c(get_k_criterion(fit), NA_real_)[[1]], 0))
}

new_sweep <- function(k, fits, points) {
  is_fitted <- !vapply(fits, is.null, NA, USE.NAMES = FALSE)
  if (!any(is_fitted)) {
    distinct <- if (points$stored) points$n else cpp_count_distinct_rows(points$values)
    abort("too_many_clusters", c(
      "No number in {.arg k} could be fitted.",
      i = "{.arg x} has {distinct} distinct row{?s}."
    ))
  }
  labels <- Map(function(fit, count) {
    if (!is.null(fit)) get_sweep_labels(fit, count, points$n)
  }, fits, k)
  list(k = k, fits = fits, labels = labels, is_fitted = is_fitted, points = points)
}

# For each of `k`, the result of try_fit(), or NULL above the distinct row count.
fit_each_k <- function(x, k, method, needs_fit = TRUE) {
  points <- method$points
  distinct_count <- if (points$stored) {
    points$n
  } else {
    cpp_count_distinct_rows(points$values)
  }
  # Each k keeps its labels twice, and a model that selects k its probabilities too.
  kept <- k[k <= distinct_count]
  check_memory(
    8 * points$n * (length(kept) + (is_native(method) && method$k == "optional") * sum(
      kept + 1
    )),
    paste(
      "The fits of", format_count(points$n, "row"), "at", length(kept), "values of k"
    ),
    "Try fewer values of `k`."
  )
  tree <- if (method$k == "cut") fit_method(method, x)
  fit_at <- function(x, k) tree %||% fit_method(method, x, k)
  results <- lapply(stats::setNames(k, k), function(count) {
    if (count == 1 && !is_native(method)) {
      return(list(fit = stats::setNames(rep(1L, points$n), points$input$row_names)))
    }
    if (count <= distinct_count) try_fit(fit_at(x, count))
  })
  has_fit <- vapply(results, function(result) !is.null(result$fit), NA)
  if (needs_fit && !any(has_fit) && !is.null(results[[1]]$error)) stop(results[[1]]$error)
  results
}

# An error that belongs to one k leaves a gap in the sweep. Any other stops it.
try_fit <- function(fit) {
  warnings <- list()
  no_fit <- function(error) list(error = error)
  tryCatch(
    withCallingHandlers(
      list(fit = fit, warnings = warnings),
      steadyclust_warning = function(warning) {
        warnings[[length(warnings) + 1]] <<- warning
        invokeRestart("muffleWarning")
      }
    ),
    steadyclust_error_too_many_clusters = no_fit, steadyclust_error_no_fit = no_fit
  )
}

# From 1, with 0 for noise or no label.
get_sweep_labels <- function(fit, k, rows) {
  id <- parse_returned_labels(fit, k, rows, NULL)$id
  replace(id, is.na(id), 0L)
}

# A user's function reveals its metric only in its fits.
apply_fit_metric <- function(points, fits) {
  fit <- Find(is.list, fits)
  metric <- get_metric(fit)
  if (points$stored || !isTRUE(metric %in% setdiff(metric_names, "gower"))) {
    return(points)
  }
  mold_points(points, metric, fit[["p"]] %||% 2)
}
