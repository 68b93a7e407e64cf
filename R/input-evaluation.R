# The input of the validity indices: a clustering, and its data in the clustered space.

# `x` in the space that `fit` was made in, under `metric` or else the fit's own metric.
get_evaluation_points <- function(fit, x, metric, p, arg, min_rows = 1, finite = TRUE) {
  check_supplied(x, "x")
  if (!is.list(fit) || is.data.frame(fit)) fit <- list()
  points <- if (inherits(x, "dist")) {
    mold_points(x, min_rows = min_rows)
  } else {
    resolved <- check_choice(
      metric %||% get_recomputable_metric(fit, arg), metric_names, "metric"
    )
    data <- apply_fit_blueprint(fit, x, resolved)
    mold_points(data, resolved, p %||% fit[["p"]] %||% 2, finite, min_rows)
  }
  check_metric_applies(points, metric)
  points
}

get_recomputable_metric <- function(fit, arg) {
  metric <- get_metric(fit)
  if (!isTRUE(metric %in% metric_names) &&
    (!is.null(metric) || "dist.method" %in% names(fit))) {
    abort("argument", c(
      "{.arg {arg}} was made from distances that cannot be recomputed from {.arg x}.",
      i = "Give those distances as {.arg x}, or choose a {.arg metric}."
    ))
  }
  metric %||% "euclidean"
}

# `x` itself for labels, for another package's fit, and for a PCA that was not clustered.
apply_fit_blueprint <- function(fit, x, metric) {
  input <- get_input(fit)
  blueprint <- input$blueprint
  is_gower <- has_step(blueprint, "gower")
  if (is.null(blueprint) || is_other_pca(x, input) || (is_gower && metric != "gower")) {
    return(x)
  }
  points <- suppressMessages(
    apply_blueprint(fit, x, na = get_evaluation_na(fit, input)), "steadyclust_message"
  )
  points$input$hashes <- hash_rows(points$values, blueprint)
  if (!inherits(x, "AsIs")) check_own_rows(points$input, input)
  if (is_gower) as_gower_points(points) else points
}

is_other_pca <- function(x, input) {
  inherits(x, c("prcomp", "princomp")) && !has_step(input$blueprint, "project") &&
    is.null(try_entry(read_table(x), input))
}

# The policy under which the raw table gives the rows that were clustered.
get_evaluation_na <- function(fit, input) {
  na <- input$blueprint$layout$na
  has_incomplete_rows <- na == "keep" || anyNA(fit[["data"]])
  if (na == "impute") {
    na
  } else if (length(input$omitted) > 0 && !has_incomplete_rows) {
    "omit"
  } else {
    "keep"
  }
}

check_own_rows <- function(rows, input) {
  is_known <- is.null(input$hashes) || identical(rows$hashes, input$hashes)
  if (!is_known &&
    !isTRUE(sum(rows$hashes %in% input$hashes) >= min(rows$n, input$n) / 2)) {
    abort(c("rows", "scale"), c(
      "{.arg x} does not have the rows that were clustered, raw or preprocessed.",
      i = "To evaluate the labels on other values of the same rows, give {.code I(x)}."
    ))
  }
}

# A score or a description of only some rows is not that of the clustering.
check_all_rows <- function(partition, input) {
  count <- length(partition$id)
  if (input$n + length(input$omitted) < count) {
    abort("size", c(
      "{.arg clusters} has {format_count(count, 'label')}.",
      x = "{.arg x} has {format_count(input$n, 'row')}.",
      i = if (identical(count, input$n_features)) "Observations are rows: try {.fn t}."
    ))
  }
}

# DBSCAN implementations label noise 0 or -1, which a plain vector cannot declare.
report_undeclared_noise <- function(clusters, noise) {
  label <- if (is.numeric(clusters) && is.null(noise)) {
    intersect(c(-1, 0), clusters[clusters <= 0])
  }
  if (length(label) > 0) {
    inform("noise", c(
      "The label {label[[1]]} is treated as a cluster.",
      i = "If it marks noise, give `noise = {label[[1]]}`."
    ))
  }
}

# The `points`, the `rows` of them that are in a cluster, and those rows' `id`, which runs
# from 1 to k over the `levels` that have any. `codes` are those levels' own indices.
get_evaluation_data <- function(clusters, x, metric, p, noise, k, h, arg = "clusters") {
  partition <- as_partition(clusters, k, h, noise, arg)
  points <- get_evaluation_points(clusters, x, metric, p, arg)
  check_all_rows(partition, points$input)
  report_undeclared_noise(clusters, noise)
  partition <- align_partition(partition, points$input, arg)
  warn_unlabelled(partition)
  rows <- which(partition$id > 0)
  codes <- which(tabulate(partition$id[rows]) > 0)
  list(
    points = points, rows = rows, id = match(partition$id[rows], codes), codes = codes,
    partition = partition, levels = partition$levels, names = partition$names,
    noise = sum(partition$id == 0, na.rm = TRUE)
  )
}

check_some_clustered <- function(id) {
  if (!any(id > 0, na.rm = TRUE)) {
    abort("size", "No row of {.arg clusters} is in a cluster: all are noise or missing.")
  }
}

warn_unlabelled <- function(partition) {
  unlabelled <- sum(is.na(partition$id))
  if (unlabelled > 0) {
    warn("missing", "{unlabelled} row{?s} without a label {?is/are} left out.")
  }
}

# The partition of known classes, for the rows of `input`.
align_truth <- function(truth, input, fit = NULL) {
  truth <- align_labels(truth, fit, add_fit_omissions(input, fit), "truth")
  unknown <- which(is.na(truth$id))
  if (length(unknown) > 0) {
    warn("missing", c(
      "`truth` is missing in {format_indices('row', unknown, input$row_names)}.",
      i = "The scores against it use the other {input$n - length(unknown)}."
    ))
  }
  truth
}
