# The transform step, value by value, and the counts step, which first divides each row by
# its library size.

transform_names <- c("none", "log", "asinh", "counts")

learn_transform <- function(state, transform, cofactor) {
  if (transform == "none") {
    return(state)
  }
  if (transform == "counts") {
    sizes <- compute_library_sizes(state$x, state$row_data)
    state$blueprint <- add_step(
      state$blueprint, "counts",
      settings = list(target_size = mean(sizes) / cofactor),
      mean_counts = unname(compute_column_centres(state$x)),
      row_columns = ".library_size",
      columns = describe_columns(state$x),
      description = "normalised by library size and logged"
    )
  } else {
    formula <- if (transform == "log") "log2(1 + x%s)" else "asinh(x%s)"
    divisor <- if (cofactor == 1) "" else paste(" /", format(cofactor))
    state$blueprint <- add_step(
      state$blueprint, "transform",
      settings = list(transform = transform, cofactor = cofactor),
      description = paste("transformed by", sprintf(formula, divisor))
    )
  }
  run_last_step(state)
}

#' @export
apply_step.steady_step_transform <- function(step, x) {
  if (step$settings$transform == "log") check_not_negative(x, "log")
  transform_values(x, rep(1 / step$settings$cofactor, nrow(x)), step$settings$transform)
}

#' @export
invert_step.steady_step_transform <- function(step, x) {
  values <- if (step$settings$transform == "log") expm1(x * log(2)) else sinh(x)
  step$settings$cofactor * values
}

#' @export
apply_step.steady_step_counts <- function(step, x) {
  sizes <- compute_library_sizes(x, step[["row_data"]], step[["coverage"]] %||% 1)
  transform_values(x, step$settings$target_size / sizes, "log")
}

# Cohorts seldom have the same genes. If `candidate` starts with a counts step, it loses
# the absent columns that only add to the library sizes. Their share of the training
# counts is then estimated, provided that it is at most a half.
drop_absent_counts <- function(candidate) {
  steps <- candidate$plan$steps
  is_absent <- is.na(candidate$columns)
  if (!any(is_absent) || length(steps) == 0 || !is_step(steps[[1]], "counts")) {
    return(candidate)
  }
  step <- steps[[1]]
  step$coverage <- sum(step$mean_counts[!is_absent]) / sum(step$mean_counts)
  if (isTRUE(step$coverage >= 0.5)) {
    kept <- sort(union(which(!is_absent), step$outputs))
    step$outputs <- match(step$outputs, kept)
    candidate$plan$steps[[1]] <- step
    candidate$plan$inputs <- candidate$plan$inputs[kept]
    candidate$columns <- candidate$columns[kept]
  }
  candidate
}

transform_values <- function(x, row_factors, transform) {
  if (is_sparse(x) && has_stored_values(x)) {
    x[c("row_factors", "transform", "input")] <- list(row_factors, transform, NULL)
    return(x)
  }
  values <- cpp_transform_values(as_dense_matrix(x, "x"), row_factors, transform)
  dimnames(values) <- dimnames(x)
  values
}

# The row sums over `coverage`, unless the container has its own `.library_size`.
compute_library_sizes <- function(x, row_data, coverage = 1) {
  if (is_sparse(x) && !has_stored_values(x)) x <- as_dense_matrix(x, "x")
  check_not_negative(x, "counts")
  if (anyNA(x)) {
    abort("missing", c(
      "Library sizes need every count, and some are missing.",
      x = "In {format_indices('row', which(rowSums(is.na(x)) > 0), rownames(x))}.",
      i = "Remove those observations, or the features that are missing."
    ))
  }
  totals <- if (is_sparse(x)) cpp_compute_sparse_row_sums(x) else unname(rowSums(x))
  sizes <- row_data[[".library_size"]] %||% (totals / coverage)
  empty <- which(totals == 0 | !is.finite(sizes) | sizes <= 0)
  if (length(empty) > 0) {
    abort("empty", c(
      "An observation without counts has no library size.",
      x = "Empty: {format_indices('observation', empty, rownames(x))}.",
      i = "Remove them.",
      i = 'If the features are in rows, give {.code observations = "columns"}.'
    ), rows = empty)
  }
  sizes
}

check_not_negative <- function(x, transform) {
  if (is_sparse(x) && has_stored_values(x)) {
    if (cpp_compute_range(x$storage@x)$lowest >= 0) {
      return(invisible())
    }
    x$storage@x <- as.double(x$storage@x < 0)
    rows <- which(cpp_compute_sparse_row_sums(x) > 0)
  } else {
    x <- as_dense_matrix(x, "x")
    rows <- if (cpp_compute_range(x)$lowest < 0) unname(which(rowSums(x < 0, TRUE) > 0))
  }
  if (length(rows) > 0) {
    abort("negative", c(
      '{.code transform = "{transform}"} needs values of at least 0.',
      x = "Negative: {format_indices('observation', rows, rownames(x))}.",
      i = "Such data may be transformed already. If not, {.val asinh} takes any sign."
    ), rows = rows)
  }
}

# Whether `x` declares itself to be raw counts: a DGEList, a container's assay named
# "counts", or a sparse matrix of whole numbers, at least 0 and not all 0 or 1.
is_count_data <- function(x, assay = NULL) {
  if (inherits(x, "DGEList")) {
    return(TRUE)
  }
  if (is_assay_container(x)) {
    return(identical(find_assay(x, assay, "x")$name, "counts"))
  }
  isS4(x) && inherits(x, "dsparseMatrix") && has_count_values(x@x)
}

# Whether `table`, which enters the blueprint of `input` at `found`, has raw counts that
# the fit normalised. Another assay of the same features has no whole numbers.
has_fitted_counts <- function(table, input, found) {
  steps <- found$plan$steps
  is_raw <- is.null(table$mark) && !table$is_literal
  if (!is_raw || length(steps) == 0 || !is_step(steps[[1]], "counts")) {
    return(FALSE)
  }
  values <- read_entry_columns(table, input$blueprint, found)
  has_count_values(if (is_sparse(values)) values$storage@x else values)
}

# Applies the counts `step` to the `columns` of `x`, or to all if that is NULL.
normalise_counts <- function(x, step, columns) {
  report_normalised_counts()
  if (is.null(columns)) {
    return(apply_step(step, x))
  }
  x[, columns] <- apply_step(step, take_columns(x, columns))
  x
}

report_normalised_counts <- function() {
  inform("transformed", "The counts in `x` were normalised by library size and logged.")
}

# A sample of the values decides whether they are whole, which spares copies of them all.
has_count_values <- function(values) {
  extent <- cpp_compute_range(values)
  sample <- values[get_evenly_spaced_indices(length(values), 1e5)]
  !extent$has_missing && extent$lowest >= 0 && extent$highest > 1 &&
    all(sample == round(sample))
}
