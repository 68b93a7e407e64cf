# Moments of columns by cluster, under sampling weights or class probabilities.

# Matrices with a row for each cluster: `n` values, the `total` of their weights, their
# `effective_size`, `mean`, its `shift` from the column's `centre`, and the weighted sum
# of `squares` about it. With `probabilities`, each row counts towards every class.
compute_group_moments <- function(x, labels, weights = NULL, probabilities = NULL) {
  moments <- compute_level_moments(x, labels)
  moments$total <- moments$effective_size <- moments$n
  if (is.null(weights) && is.null(probabilities)) {
    return(moments)
  }
  rows <- which(!is.na(labels))
  weights <- weights[rows] %||% 1
  centred <- x[rows, , drop = FALSE] - rep(moments$centre, each = length(rows))
  is_observed <- 1 - is.na(centred)
  centred[is.na(centred)] <- 0
  sum_groups <- function(values) {
    if (is.null(probabilities)) {
      return(compute_level_sums(values * weights, labels[rows]))
    }
    crossprod(probabilities[rows, , drop = FALSE], values * weights)
  }
  total <- sum_groups(is_observed)
  moments$total[] <- total
  moments$effective_size[] <- total^2 / sum_groups(is_observed * weights)
  moments$shift[] <- divide_or_na(sum_groups(centred), total)
  moments$mean[] <- moments$shift + rep(moments$centre, each = nlevels(labels))
  moments$squares[] <- if (is.null(probabilities)) {
    sum_groups(is_observed * (centred - moments$shift[labels[rows], , drop = FALSE])^2)
  } else {
    pmax(sum_groups(centred^2) - total * moments$shift^2, 0, na.rm = TRUE)
  }
  moments
}

compute_group_sds <- function(moments) {
  sqrt(divide_or_na(moments$squares, moments$total * (1 - 1 / moments$effective_size)))
}

# Weighted sums of squares `between` the clusters at `indices`, and their `total`.
compute_weighted_squares <- function(moments, indices = seq_len(nrow(moments$n))) {
  moments$n <- moments$total
  compute_sums_of_squares(moments, indices)
}

# The moments of the indicators of `codes`, from 1 to `level_count`, without forming them.
compute_share_moments <- function(codes, level_count, labels, weights, probabilities) {
  cluster_count <- nlevels(labels)
  check_memory(
    200 * cluster_count * level_count,
    paste("The shares of", format_integers(level_count), "categories"),
    "Leave out columns that name the rows."
  )
  rows <- which(!is.na(codes) & !is.na(labels))
  codes <- as.integer(codes[rows])
  labels <- labels[rows]
  weights <- weights[rows] %||% rep(1, length(rows))
  sum_cells <- function(values) {
    if (is.null(probabilities)) {
      return(sum_by_cell(values, labels, codes, level_count))
    }
    by_level <- new_factor(codes, as.character(seq_len(level_count)))
    unname(t(compute_level_sums(probabilities[rows, , drop = FALSE] * values, by_level)))
  }
  totals <- sum_cells(weights)
  total <- rowSums(totals)
  shares <- totals / replace(total, total == 0, NA)
  repeat_by_level <- function(values) matrix(values, cluster_count, level_count)
  list(
    n = repeat_by_level(tabulate(labels, cluster_count)), shift = shares, mean = shares,
    squares = replace(totals * (1 - shares), is.na(shares), 0),
    centre = double(level_count),
    total = repeat_by_level(total),
    effective_size = repeat_by_level(total^2 / rowSums(sum_cells(weights^2)))
  )
}

# The index of each row's cell in a table of clusters by levels.
get_cell_indices <- function(labels, codes) {
  as.integer(labels) + nlevels(labels) * (as.integer(codes) - 1L)
}

sum_by_cell <- function(values, labels, codes, level_count) {
  sums <- sum_by_code(
    values, get_cell_indices(labels, codes), nlevels(labels) * level_count
  )
  matrix(sums, nlevels(labels))
}
