# Ties and missing values in the rows that are searched. Tied values would be taken for
# density peaks, and the steps between them for valleys.

# Returns `x` without ties or missing values.
break_ties <- function(x) {
  if (!anyNA(x) && is_point_masses(x)) {
    return(x + stats::rnorm(length(x), sd = 1e-4 * max(abs(x))))
  }
  for (j in seq_len(ncol(x))) {
    is_observed <- !is.na(x[, j])
    x[is_observed, j] <- jitter_ties(x[is_observed, j])
  }
  if (anyNA(x)) jitter_repeats(impute_from_donors(x)) else x
}

# The dense rank of each value. Values that differ only by rounding error share a rank.
rank_levels <- function(column) {
  order <- order(column)
  sorted <- column[order]
  central <- sorted[ceiling(c(0.05, 0.95) * length(sorted))]
  tolerance <- 1e-9 * if (central[[2]] > central[[1]]) diff(central) else 0
  replace(order, order, cumsum(c(1L, diff(sorted) > tolerance)))
}

# Whether the rows are copies of a few points, no two of which are adjacent on the grid of
# the columns' levels. Ratings fill their grid, so these points are not ratings.
is_point_masses <- function(x) {
  counts <- tabulate(cpp_find_first_equal_rows(x), nrow(x))
  if (any(counts %in% 1:2) || sum(counts > 0) == 1) {
    return(FALSE)
  }
  levels <- apply(x[counts > 0, , drop = FALSE], 2, rank_levels)
  min(knn_distances(new_points(levels + 0), 1)) > 1
}

# Moves each tied value at random within the interval that it represents.
jitter_ties <- function(column) {
  level <- rank_levels(column)
  counts <- tabulate(level)
  if (length(counts) %in% c(1, length(column))) {
    return(column)
  }
  levels <- column[match(seq_along(counts), level)]
  steps <- diff(levels)
  draws <- stats::runif(length(column))
  if (is_rating_scale(steps)) {
    # The spacing of a scale's codes is arbitrary, so a dip in one item's histogram is no
    # evidence: a rarely chosen answer is made narrower, until the dip is gone.
    widths <- min(steps) * counts / pmin(cummax(counts), rev(cummax(rev(counts))))
    return(cumsum(widths)[level] - widths[level] * draws)
  }
  below <- c(steps[[1]], steps)
  above <- c(steps, steps[[length(steps)]])
  # A step much longer than its neighbour is a real gap, and stays one.
  down <- pmin(below / 2, above)
  up <- pmin(above / 2, below)
  down[[1]] <- max(down[[1]], compute_censoring_width(levels, counts))
  up[[length(up)]] <- max(
    up[[length(up)]], compute_censoring_width(rev(levels), rev(counts))
  )
  column + (counts > 1)[level] * ((down + up)[level] * draws - down[level])
}

# Values piled at a floor or a ceiling represent values beyond it. They are spread as
# thinly as the rows next to them.
compute_censoring_width <- function(levels, counts) {
  index <- match(TRUE, cumsum(counts) >= 2 * counts[[1]], length(levels))
  abs(levels[[index]] - levels[[2]])
}

# Evenly spaced codes: up to seven, or up to eleven with at most two of them unused.
is_rating_scale <- function(steps) {
  steps <- steps / min(steps)
  codes <- round(sum(steps)) + 1
  all(abs(steps - round(steps)) < 0.01) && codes <= min(11, max(7, length(steps) + 3))
}

is_rating_column <- function(column) {
  column <- column[!is.na(column)]
  levels <- sort(column[!duplicated(rank_levels(column))])
  length(levels) < length(column) / 2 &&
    (length(levels) == 1 || is_rating_scale(diff(levels)))
}

# Hot-deck imputation: each missing value comes from the nearest row that has it. A mean
# would form a density peak, and would fall between the codes of a rating scale.
impute_from_donors <- function(x) {
  filled <- standardise_columns(x, fill = compute_column_centres(x))
  for (j in which(colSums(is.na(x)) > 0)) {
    is_missing <- is.na(x[, j])
    # Noise stands in for the column itself, so that equal recipients get different
    # donors.
    keys <- filled
    keys[, j] <- stats::rnorm(nrow(x), sd = stats::sd(filled[, j]))
    votes <- cpp_vote_on_rows(
      keys[!is_missing, , drop = FALSE], keys[is_missing, , drop = FALSE],
      list(seq_len(sum(!is_missing)))
    )
    filled[is_missing, j] <- x[!is_missing, j][votes[[1]]$labels]
  }
  filled
}

jitter_repeats <- function(x) {
  x + stats::rnorm(length(x), sd = 1e-6 * max(abs(x)))
}

# Where many pairs share the smallest distance, the points lie on a lattice, as ratings
# do. Noise of this standard deviation hides its steps.
compute_lattice_noise <- function(scaling, is_square) {
  step <- if (is_square) sqrt(scaling$min_distance) else scaling$min_distance
  if (scaling$min_distance_count > 10) 0.45 * step else 0
}
