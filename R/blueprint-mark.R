# A table's mark says which steps produced it. It is a list of the `blueprint`, the row
# `hashes`, the `omitted` row indices and the `name_source`.

# NULL for an unmarked table, and for one whose values changed after it was marked.
get_mark <- function(x) {
  if (inherits(x, c("prcomp", "princomp"))) {
    return(get_pca_mark(x))
  }
  if (is_sparse(x)) {
    return(x$input)
  }
  if (!inherits(x, "steady_features")) {
    return(get_scale_mark(x))
  }
  mark <- attr(upgrade_result(x), "input", exact = TRUE)
  count <- if (!is.null(mark)) get_entry_columns(mark$blueprint)$count
  is_valid <- is.double(x) && identical(ncol(x), count) &&
    identical(hash_rows(x, mark$blueprint), mark$hashes)
  if (is_valid) {
    mark$blueprint <- add_select_step(mark$blueprint, seq_len(count), colnames(x))
    mark
  }
}

# Whether `x` is a result of prepare_features().
is_prepared <- function(x) {
  inherits(x, "steady_features") || (is_sparse(x) && !is.null(x$input))
}

# Another package's PCA does not record how its data was prepared.
get_pca_mark <- function(pca) {
  input <- get_input(pca)
  rotation <- pca[["rotation"]] %||% pca[["loadings"]]
  blueprint <- input$blueprint %||% new_blueprint(
    new_columns(rownames(rotation), NROW(rotation)),
    default_entry = NA_integer_
  )
  list(
    blueprint = add_pca_steps(blueprint, pca, get_pca_scores(pca, "x")),
    omitted = input$omitted, name_source = input$name_source
  )
}

# The attributes of scale(), on a matrix or on the columns of a data frame.
get_scale_mark <- function(x) {
  has_attributes <- !is.data.frame(x) || any(lengths(lapply(x, attributes)) > 0)
  center <- if (has_attributes) read_scale_attribute(x, "scaled:center", 0)
  scale <- if (has_attributes) read_scale_attribute(x, "scaled:scale", 1)
  if (is.null(center %||% scale) || !fits_columns(center %||% scale, x)) {
    return(NULL)
  }
  blueprint <- new_blueprint(describe_columns(x))
  list(blueprint = add_scale_step(blueprint, center, scale, is_external = TRUE))
}

# A data frame's column without the attribute gets the value `neutral`.
read_scale_attribute <- function(x, name, neutral) {
  if (!is.data.frame(x)) {
    return(attr(x, name, exact = TRUE))
  }
  values <- lapply(x, attr, name, exact = TRUE)
  if (any(lengths(values) > 0)) unlist(replace(values, lengths(values) == 0, neutral))
}

# t() keeps the attributes of scale(), which then describe the rows.
fits_columns <- function(parameter, x) {
  has_same_count <- identical(length(parameter), ncol(x))
  if (!has_same_count || is.data.frame(x) || nrow(x) != ncol(x)) {
    return(has_same_count)
  }
  if (!identical(rownames(x), colnames(x))) {
    return(!identical(names(parameter), rownames(x)))
  }
  is_centred <- function(means) isTRUE(all(abs(means) <= 1e-10 * max(abs(x))))
  is_centred(colMeans(x)) || !is_centred(rowMeans(x))
}

# One number per row, which survives rounding errors in `x`. Late principal components
# are mostly rounding error, so only the first two count.
hash_rows <- function(x, blueprint) {
  if (is_sparse(x)) x <- as_dense_matrix(x, "x")
  cpp_hash_rows(x, if (has_step(blueprint, "project")) min(2L, ncol(x)) else ncol(x))
}

# The matrix that prepare_features() returns. Sparse features cannot be edited in place,
# so their mark needs no hashes.
new_features <- function(values, blueprint, rows = list(),
                         hashes = if (!is_sparse(values)) hash_rows(values, blueprint)) {
  if (!inherits(blueprint, "steady_blueprint")) stop("`blueprint` is not a blueprint.")
  scaling <- get_scaling(blueprint, include_external = FALSE)
  mark <- list(
    blueprint = blueprint, hashes = hashes, omitted = rows$omitted,
    name_source = rows$name_source, format_version = format_version
  )
  if (is_sparse(values)) {
    values$input <- mark
    return(values)
  }
  attributes(values) <- list(
    dim = dim(values), dimnames = dimnames(values), "scaled:center" = scaling$center,
    "scaled:scale" = scaling$scale, input = mark,
    class = c("steady_features", "matrix", "array")
  )
  values
}

drop_blueprint <- function(x) {
  if (is_sparse(x)) x["input"] <- list(NULL)
  if (inherits(x, "steady_features")) {
    attributes(x) <- list(dim = dim(x), dimnames = dimnames(x))
  }
  x
}

#' @export
`[.steady_features` <- function(x, i, j, ..., drop = TRUE) {
  values <- drop_blueprint(NextMethod())
  mark <- attr(upgrade_result(x), "input", exact = TRUE)
  if (!is.matrix(values) || is.null(mark)) {
    return(values)
  }
  rows <- resolve_matrix_index(x, 1, i)
  columns <- resolve_matrix_index(x, 2, j)
  if (!identical(rows, seq_len(nrow(x)))) {
    mark$omitted <- NULL
    if (is.null(rownames(x))) mark$name_source <- NULL
  }
  # Keeping the stored hashes keeps an invalid mark invalid, without reading other rows.
  if (identical(columns, seq_len(ncol(x)))) {
    return(new_features(values, mark$blueprint, mark, mark$hashes[rows]))
  }
  blueprint <- if (is_integer_in_range(columns, 1, ncol(x))) get_mark(x)$blueprint
  if (is.null(blueprint)) {
    values
  } else {
    new_features(values, add_select_step(blueprint, columns), mark)
  }
}

# The indices that the subscript `index`, which may be missing, selects along `dimension`.
resolve_matrix_index <- function(x, dimension, index) {
  all <- seq_len(dim(x)[[dimension]])
  if (missing(index)) {
    all
  } else {
    unname(stats::setNames(all, dimnames(x)[[dimension]])[index])
  }
}

#' @export
`[<-.steady_features` <- function(x, ..., value) drop_blueprint(NextMethod())

#' @export
`[[<-.steady_features` <- function(x, ..., value) drop_blueprint(NextMethod())

#' @export
as.matrix.steady_features <- function(x, ...) drop_blueprint(x)

#' @export
t.steady_features <- function(x) t(drop_blueprint(x))

#' @export
aperm.steady_features <- function(a, ...) aperm(drop_blueprint(a), ...)

#' @export
Ops.steady_features <- function(e1, e2) drop_blueprint(NextMethod())

#' @export
Math.steady_features <- function(x, ...) drop_blueprint(NextMethod())

#' @export
print.steady_features <- function(x, digits = 3, ...) {
  blueprint <- get_mark(x)$blueprint
  if (is.null(blueprint)) {
    print(drop_blueprint(x), digits = digits, ...)
    return(invisible(x))
  }
  steps <- c(
    describe_steps(blueprint),
    if (blueprint$layout$na == "impute") "missing values imputed"
  )
  print_lines(
    paste0("Prepared features: ", format_input(describe_input(x))),
    if (length(steps) > 0) paste0("Columns: ", paste(steps, collapse = ", "), ".")
  )
  corner <- x[seq_len(min(nrow(x), 6)), seq_len(min(ncol(x), 7)), drop = FALSE]
  print(drop_blueprint(corner), digits = digits, ...)
  if (length(corner) < length(x)) print_lines("Use as.matrix() to see every value.")
  invisible(x)
}
