# Features that stay sparse. The object stands for the matrix that these steps would give:
# take the dgCMatrix `storage`, or its transpose; select `columns`; multiply by
# `row_factors`; apply `transform`; multiply by `column_factors`; and subtract the product
# of `row_terms` and the transposed `column_terms`. Blueprint steps edit these fields and
# never copy the storage. Centring is a term whose row values are 1.

# R defines this in the methods of a group generic.
utils::globalVariables(".Generic")

new_sparse_features <- function(storage, is_transposed = FALSE, dimnames = NULL) {
  order <- if (is_transposed) 2:1 else 1:2
  shape <- dim(storage)[order]
  structure(list(
    storage = storage, is_transposed = is_transposed, columns = seq_len(shape[[2]]),
    row_factors = NULL, transform = "none", column_factors = rep(1, shape[[2]]),
    row_terms = matrix(0, shape[[1]], 0), column_terms = matrix(0, shape[[2]], 0),
    dimnames = unname(dimnames %||% dimnames(storage) %||% list(NULL, NULL))[order],
    input = NULL
  ), class = "steady_sparse_features")
}

is_sparse <- function(x) inherits(x, "steady_sparse_features")

# Sparse features for a sparse Matrix, and otherwise `x`. The kernels need finite values,
# so a matrix with others takes the dense route, which has the policies for them.
as_sparse_features <- function(x, arg = "x") {
  if (!isS4(x) || !inherits(x, "sparseMatrix")) {
    return(x)
  }
  check_installed("Matrix", "to read a sparse matrix")
  if (!inherits(x, "dgCMatrix")) {
    for (class in c("dMatrix", "generalMatrix", "CsparseMatrix")) {
      x <- methods::as(x, class)
    }
  }
  if (!isTRUE(methods::validObject(x, test = TRUE))) {
    abort("type", "{.arg {arg}} is not a valid sparse matrix: its slots disagree.")
  }
  extent <- cpp_compute_range(x@x)
  largest <- max(-extent$lowest, extent$highest)
  is_usable <- !extent$has_missing && largest > 0 &&
    findInterval(largest, magnitude_limits) == 1
  if (is_usable) new_sparse_features(x) else x
}

# Up to a million values cost little in full, and a plain matrix works with more
# functions.
densify_small <- function(x) if (is_sparse(x) && prod(dim(x)) <= 1e6) as.matrix(x) else x

# Whether nothing but a selection of columns has been applied.
has_stored_values <- function(x) {
  x$transform == "none" && is.null(x$row_factors) && !has_offsets(x)
}

has_offsets <- function(x) ncol(x$row_terms) > 0 || any(x$column_factors != 1)

# `x` less row_terms %*% t(column_terms).
subtract_terms <- function(x, row_terms, column_terms) {
  x$row_terms <- unname(cbind(x$row_terms, row_terms))
  x$column_terms <- unname(cbind(x$column_terms, column_terms))
  x
}

standardise_sparse_columns <- function(x, center, scale) {
  x <- drop_blueprint(x)
  if (!is.null(center)) x <- subtract_terms(x, rep(1, nrow(x)), center)
  if (!is.null(scale)) {
    x$column_factors <- x$column_factors / unname(scale)
    x$column_terms <- x$column_terms / unname(scale)
  }
  x
}

# The `means` of the columns, and the `square_sums` of the deviations from them.
compute_sparse_moments <- function(x) {
  moments <- cpp_compute_sparse_moments(x)
  factors <- x$column_factors
  term_means <- colMeans(x$row_terms)
  means <- factors * moments$means - drop(x$column_terms %*% term_means)
  square_sums <- factors^2 * moments$square_sums
  deviations <- sweep(x$row_terms, 2, term_means)
  if (any(deviations != 0)) {
    # With Y = X - U C' and centred U: |Y|^2 = |X|^2 - 2 C'U'Y - C'U'U C, by column.
    products <- cpp_multiply_sparse_features(x, deviations, TRUE)
    explained <- rowSums(
      x$column_terms * (2 * products + x$column_terms %*% crossprod(deviations))
    )
    square_sums <- ifelse(
      explained < square_sums * (1 - 1e-12), square_sums - explained, 0
    )
  }
  # A column that varies only by the rounding of its mean is constant.
  square_sums[square_sums <= nrow(x) * (1e-12 * factors * moments$means)^2] <- 0
  list(means = means, square_sums = square_sums)
}

# x %*% vectors, with equal results for equal rows.
multiply_features <- function(x, vectors, center = NULL, scale = NULL) {
  if (is_sparse(x)) {
    cpp_multiply_sparse_features(standardise_columns(x, center, scale), vectors, FALSE)
  } else {
    cpp_compute_pca_scores(x, as.double(center), 1 / as.double(scale), vectors)
  }
}

#' @export
dim.steady_sparse_features <- function(x) c(nrow(x$row_terms), length(x$columns))

#' @export
dimnames.steady_sparse_features <- function(x) {
  if (any(lengths(x$dimnames) > 0)) x$dimnames
}

#' @export
`dimnames<-.steady_sparse_features` <- function(x, value) {
  x$dimnames <- lapply(unname(value) %||% list(NULL, NULL), function(names) {
    if (!is.null(names)) as.character(names)
  })
  if (!is.null(x$input)) {
    x$input$blueprint <- add_select_step(x$input$blueprint, seq_len(ncol(x)), colnames(x))
  }
  x
}

#' @export
as.matrix.steady_sparse_features <- function(x, ...) {
  values <- cpp_densify_features(x)
  dimnames(values) <- dimnames(x)
  values
}

#' @export
as.data.frame.steady_sparse_features <- function(x, ...) as.data.frame(as.matrix(x), ...)

#' @export
t.steady_sparse_features <- function(x) {
  stored_count <- dim(x$storage)[[if (x$is_transposed) 1 else 2]]
  if (!has_stored_values(x) || !identical(x$columns, seq_len(stored_count))) {
    return(t(as.matrix(x)))
  }
  names <- if (x$is_transposed) rev(x$dimnames) else x$dimnames
  new_sparse_features(x$storage, !x$is_transposed, names)
}

#' @export
anyNA.steady_sparse_features <- function(x, recursive = FALSE) FALSE

#' @export
Ops.steady_sparse_features <- function(e1, e2) {
  operands <- if (missing(e2)) list(e1) else list(e1, e2)
  do.call(.Generic, lapply(operands, function(x) if (is_sparse(x)) as.matrix(x) else x))
}

#' @export
Math.steady_sparse_features <- function(x, ...) get(.Generic)(as.matrix(x), ...)

#' @export
`[.steady_sparse_features` <- function(x, i, j, ..., drop = TRUE) {
  if (nargs() - (!missing(drop)) < 3) {
    return(as.matrix(x)[i])
  }
  rows <- resolve_matrix_index(x, 1, i)
  columns <- resolve_matrix_index(x, 2, j)
  if (anyNA(c(rows, columns))) {
    abort("argument", "A subscript is missing or out of bounds.")
  }
  mark <- x$input
  if (!is.null(mark)) {
    if (!identical(rows, seq_len(nrow(x)))) {
      mark[c("omitted", "name_source")] <- list(NULL)
    }
    mark$blueprint <- add_select_step(mark$blueprint, columns)
  }
  x <- take_sparse_columns(take_sparse_rows(x, rows), columns)
  if (drop && any(dim(x) == 1)) {
    return(drop(as.matrix(x)))
  }
  if (is_sparse(x)) x["input"] <- list(mark)
  x
}

take_sparse_rows <- function(x, rows) {
  if (!identical(rows, seq_len(nrow(x)))) {
    x$storage <- if (x$is_transposed) {
      x$storage[, rows, drop = FALSE]
    } else {
      x$storage[rows, , drop = FALSE]
    }
    x["row_factors"] <- list(x$row_factors[rows])
    x$row_terms <- x$row_terms[rows, , drop = FALSE]
    x$dimnames[1] <- list(x$dimnames[[1]][rows])
  }
  x
}

# The kernels read each stored column once, so repeated columns give a dense matrix.
take_sparse_columns <- function(x, columns) {
  if (anyDuplicated(columns)) {
    distinct <- unique(columns)
    values <- as.matrix(take_sparse_columns(x, distinct))
    return(values[, match(columns, distinct), drop = FALSE])
  }
  x$columns <- x$columns[columns]
  x$column_factors <- x$column_factors[columns]
  x$column_terms <- x$column_terms[columns, , drop = FALSE]
  x$dimnames[2] <- list(x$dimnames[[2]][columns])
  x
}

#' @export
print.steady_sparse_features <- function(x, digits = 3, ...) {
  steps <- describe_steps(x$input$blueprint)
  print_lines(
    paste0("Prepared features, stored sparse: ", format_input(describe_input(x))),
    if (length(steps) > 0) paste0("Columns: ", paste(steps, collapse = ", "), ".")
  )
  corner <- x[seq_len(min(nrow(x), 6)), seq_len(min(ncol(x), 7)), drop = FALSE]
  print(as.matrix(corner), digits = digits, ...)
  print_lines("fit_pca(rank. = ) keeps them sparse. Use as.matrix() to see every value.")
  invisible(x)
}
