# The ways to draw a sample, in the form that the core takes.

new_scheme <- function(name, ..., has_whole_rows = FALSE) {
  fields <- list(name = name, ..., has_whole_rows = has_whole_rows)
  fields[lengths(fields) > 0]
}

new_whole_scheme <- function() new_scheme("whole", has_whole_rows = TRUE)

new_boot_scheme <- function() new_scheme("boot", has_whole_rows = TRUE)

# Rounded down, as in ConsensusClusterPlus.
compute_sample_size <- function(share, total, min_count, noun, arg) {
  count <- floor(total * check_number(share, above = 0, max = 1, arg = arg))
  if (count < min_count) {
    abort("size", c(
      "{.arg {arg}} = {share} leaves {format_count(count, noun)} of {total}.",
      i = "A resample needs at least {min_count}."
    ))
  }
  count
}

new_shuffled_scheme <- function(points, p_item) {
  rows <- compute_sample_size(p_item, points$n, 2, "row", "p_item")
  new_scheme("subset", rows = rows, has_whole_rows = TRUE)
}

new_sorted_scheme <- function(points, p_item, p_feature = 1) {
  rows <- compute_sample_size(p_item, points$n, 2, "row", "p_item")
  cols <- 0
  if (check_number(p_feature, above = 0, max = 1) < 1) {
    features <- get_simulation_features(points, "`p_feature` below 1", finite = FALSE)
    cols <- compute_sample_size(p_feature, ncol(features), 1, "column", "p_feature")
  }
  new_scheme("sorted", rows = rows, cols = cols, has_whole_rows = cols == 0)
}

get_simulation_features <- function(points, purpose, finite = TRUE) {
  if (points$stored) {
    abort("type", c(
      "{purpose} needs numeric features, and these are distances.",
      i = "Give the data itself as {.arg x}, with a metric other than {.val gower}."
    ))
  }
  if (finite) check_values(points$values, "x")
  points$values
}

centre_rows <- function(x, origin) x - rep(origin, each = nrow(x))

compute_column_ranges <- function(x) {
  vapply(seq_len(ncol(x)), function(j) range(x[, j]), numeric(2))
}

# The gap statistic's null distribution. A method that uses only Euclidean distances needs
# no rotation of the box back to the data's axes.
new_box_scheme <- function(points, space, is_euclidean = FALSE) {
  x <- get_simulation_features(points, "The gap statistic")
  if (space == "scaledPCA" && should_avoid_lapack(x, is_euclidean)) {
    return(new_principal_box_scheme(x, is_euclidean))
  }
  origin <- colMeans(x)
  x <- centre_rows(x, origin)
  axes <- if (space == "scaledPCA") svd(x, nu = 0)$v
  ranges <- compute_column_ranges(if (is.null(axes)) x else x %*% axes)
  new_scheme(
    "box",
    lower = ranges[1, ], upper = ranges[2, ], axes = if (!is_euclidean) axes,
    origin = if (!is_euclidean) origin
  )
}

# LAPACK then takes a noticeable time, and cannot be interrupted.
is_slow_to_decompose <- function(x) as.double(length(x)) * min(dim(x)) > 2e7

# The axes of fit_pca() can differ from LAPACK's in sign, which mirrors the reference
# sets. That changes no Euclidean distance. Under other metrics the sets keep their
# distribution but are not clusGap()'s, so LAPACK is used until it takes about a second.
should_avoid_lapack <- function(x, is_euclidean) {
  as.double(length(x)) * min(dim(x)) > 1e9 ||
    (is_euclidean && is_slow_to_decompose(x) && count_varying_columns(x) >= min(dim(x)))
}

# With too few of these, an axis is empty, and only LAPACK can say whether exactly so.
count_varying_columns <- function(x) sum(diff(compute_column_ranges(x)) > 0)

new_principal_box_scheme <- function(x, is_euclidean) {
  pca <- fit_pca(new_points(x))
  ranges <- compute_column_ranges(pca$x)
  # Centring empties one axis of wide data. Rounding leaves it a length in clusGap(),
  # which therefore draws for it.
  min_length <- max(ranges) * .Machine$double.eps
  new_scheme(
    "box",
    lower = ranges[1, ], upper = pmax(ranges[2, ], ranges[1, ] + min_length),
    axes = if (!is_euclidean) pca$rotation, origin = if (!is_euclidean) pca$center
  )
}

# The principal axes and the standard deviations along them. They are fpc's, signs and
# empty axes included, unless cov() and eigen() would block interrupts for a second.
compute_covariance_axes <- function(x) {
  check_enough_rows(nrow(x), 2, "x")
  if (ncol(x) > 500 || as.double(length(x)) * ncol(x) > 5e8) {
    pca <- fit_pca(new_points(x))
    return(list(axes = pca$rotation, spreads = pca$sdev))
  }
  parts <- eigen(stats::cov(x), symmetric = TRUE)
  list(axes = parts$vectors, spreads = sqrt(pmax(parts$values, 0)))
}

new_noise_scheme <- function(points, share, reach) {
  x <- get_simulation_features(points, '`scheme = "noise"`')
  frame <- compute_covariance_axes(x)
  new_scheme(
    "noise",
    axes = frame$axes, origin = colMeans(x), chance = share,
    lower = -reach * frame$spreads, upper = reach * frame$spreads
  )
}

# Along each axis, the jitter is a low quantile of the gaps between neighbouring points.
new_jitter_scheme <- function(points, quantile) {
  x <- get_simulation_features(points, '`scheme = "jitter"`')
  axes <- compute_covariance_axes(x)$axes
  spreads <- apply(x %*% axes, 2, function(scores) {
    gaps <- diff(sort(scores))
    if (any(gaps > 0)) stats::quantile(gaps[gaps > 0], quantile, names = FALSE) else 0
  })
  new_scheme("jitter", axes = axes, spreads = spreads)
}
