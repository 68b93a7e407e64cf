# The table of indices of choose_k().

build_k_table <- function(sweep) {
  k <- sweep$k
  points <- sweep$points
  rows <- sweep$search$rows
  columns <- c(
    "wss", "silhouette", "calinski_harabasz", "davies_bouldin", "gap", "gap_se",
    "stability"
  )
  table <- data.frame(k = k)
  table[c(columns, "smallest", "separation")] <- NA_real_
  labels <- unname(sweep$labels[sweep$is_fitted])
  indices <- vapply(
    labels, estimate_quality_indices, numeric(4), points, rows, sweep$weights
  )
  table[sweep$is_fitted, columns[1:4]] <- t(indices)
  table$smallest <- replace(rep(NA_integer_, length(k)), sweep$is_fitted, vapply(
    labels, function(id) min(setdiff(tabulate(id), 0L), length(id)), 0L
  ))
  separation <- cpp_compute_min_separations(
    sweep$search$search, lapply(labels, `[`, rows)
  )
  table$separation[sweep$is_fitted] <- replace(separation, is.infinite(separation), NA)
  criteria <- lapply(sweep$fits, get_k_criterion)
  for (name in unique(unlist(lapply(criteria, names)))) {
    table[[name]] <- vapply(
      criteria, function(each) c(each[name], NA_real_)[[1]], 0, USE.NAMES = FALSE
    )
  }
  table
}

# The first four indices of cluster_quality(). From a sample of the rows, the two that
# grow with the rows are brought to the size of the whole.
estimate_quality_indices <- function(id, points, rows, weights = NULL) {
  scored <- rows[id[rows] > 0]
  if (length(scored) == 0) {
    return(rep(NA_real_, 4))
  }
  codes <- match(id[scored], unique(id[scored]))
  indices <- cpp_compute_cluster_quality(points, scored, codes)[1:4]
  if (length(rows) == points$n) {
    return(indices)
  }
  growth <- (sum(id > 0) - max(codes)) / (length(scored) - max(codes))
  indices[c(1, 3)] <- indices[c(1, 3)] * growth
  if (!points$stored && points$metric == "euclidean") {
    squares <- compute_cluster_squares(points$values, id, weights)
    indices[[1]] <- squares[["within"]]
    if (max(codes) > 1) {
      indices[[3]] <- squares[["between"]] / (max(codes) - 1) /
        (squares[["within"]] / (sum(id > 0) - max(codes)))
    }
  }
  indices
}

# The sums of squares `within` and `between` the clusters, without the rows of label 0.
compute_cluster_squares <- function(x, id, weights = NULL) {
  labels <- new_factor(replace(id, id == 0L, NA), as.character(seq_len(max(id))))
  moments <- compute_group_moments(x, labels, weights)
  between <- compute_weighted_squares(moments)$between
  c(within = sum(moments$squares, na.rm = TRUE), between = sum(between))
}

# Columns for these k. A resample that cannot be fitted is left out without a warning,
# since the answer does not rest on it.
compute_resampling_indices <- function(sweep, reps) {
  k <- sweep$k[sweep$is_fitted]
  splits <- k[k > 1]
  points <- sweep$points
  method <- sweep$refit
  analyse <- function(analysis, k) {
    run <- function(...) analysis(method$x, method$FUN, k, ..., reps = reps)$summary
    tryCatch(
      suppressWarnings(
        do.call(run, method$arguments, quote = TRUE), "steadyclust_warning_resamples"
      ),
      steadyclust_error_resamples = function(error) NULL
    )
  }
  at_each_k <- function(table, column) {
    if (is.null(table)) NA_real_ else table[[column]][match(k, table$k)]
  }
  can_resample <- length(splits) > 0 && points$n > 2
  has_values <- !points$stored && !identical(method$arguments[["na"]], "fiml")
  gap <- if (can_resample && has_values) analyse(gap_statistic, c(1L, splits))
  stability <- if (can_resample) analyse(subsample_stability, splits)
  list(
    gap = at_each_k(gap, "gap"), gap_se = at_each_k(gap, "SE.sim"),
    stability = at_each_k(stability, "mean")
  )
}
