# Centres and scales of columns, as scale() defines them. NULL stands for none.

compute_column_centres <- function(x, median = FALSE) {
  centres <- if (is_sparse(x) && !median) {
    compute_sparse_moments(x)$means
  } else {
    cpp_compute_column_centres(as_numeric_matrix(x, "x"), median)
  }
  stats::setNames(centres, colnames(x))
}

compute_column_spreads <- function(x, centres = compute_column_centres(x, median),
                                   median = FALSE) {
  if (is_sparse(x) && !median) {
    moments <- compute_sparse_moments(x)
    shifts <- if (missing(centres)) 0 else moments$means - centres %||% 0
    spreads <- sqrt((moments$square_sums + nrow(x) * shifts^2) / max(nrow(x) - 1, 1))
  } else {
    x <- as_numeric_matrix(x, "x")
    spreads <- cpp_compute_column_spreads(x, centres %||% numeric(ncol(x)), median)
  }
  stats::setNames(spreads, colnames(x))
}

find_constant_columns <- function(x) {
  if (is_sparse(x)) {
    which(compute_sparse_moments(x)$square_sums == 0)
  } else {
    cpp_find_constant_columns(x)
  }
}

is_finite_vector_above <- function(value, size, bound) {
  is.numeric(value) && length(value) == size && all(is.finite(value) & value > bound)
}

# TRUE, FALSE, one of `words`, or a number for each column of `x`.
check_per_column <- function(value, x, words = NULL, positive = FALSE,
                             arg = deparse(substitute(value))) {
  if (isTRUE(value) || isFALSE(value) || (is_string(value) && value %in% words)) {
    return(unname(value))
  }
  if (!is_finite_vector_above(value, ncol(x), if (positive) 0 else -Inf)) {
    choices <- paste(c("TRUE", "FALSE", sprintf('"%s"', words)), collapse = ", ")
    numbers <- format_count(ncol(x), if (positive) "positive number" else "finite number")
    abort_argument(value, paste0(choices, " or ", numbers, ", one for each feature"), arg)
  }
  if (is_name_permutation(names(value), colnames(x))) value <- value[colnames(x)]
  stats::setNames(as.double(value), colnames(x))
}

# With whole-number `weights`, the centres of the repeated rows. NULL `weights` are equal.
compute_weighted_centres <- function(x, weights, median = FALSE) {
  if (is.null(weights)) {
    return(compute_column_centres(x, median))
  }
  apply(as_numeric_matrix(x, "x"), 2, function(column) {
    rows <- which(!is.na(column) & weights > 0)
    if (!median) {
      return(stats::weighted.mean(column[rows], weights[rows]))
    }
    rows <- rows[order(column[rows])]
    shares <- cumsum(weights[rows]) / sum(weights[rows])
    middle <- findInterval(0.5 + c(-1, 1) * 1e-12, shares) + 1
    mean(column[rows[middle]])
  })
}

# `weights` count as rescaled to sum to the row count. NULL `weights` are equal.
compute_weighted_spreads <- function(x, weights, centres) {
  if (is.null(weights)) {
    return(compute_column_spreads(x, centres))
  }
  squares <- standardise_columns(as_numeric_matrix(x, "x"), centres)^2
  sqrt(compute_weighted_centres(squares, weights) * nrow(x) / (nrow(x) - 1))
}

# `center` and `scale` have passed check_per_column().
compute_column_scaling <- function(x, center, scale, weights = NULL) {
  if (!is.numeric(center)) {
    is_median <- identical(center, "median")
    center <- if (!isFALSE(center)) compute_weighted_centres(x, weights, is_median)
  }
  if (!is.numeric(scale)) {
    scale <- if (scale) {
      check_spreads(compute_weighted_spreads(x, weights, center), x, !is.null(center))
    }
  }
  list(center = center, scale = scale)
}

check_spreads <- function(spreads, x, centred) {
  constant <- find_constant_columns(x)
  if (!centred) constant <- constant[spreads[constant] == 0]
  if (length(constant) > 0) {
    abort("constant", c(
      "A constant column cannot be scaled to unit variance.",
      x = "In {.arg x}: {format_indices('column', constant, colnames(x))}.",
      i = "{.fn prepare_features} drops such columns, and scales the rest."
    ), columns = constant)
  }
  tiny <- which(spreads < magnitude_limits[[1]])
  if (length(tiny) > 0) {
    abort("scale", c(
      "The values in {format_indices('column', tiny, colnames(x))} are too small.",
      i = "Multiply them by a constant."
    ), columns = unname(tiny))
  }
  spreads
}

# A plain matrix, or sparse features. Missing values first become `fill`, if given.
standardise_columns <- function(x, center = NULL, scale = NULL, fill = NULL) {
  if (is_sparse(x)) {
    return(standardise_sparse_columns(x, center, scale))
  }
  values <- cpp_standardise_columns(
    x, as.double(fill), center %||% numeric(ncol(x)), scale %||% rep(1, ncol(x))
  )
  dimnames(values) <- dimnames(x)
  values
}
