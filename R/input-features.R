# Converts users' data to a double matrix, and checks its values.

# Squares and their sums stay within the range of doubles between these magnitudes.
magnitude_limits <- c(1e-140, 1e140)

# A double matrix with observations in rows. A double matrix comes back as it is, with its
# attributes and without a copy. `finite = FALSE` leaves the values unchecked. With
# `keeps_sparse`, sparse features come back as they are too.
as_features <- function(x, finite = TRUE, min_rows = 1, arg = "x",
                        is_literal = inherits(x, c("AsIs", "steady_points")),
                        keeps_sparse = FALSE) {
  check_supplied(x, arg)
  force(is_literal)
  x <- as_numeric_matrix(x, arg, keeps_sparse)
  if (ncol(x) == 0) abort("size", "{.arg {arg}} has no columns.")
  check_enough_rows(nrow(x), min_rows, arg)
  if (!is_literal && !is_sparse(x) && is_distance_matrix(x)) {
    abort("type", c(
      "{.arg {arg}} looks like a matrix of distances, not of features.",
      i = "Give {.code as.dist({arg})} to a method that takes distances.",
      i = "If its columns are features, give {.code I({arg})}."
    ))
  }
  if (finite) check_values(x, arg)
  x
}

check_enough_rows <- function(rows, min_rows, arg) {
  if (rows < min_rows) {
    abort("size", "{.arg {arg}} has {cli::no(rows)} row{?s}; it needs {min_rows}.")
  }
}

check_not_pairwise <- function(x, arg) {
  if (inherits(x, "steady_graph")) {
    abort("type", c(
      "{.arg {arg}} is a neighbour graph, and this function needs the data itself.",
      i = "{.fn fit_leiden} and {.fn fit_spectral} take a graph."
    ))
  }
  if (inherits(x, "dist")) {
    abort("type", c(
      "{.arg {arg}} is a {.cls dist}, and this method needs the data itself.",
      i = "{.fn fit_hclust}, {.fn fit_pam} and {.fn fit_dbscan} take distances."
    ))
  }
}

as_numeric_matrix <- function(x, arg, keeps_sparse = FALSE) {
  if (inherits(x, "steady_points")) x <- x$values
  check_not_pairwise(x, arg)
  if (is_sparse(x)) {
    return(if (keeps_sparse) x else as_dense_matrix(x, arg))
  }
  if (inherits(x, c("prcomp", "princomp"))) {
    return(get_pca_scores(x, arg))
  }
  if (is.data.frame(x)) {
    return(as_matrix_from_frame(x, arg))
  }
  if (inherits(x, "Matrix")) x <- as_dense_matrix(x, arg)
  check_numeric_array(x, arg)
  if (inherits(x, "AsIs")) oldClass(x) <- setdiff(oldClass(x), "AsIs")
  if (!inherits(x, "steady_features")) x <- as_plain_doubles(x)
  if (is.matrix(x)) x else as.matrix(x)
}

check_numeric_array <- function(x, arg) {
  if (is.null(x) || !is.atomic(x) || length(dim(x)) > 2) {
    abort("type", paste(
      "{.arg {arg}} must be a numeric vector, matrix or data frame,",
      "not of class {.cls {class(x)}}."
    ))
  }
  if (!is_numeric_column(x)) {
    columns <- if (is.matrix(x)) asplit(x, 2) else list(x)
    if (length(columns) == 0) abort("size", "{.arg {arg}} has no columns.")
    is_text <- function(column) anyNA(suppressWarnings(as.double(column[!is.na(column)])))
    text <- which(vapply(columns, is_text, NA, USE.NAMES = FALSE))
    abort_not_numeric(columns, if (length(text) > 0) text else seq_along(columns), arg)
  }
}

# A sparse matrix, or one that is kept on disk, can be far larger in full.
as_dense_matrix <- function(x, arg) {
  if (!is.matrix(x)) {
    check_memory(
      8 * prod(dim(x)), paste0("All the values of `", arg, "`, zeros included,"),
      "Keep fewer features first, or give principal components."
    )
  }
  as.matrix(x)
}

get_pca_scores <- function(pca, arg) {
  scores <- pca[[if (inherits(pca, "prcomp")) "x" else "scores"]]
  if (!is.matrix(scores)) {
    abort("type", "{.arg {arg}} is a PCA without scores. Fit it again, and keep them.")
  }
  scores
}

# Square and non-negative, with a diagonal near 0, and symmetric or with one triangle
# empty. A sample of rows and their columns decides, without a copy of `x`.
is_distance_matrix <- function(x) {
  n <- nrow(x)
  if (n != ncol(x) || n < 3) {
    return(FALSE)
  }
  probe <- get_evenly_spaced_indices(n, 20)
  rows <- .subset(x, probe, TRUE)
  columns <- t(.subset(x, TRUE, probe))
  tolerance <- 1e-3 * max(rows[is.finite(rows)], columns[is.finite(columns)], 0)
  is_empty <- function(values) all(is.na(values) | values == 0)
  is_upper <- col(rows) > probe
  has_one_triangle <- n > 4 && (is_empty(rows[is_upper]) || is_empty(columns[is_upper]))
  tolerance > 0 && !any(abs(diag(x)) > tolerance, rows < -tolerance, na.rm = TRUE) &&
    (has_one_triangle || isTRUE(all(abs(rows - columns) <= tolerance)))
}

check_values <- function(x, arg) {
  # as_sparse_features() has checked the stored values.
  if (is_sparse(x)) {
    return(invisible())
  }
  extent <- cpp_compute_range(x)
  largest <- max(-extent$lowest, extent$highest, 0)
  if (extent$has_missing || is.infinite(largest)) abort_not_finite(x, arg)
  if (largest > 0 && findInterval(largest, magnitude_limits) != 1) {
    abort("scale", c(
      "The largest value in {.arg {arg}} is {format(largest, digits = 3)}.",
      x = "Squared distances at that scale are outside the range of R's numbers.",
      i = "Multiply or divide the data by a constant."
    ))
  }
}

# As check_values(), but missing values pass unless `na` is "fail".
check_usable_values <- function(x, na, arg = "x") {
  if (na != "fail" && anyNA(x)) x[is.na(x)] <- 0
  if (length(x) > 0) check_values(x, arg)
}

abort_not_finite <- function(x, arg) {
  is_invalid <- !is.finite(x)
  rows <- which(rowSums(is_invalid) > 0)
  columns <- which(colSums(is_invalid) > 0)
  has_infinite <- any(is.infinite(x))
  empty <- if (ncol(x) > 1) rows[rowSums(!is.na(x[rows, , drop = FALSE])) == 0]
  unused <- columns[nrow(x) > 1 & colSums(!is.na(x[, columns, drop = FALSE])) == 0]
  kind <- paste(
    c(if (anyNA(x)) "missing", if (has_infinite) "infinite"), collapse = " or "
  )
  abort("missing", c(
    "{.arg {arg}} has {format_count(sum(is_invalid), paste(kind, 'value'))}.",
    x = paste(
      "In {format_indices('row', rows, rownames(x))};",
      "in {format_indices('column', columns, colnames(x))}."
    ),
    i = if (length(empty) > 0) "Entirely empty: {format_indices('row', empty)}.",
    i = if (length(unused) > 0) {
      "Entirely empty: {format_indices('column', unused, colnames(x))}."
    },
    i = if (has_infinite) "Look for a logarithm of zero or a division by zero.",
    i = if (anyNA(x)) {
      'Use {.fn prepare_features} with {.code na = "omit"} or {.code "impute"}.'
    }
  ), rows = unname(rows), columns = unname(columns), what = kind)
}
