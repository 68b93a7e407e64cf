# Whether new rows resemble any cluster, by the training rows' own distances.

# Fewer rows than this say too little about how far a cluster reaches.
min_extent_rows <- 20

# The `centres` and `radii` of the clusters of `x` under the labels `id`, and two limits
# on the distance to a centre, in radii. NULL if the rows are too few, or all equal.
# - Most rows of a cohort are within `cohort_limit`: the 95% quantile of the training
#   rows, plus a tenth for the error of estimated centres and scales.
# - A single row is within `row_limit` unless it is a gross outlier.
compute_cluster_extent <- function(x, id) {
  extent <- cpp_estimate_cluster_extent(x, as.integer(id))
  count <- length(extent$ratios)
  if (count >= min_extent_rows) {
    limit <- 1.1 * max(1, extent$ratios[[ceiling(0.95 * count)]])
    list(
      centres = extent$centres, radii = extent$radii, cohort_limit = limit,
      row_limit = 2 * max(limit, extent$ratios[[count]])
    )
  }
}

# For each of the `rows` of `x`, whether it resembles no cluster.
is_outside_extent <- function(extent, x, rows = seq_len(nrow(x))) {
  ratios <- cpp_compute_extent_ratios(x, as.integer(rows), extent$centres, extent$radii)
  ratios[is.na(ratios)] <- 0
  is_beyond <- ratios > extent$cohort_limit
  is_cohort_outside <- length(rows) >= 10 && sum(is_beyond) > length(rows) / 2
  if (is_cohort_outside) is_beyond else ratios > extent$row_limit
}

warn_outside_training <- function(extent, points) {
  rows <- get_evenly_spaced_indices(points$n, 64)
  is_outside <- if (!is.null(extent)) is_outside_extent(extent, points$values, rows)
  if (sum(is_outside) > length(rows) / 2) {
    warn("scale", c(
      "Most rows of `newdata` lie outside the training data, and resemble no cluster.",
      i = "Check that they have the units and the preprocessing of the fit's data."
    ))
  }
}
