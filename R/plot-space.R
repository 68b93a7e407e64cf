# The plane in which rows are drawn: two columns, two components, or a map of distances.

# A list of `points` (a matrix with a row for each row of `x`, and one or two columns; NA
# for an incomplete row), their `axes` titles, whether the axes have the same `units`, the
# `input` record of `x`, and a `note` for the reader. `fit` is what was clustered, if
# known.
compute_plot_space <- function(x, dims = NULL, fit = NULL, arg = "x") {
  check_supplied(x, arg)
  if (!is.list(fit) || is.data.frame(fit)) fit <- list()
  if (inherits(x, "dist")) {
    return(compute_distance_space(mold_points(x, min_rows = 2, arg = arg), dims))
  }
  input <- get_input(fit)
  table <- orient_table(x, input$blueprint, arg)
  found <- try_entry(table, input)
  rows <- describe_table_rows(table, input, found)
  values <- table$values
  if (inherits(x, c("prcomp", "princomp"))) {
    dims <- check_dims(dims, colnames(values), ncol(values))
    axes <- format_component_axes(
      colnames(values), compute_variance_shares(x), "the variance"
    )
    return(new_space(values[, dims, drop = FALSE], axes[dims], rows))
  }
  if (is.character(dims)) {
    columns <- check_dims(dims, colnames(values), ncol(values))
    return(compute_column_space(table, columns, input, rows, has_equal_units = FALSE))
  }
  values <- as_drawable(table, found$columns)
  is_rescaled <- any(vapply(found$plan$steps, function(step) {
    is_step(step, "scale") && !is.null(step$parameters$scale)
  }, NA))
  if (ncol(values) > 2) {
    steps <- Filter(function(step) step$stage == "features", found$plan$steps)
    space <- compute_component_space(run_steps(steps, values), dims, get_metric(fit))
    space$input <- rows
    space$note <- c(if (is_rescaled) "Features are scaled as for the fit.", space$note)
    return(space)
  }
  columns <- (found$columns %||% seq_len(ncol(values)))[check_dims(
    dims, NULL, ncol(values)
  )]
  compute_column_space(table, columns, input, rows, !is_rescaled)
}

# The `columns` of `table`, in their original units and under their variable labels.
compute_column_space <- function(table, columns, input, rows, has_equal_units) {
  values <- as_drawable(table, columns)
  blueprint <- table$mark$blueprint
  if (!is.null(blueprint)) {
    has_equal_units <- has_equal_units && is.null(get_scaling(blueprint)$scale)
    values <- restore_units(values, blueprint, outputs = columns)
    input <- list(blueprint = blueprint)
  }
  all_names <- colnames(table$values) %||% if (ncol(table$values) == 1) "Value"
  names <- get_display_names(all_names, ncol(table$values))[columns]
  axes <- truncate_text(apply_variable_labels(names, input, table$values), 60)
  new_space(values, axes, rows, has_equal_units)
}

# UMAP of the clustered space: the fit's own if `x` has its columns, and otherwise `x`.
compute_umap_space <- function(x, fit) {
  check_supplied(x, "x")
  if (inherits(x, "dist")) {
    abort("type", "A UMAP needs the features, and {.arg x} is a {.cls dist}.")
  }
  input <- get_input(fit)
  table <- orient_table(x, input$blueprint, "x")
  found <- try_entry(table, input)
  values <- run_steps(found$plan$steps, as_drawable(table, found$columns))
  is_complete <- stats::complete.cases(values)
  points <- matrix(NA_real_, nrow(values), 2)
  points[is_complete, ] <- compute_umap(values[is_complete, , drop = FALSE])
  new_space(
    points, c("UMAP 1", "UMAP 2"), describe_table_rows(table, input, found),
    note = "UMAP keeps neighbourhoods. The distances between clusters mean little."
  )
}

# The `columns` of `table`, or all. A row with a missing value is not drawn.
as_drawable <- function(table, columns = NULL) {
  values <- take_columns(table$values, columns %||% seq_len(ncol(table$values)))
  values <- as_features(
    values, finite = FALSE, arg = table$arg, is_literal = table$is_literal
  )
  check_drawable(drop_blueprint(values), table$arg)
}

check_drawable <- function(x, arg) {
  check_usable_values(x, na = "keep")
  if (anyNA(x) && !any(stats::complete.cases(x))) abort_not_finite(x, arg)
  x
}

new_space <- function(points, axes, input, units = TRUE, note = NULL) {
  list(
    points = matrix(points, nrow(points)), axes = axes, units = units,
    input = input, note = note
  )
}

# Indices among `count` axes.
check_dims <- function(dims, names, count) {
  if (is.null(dims)) {
    return(seq_len(min(count, 2)))
  }
  if (is.character(dims) && !all(dims %in% names)) {
    abort("columns", c(
      "{.arg dims} names {format_list(setdiff(dims, names))}, which the data lacks.",
      i = if (length(names) > 0) "It has {format_list(names)}."
    ))
  }
  indices <- if (is.character(dims)) match(dims, names) else dims
  if (!length(dims) %in% 1:2 || !is_integer_in_range(indices, 1, count) ||
    anyDuplicated(dims)) {
    expected <- paste("one or two different names, or numbers from 1 to", count)
    abort_argument(dims, expected, "dims")
  }
  as.integer(indices)
}

format_component_axes <- function(names, shares, total_label) {
  shares <- shares[seq_along(names)]
  ifelse(
    is.finite(shares),
    paste0(names, " (", format_share(shares), " of ", total_label, ")"),
    names
  )
}

# Components are only centred, never scaled, so that distances are those that were
# clustered.
compute_component_space <- function(x, dims, metric) {
  complete <- if (anyNA(x)) which(stats::complete.cases(x)) else seq_len(nrow(x))
  rows <- if (length(complete) < nrow(x)) x[complete, , drop = FALSE] else x
  is_angular <- isTRUE(metric %in% direction_metrics)
  if (is_angular) rows <- normalise_rows(rows, metric)
  dims <- check_dims(dims, NULL, min(dim(rows)))
  pca <- fit_pca(new_points(rows), rank. = max(dims))
  points <- matrix(NA_real_, nrow(x), length(dims))
  points[complete, ] <- pca$x[, dims]
  # A bare matrix of scores does not know the variance of the components that it left out.
  are_scores <- !is.null(colnames(x)) &&
    all(grepl("^PC[0-9]+$", colnames(x), useBytes = TRUE))
  total_label <- paste0(
    "the variance", if (are_scores) paste(" in", ncol(x), "components")
  )
  axes <- format_component_axes(
    colnames(pca$x), compute_variance_shares(pca), total_label
  )
  note <- if (is_angular) paste("Rows are positioned by their", metric, "distances.")
  new_space(points, axes[dims], NULL, note = note)
}

# Half the squared distance between two such rows is their distance under `metric`.
normalise_rows <- function(x, metric) {
  check_directions(x, metric, "x")
  if (metric == "spearman") x <- t(apply(x, 1, rank))
  if (metric != "cosine") x <- x - rowMeans(x)
  x / sqrt(rowSums(x^2))
}

# Classical scaling of at most 400 landmark rows, with every row placed by its distances
# to them (de Silva and Tenenbaum 2004). Up to that size it is classical scaling itself.
compute_distance_space <- function(points, dims) {
  landmarks <- get_evenly_spaced_indices(points$n, 400)
  dims <- check_dims(dims, NULL, length(landmarks))
  scaling <- cpp_compute_landmark_scaling(
    points, seq_len(points$n), landmarks, max(dims), FALSE
  )
  variances <- pmax(scaling$eigenvalues, 0)
  axes <- format_component_axes(
    paste("Coordinate", dims), variances[dims] / sum(variances), "the variance"
  )
  new_space(
    scaling$coordinates[, dims, drop = FALSE], axes, points$input,
    note = "Rows are positioned by classical scaling of their distances."
  )
}

# Equal units on both axes, unless the rows would then be a thin strip. The shorter axis
# is widened, so that the panel keeps the shape of a page's figure.
build_space_coordinates <- function(space, extra_points = NULL) {
  limits <- apply(rbind(space$points, extra_points), 2, range, na.rm = TRUE)
  extent <- limits[2, ] - limits[1, ]
  if (space$units && min(extent) > max(extent) / 4) {
    half_extents <- pmax(extent, rev(extent) * c(1.25, 0.6)) / 2
    centres <- colMeans(limits)
    ggplot2::coord_fixed(
      xlim = centres[[1]] + c(-1, 1) * half_extents[[1]],
      ylim = centres[[2]] + c(-1, 1) * half_extents[[2]]
    )
  }
}

format_space_notes <- function(space) {
  incomplete <- sum(!stats::complete.cases(space$points))
  c(
    space$note,
    if (incomplete > 0) {
      paste0("Not drawn: ", format_count(incomplete, "incomplete row"), ".")
    }
  )
}
