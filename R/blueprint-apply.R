# The one route from a result and a table to a matrix.

# Returns points whose `values` are `data` at `stage`, and whose `input` describes the
# rows for match_rows().
# - "clustered": the space that `fit` was made in.
# - "features": the prepared features, before any projection or Gower encoding.
# - "original": every numeric column of `data`, in its original units. The fit's raw
#   counts are normalised and logged, since only then are their rows comparable.
# `na` is a policy of prepare_features(); NULL uses the blueprint's. `$dropped` has the
# indices of the rows of `data` that it omitted. With `keeps_sparse`, `values` may be
# sparse features.
apply_blueprint <- function(fit, data, stage = "clustered", na = "keep", arg = "x",
                            is_raw = FALSE, keeps_sparse = FALSE) {
  input <- get_input(fit)
  blueprint <- input$blueprint
  table <- orient_table(data, blueprint, arg)
  if (stage == "original") {
    return(restore_table(table, input, keeps_sparse))
  }
  if (is.null(blueprint)) {
    abort("type", "The fit was made from distances, so it has no rule for new rows.")
  }
  found <- find_entry(table, input, is_raw)
  if (!is.null(found$fault)) abort_no_entry(found$fault, table, blueprint)
  run_plan(table, blueprint, found, stage, na %||% blueprint$layout$na, keeps_sparse)
}

run_plan <- function(table, blueprint, found, stage, na, keeps_sparse = FALSE) {
  x <- read_entry_columns(table, blueprint, found)
  steps <- found$plan$steps
  dropped <- if (is.matrix(x)) find_omitted_rows(x, table, na)
  if (length(dropped) > 0) {
    x <- x[-dropped, , drop = FALSE]
    steps <- take_step_rows(steps, -dropped)
  }
  rows <- omit_input_rows(table$rows, dropped)
  if (is.matrix(x)) check_usable_values(set_row_names(x, rows$row_names), na, table$arg)
  is_late <- cumsum(vapply(steps, `[[`, "", "stage") == "clustered") > 0
  values <- run_steps(steps[!is_late], x, impute = na == "impute")
  if (na == "impute") check_imputed(values, table$arg)
  if (stage == "clustered") {
    values <- run_steps(steps[is_late], values)
  } else if (any(is_late)) {
    blueprint <- truncate_blueprint(blueprint, get_stage_entry(blueprint, stage))
  }
  if (!is.matrix(values)) values <- as_numeric_matrix(values, table$arg, keeps_sparse)
  names <- list(rows$row_names, get_entry_columns(blueprint)$names)
  if (!identical(dimnames(values) %||% list(NULL, NULL), names)) dimnames(values) <- names
  points <- new_points(values, new_input(values, blueprint, rows))
  points$dropped <- dropped
  points
}

# Without a copy of `x` if it has those names already.
set_row_names <- function(x, names) {
  if (!identical(dimnames(x)[[1]], names)) rownames(x) <- names
  x
}

check_imputed <- function(features, arg) {
  if (is.matrix(features) && anyNA(features)) {
    abort("missing", c(
      "{.arg {arg}} has missing values, and the fit has no values to impute.",
      i = "Prepare the fit's data with {.fn prepare_features}, and give raw rows."
    ))
  }
}

# The table's rows, with hashes if it has the fit's columns and names do not identify
# them. Any table is valid here, since it may hold other facts about the same rows.
describe_table_rows <- function(table, input, found = try_entry(table, input)) {
  rows <- table$rows
  has_names <- has_explicit_names(rows) && has_explicit_names(input)
  if (!has_names && !is.null(input$hashes) && !is.null(found)) {
    rows$hashes <- tryCatch(
      {
        x <- read_entry_columns(table, input$blueprint, found)
        impute <- input$blueprint$layout$na == "impute"
        hash_rows(run_steps(found$plan$steps, x, impute), input$blueprint)
      },
      steadyclust_error = function(error) NULL
    )
  }
  rows
}

# As find_entry(), but NULL for a table that has none.
try_entry <- function(table, input) {
  found <- if (!is.null(input$blueprint)) {
    tryCatch(find_entry(table, input), steadyclust_error = function(error) NULL)
  }
  if (is.null(found$fault)) found
}

# `$is_normalised` is TRUE if `table` has the fit's raw counts, and `normalises` is TRUE.
restore_table <- function(table, input, keeps_sparse = FALSE, normalises = TRUE) {
  found <- try_entry(table, input)
  rows <- describe_table_rows(table, input, found)
  x <- table$values
  columns <- seq_len(ncol(x))
  if (is.data.frame(x) && !is.null(found)) {
    columns <- sort(union(which(vapply(x, is_numeric_column, NA)), found$columns))
  }
  x <- as_features(
    take_columns(x, columns), FALSE,
    arg = table$arg, is_literal = table$is_literal,
    keeps_sparse = keeps_sparse && is.null(table$mark) && !isTRUE(found$entry > 0)
  )
  check_usable_values(x, "keep", table$arg)
  x <- restore_table_units(drop_blueprint(x), columns, table, input$blueprint, found)
  is_normalised <- normalises && has_fitted_counts(table, input, found)
  if (is_normalised) {
    # The other columns of a matrix are counts too, and those of a data frame may not be.
    count_columns <- if (is.data.frame(table$values)) match(found$columns, columns)
    x <- normalise_counts(x, found$plan$steps[[1]], count_columns)
  }
  x <- set_row_names(x, rows$row_names)
  points <- new_points(x, new_input(x, new_blueprint(describe_columns(x)), rows))
  points$is_normalised <- is_normalised
  points
}

# `x` has the `columns` of `table`, which enters `blueprint` at `found`.
restore_table_units <- function(x, columns, table, blueprint, found) {
  if (!is.null(table$mark)) {
    return(restore_units(x, table$mark$blueprint, outputs = columns))
  }
  if (!table$is_literal && isTRUE(found$entry > 0)) {
    own <- match(found$columns, columns)
    x[, own] <- restore_units(
      x[, own, drop = FALSE], blueprint, found$entry, found$plan$inputs
    )
  }
  x
}

# New rows in the clustered space, with a warning if they lie outside the training data.
get_new_points <- function(fit, newdata, na = NULL, keeps_sparse = FALSE) {
  input <- get_input(fit)
  if (has_step(input$blueprint, "gower")) na <- "keep"
  na <- na %||% sub("keep", "fail", input$blueprint$layout$na)
  points <- apply_blueprint(
    fit, newdata, na = na, arg = "newdata", keeps_sparse = keeps_sparse
  )
  warn_outside_training(input$cluster_extent, points)
  points
}

# The rows of a table or a `dist`, for match_rows().
describe_data_rows <- function(x, fit, arg = "x") {
  if (inherits(x, "dist")) {
    return(mold_points(x, arg = arg)$input)
  }
  input <- get_input(fit)
  describe_table_rows(orient_table(x, input$blueprint, arg), input)
}
