# Arguments that select columns: an ordinary value, or a tidyselect expression.

# The value of `quosure`, or else the names that it selects from the data frame `data`.
# Ordinary evaluation comes first, so a variable takes precedence over a column.
evaluate_selection <- function(quosure, data, arg) {
  value <- tryCatch(rlang::eval_tidy(quosure), error = identity)
  is_function <- is.function(value) ||
    (is.list(value) && !is.object(value) && any(vapply(value, is.function, NA)))
  if (!inherits(value, "error") && !is_function) {
    return(value)
  }
  if (is.function(value) && !rlang::as_label(quosure) %in% names(data)) {
    return(value)
  }
  rlang::try_fetch(
    names(tidyselect::eval_select(quosure, data, allow_rename = FALSE)),
    error = function(error) {
      abort(
        "columns", "{.arg {arg}} does not select columns of {.arg x}.", parent = error
      )
    }
  )
}

as_selectable <- function(x) {
  if (is.data.frame(x)) x else as.list(stats::setNames(numeric(NCOL(x)), colnames(x)))
}

# The indices of `features`, a quosure, among the columns of `table`, or NULL for all.
# Indices that the user gives count the id column of `x`.
select_features <- function(features, table, x) {
  names <- colnames(table$values)
  count <- ncol(table$values)
  has_id <- !is.null(table$id) && is.null(table$untransposed)
  selectable <- as_selectable(if (has_id) as_table(x, "x") else table$values)
  features <- evaluate_selection(features, selectable, "features")
  if (is.null(features)) {
    return(NULL)
  }
  if (!has_id) {
    return(find_feature_indices(features, names, count))
  }
  id <- find_index(table$id, colnames(x), ncol(x), "id", "x")
  indices <- setdiff(find_feature_indices(features, colnames(x), ncol(x)), id)
  indices - (indices > id)
}

# Resolves a logical mask or negative indices. Anything else is returned unchanged.
as_positive_indices <- function(indices, count) {
  is_mask <- is.logical(indices) && length(indices) == count && !anyNA(indices)
  is_negative <- length(indices) > 0 && is_integer_in_range(indices, -count, -1)
  if (is_mask || is_negative) seq_len(count)[indices] else indices
}

find_feature_indices <- function(features, names, count) {
  if (is.function(features)) {
    abort("argument", "{.arg features} is a function. Name a method as {.code FUN = }.")
  }
  if (is.factor(features)) features <- as.character(features)
  if (is.character(features) && !all(features %in% names)) {
    abort("columns", c(
      "{.arg x} lacks the {.arg features} {format_list(setdiff(features, names))}.",
      i = if (length(names) > 0) "It has {format_list(names)}."
    ), columns = setdiff(features, names))
  }
  indices <- if (is.character(features)) match(features, names) else features
  indices <- as_positive_indices(indices, count)
  if (length(indices) == 0 || !is_integer_in_range(indices, 1, count)) {
    abort_argument(features, paste("names, or indices from 1 to", count), "features")
  }
  unique(as.integer(indices))
}
