# The Euclidean space in which fit_auto() searches, and the map of any rows into it.

# Wider data is reduced to principal components.
max_search_columns <- 50
# Beyond this many, the components that exceed the noise describe single rows or
# subgroups.
max_search_components <- 30
# Quadratic-time methods see this many rows.
max_search_rows <- 3000
# A population of 0.2% has 40 rows in a sample of this size.
max_sample_rows <- 20000
# At half the standard deviation of a numeric column, a categorical column cannot decide
# the clusters alone.
categorical_weight <- 0.5

has_own_axes <- function(points) {
  !points$stored && points$metric %in% c(coordinate_metrics, "gower")
}

# Learns the space from the `rows` of `points`. Returns the `space`, the `coordinates` of
# all rows, `search`: the coordinates of `rows` without ties, and `is_discrete`: whether
# most columns are ratings or categories, or the distances are not Euclidean.
build_search_space <- function(points, rows, weights = NULL) {
  if (!has_own_axes(points)) {
    return(build_landmark_space(points, rows))
  }
  x <- unname(take_rows(points, rows))
  space <- list()
  if (points$metric == "gower") {
    kinds <- gower_kinds[points$kinds + 1L]
    space$level_scores <- score_levels(x, kinds == "category")
    x <- apply_level_scores(x, space$level_scores)
    spreads <- compute_column_spreads(x)
    is_binary <- apply(x, 2, function(column) sum(!is.na(unique(column))) <= 2)
    is_numeric <- kinds == "interval" & !is_binary
    weights <- (weights %||% 1) * ifelse(is_numeric, 1, categorical_weight) /
      ifelse(is.finite(spreads) & spreads > 0, spreads, Inf)
  }
  weights <- rep_len(weights %||% 1, ncol(x))
  space$columns <- setdiff(which(weights > 0), cpp_find_constant_columns(x))
  if (length(space$columns) == 0) {
    return(list(
      space = space, coordinates = matrix(0, points$n), search = matrix(0, nrow(x)),
      is_discrete = TRUE
    ))
  }
  x <- take_columns(x, space$columns)
  space$center <- compute_column_centres(x)
  space$scale <- 1 / weights[space$columns]
  # Values near 1 keep the fourth powers of the tests within range.
  largest <- max(abs(standardise_columns(x, space$center, space$scale)), na.rm = TRUE)
  space$scale <- space$scale * largest
  if (ncol(x) > max_search_columns) {
    pca <- fit_pca(
      new_points(standardise_columns(x, space$center, space$scale, space$center)),
      rank. = max_search_components
    )
    space$rotation <- unname(pca$rotation[, seq_len(count_signal_components(pca))])
  }
  coordinates <- project_rows(space, points$values)
  search <- coordinates[rows, , drop = FALSE]
  if (is.null(space$rotation)) {
    search[find_missing_cells(points, rows)[, space$columns]] <- NA
  }
  if (!is.null(space$rotation) || is_reduced(points$input$blueprint)) {
    space$angular <- learn_angular_view(search)
  }
  list(
    space = space, coordinates = coordinates, search = break_ties(search),
    is_discrete = mean(apply(search, 2, is_rating_column)) >= 0.5
  )
}

# `x` has the columns of the fit's data. A missing value takes its column's mean.
project_rows <- function(space, x) {
  if (length(space$columns) == 0) {
    return(matrix(0, nrow(x)))
  }
  x <- take_columns(apply_level_scores(x, space$level_scores), space$columns)
  x <- standardise_columns(x, space$center, space$scale, space$center)
  if (!is.null(space$rotation)) {
    x <- cpp_compute_pca_scores(x, double(), double(), space$rotation)
  }
  attributes(x) <- list(dim = dim(x))
  x
}

# The components above the optimal hard threshold for singular values (Gavish and Donoho
# 2014), and at least 3. A truncated spectrum has no median, so all of it is kept.
count_signal_components <- function(pca) {
  dimensions <- c(nrow(pca$x) - 1, nrow(pca$rotation))
  count <- ncol(pca$x)
  if (length(pca$sdev) >= min(dimensions)) {
    values <- pca$sdev[seq_len(min(dimensions))]
    ratio <- min(dimensions) / max(dimensions)
    factor <- 0.56 * ratio^3 - 0.95 * ratio^2 + 1.82 * ratio + 1.43
    count <- sum(values > factor * stats::median(values))
  }
  min(max(count, 3), ncol(pca$x))
}

is_reduced <- function(blueprint) {
  steps <- blueprint$steps[find_steps(blueprint, "project")]
  any(vapply(steps, `[[`, 0, "input_count") > max_search_columns)
}

# In wide data, a row's distance from the centre often reflects its quality and not its
# group. The angular view keeps only directions, with the components half whitened.
learn_angular_view <- function(x) {
  list(center = compute_column_centres(x), scale = sqrt(compute_column_spreads(x)))
}

# `view` is 1 for the coordinates themselves, and 2 for the angular view.
compute_view <- function(x, space, view) {
  if (view == 1) {
    return(x)
  }
  x <- standardise_columns(x, space$angular$center, space$angular$scale)
  x / pmax(sqrt(rowSums(x^2)), .Machine$double.xmin)
}

# The cells of `rows` that are missing, or that the blueprint filled with a mean.
find_missing_cells <- function(points, rows) {
  x <- take_rows(points, rows)
  blueprint <- points$input$blueprint
  plan <- plan_steps(blueprint)
  is_mean <- function(step) is_step(step, "impute") && step$statistic == "mean"
  if (blueprint$layout$na != "impute" || !any(vapply(plan$steps, is_mean, NA)) ||
    !all(vapply(plan$steps, `[[`, NA, "is_columnwise"))) {
    return(is.na(x))
  }
  fills <- run_steps(plan$steps, matrix(NA_real_, 1, ncol(x)), impute = TRUE)
  is_filled <- is.na(x) | x == rep(fills, each = nrow(x))
  is_filled & rep(colSums(!is_filled) > 1, each = nrow(x))
}

# For each categorical column, the rank of each level along the leading axis of the table,
# found by alternating least squares. The column is then searched as a rating scale, on
# which the steps between levels are no evidence of groups.
score_levels <- function(x, is_category) {
  standardise <- function(values) {
    values <- values - mean(values, na.rm = TRUE)
    spread <- max(stats::sd(values, na.rm = TRUE), 1e-300, na.rm = TRUE)
    replace(values, is.na(values), 0) / spread
  }
  columns <- lapply(seq_len(ncol(x)), function(j) standardise(x[, j]))
  axis <- Reduce(`+`, Map(`/`, columns, seq_along(columns)))
  for (iteration in seq_len(20)) {
    fitted <- lapply(seq_len(ncol(x)), function(j) {
      if (!is_category[[j]]) {
        return(columns[[j]] * mean(columns[[j]] * axis))
      }
      replace(stats::ave(axis, x[, j]), is.na(x[, j]), 0)
    })
    axis <- standardise(Reduce(`+`, fitted))
  }
  lapply(seq_len(ncol(x)), function(j) {
    if (is_category[[j]]) {
      means <- tapply(axis, x[, j], mean)
      replace(double(), as.integer(names(means)), rank(means, ties.method = "first"))
    }
  })
}

apply_level_scores <- function(x, level_scores) {
  for (j in which(lengths(level_scores) > 0)) x[, j] <- level_scores[[j]][x[, j]]
  x
}

# Classical scaling from the distances to a few hundred landmarks (de Silva and
# Tenenbaum 2004), which recovers Euclidean data of lower rank exactly.
build_landmark_space <- function(points, rows) {
  landmarks <- sample.int(points$n, min(points$n, 256))
  # These metrics are squared Euclidean distances, up to a factor.
  is_square <- isTRUE(points$metric %in% direction_metrics)
  scaling <- cpp_compute_landmark_scaling(
    points, seq_len(points$n), landmarks, min(length(landmarks), max_search_columns),
    is_square
  )
  # A non-Euclidean distance bends the data along axes about as large as its negative
  # ones, and bent unimodal data would be counted as several groups.
  values <- scaling$eigenvalues
  count <- sum(values > max(1e-9 * values[[1]], -1.5 * values, 0))
  count <- min(max(count, 1), max_search_columns)
  x <- scaling$coordinates[, seq_len(count), drop = FALSE]
  largest <- max(abs(x), .Machine$double.xmin)
  search <- x[rows, , drop = FALSE]
  noise <- compute_lattice_noise(scaling, is_square)
  search <- search + stats::rnorm(length(search), 0, noise)
  list(
    space = NULL, coordinates = x / largest, search = jitter_repeats(search / largest),
    is_discrete = noise > 0 || min(values) < -0.01 * values[[1]]
  )
}
