# Reads a table in the layout that a blueprint recorded.

# Reads `x` as the table behind `blueprint` was read: the same assay and id column, and
# observations in rows or in columns according to where the fit's features are.
orient_table <- function(x, blueprint, arg, layout = list()) {
  check_supplied(x, arg)
  if (is.null(blueprint) || is_prepared(x) || inherits(x, c("prcomp", "princomp"))) {
    return(read_table(x, assay = layout$assay, arg = arg))
  }
  if (is_assay_container(x)) {
    return(read_table(x, assay = layout$assay %||% blueprint$layout$assay, arg = arg))
  }
  if (is_single_row(x, blueprint)) {
    row <- t(stats::setNames(as.vector(x), names(x)))
    x <- if (inherits(x, "AsIs")) I(row) else row
    layout$observations <- "rows"
  }
  id <- layout$id %||% find_id_column(x, blueprint)
  observations <- layout$observations %||% find_observations(x, blueprint, id)
  if (is.null(layout$id) && observations != blueprint$layout$observations) id <- NULL
  read_table(x, id, observations, arg = arg)
}

# A vector is one row, unless the fit has one column.
is_single_row <- function(x, blueprint) {
  if (!is.atomic(x) || !is.null(dim(x)) || inherits(x, c("factor", "dist"))) {
    return(FALSE)
  }
  count <- blueprint$source$count
  length(x) > 0 && count > 1 &&
    (get_entry_columns(blueprint)$count > 1 || length(x) == count)
}

# An id that was given by index applies only to a table with as many columns.
find_id_column <- function(x, blueprint) {
  id <- blueprint$layout$id
  in_rows <- blueprint$layout$observations == "rows"
  has_id <- if (is.numeric(id)) {
    !in_rows || identical(ncol(x), blueprint$source$count + 1L)
  } else {
    isTRUE(id %in% colnames(x))
  }
  if (has_id) id
}

find_observations <- function(x, blueprint, id) {
  was_transposed <- blueprint$layout$observations == "columns"
  features <- c(blueprint$source$names, get_entry_columns(blueprint)$names)
  row_names <- if (is.data.frame(x)) get_explicit_row_names(x) else rownames(x)
  in_columns <- if (any(features %in% colnames(x))) {
    FALSE
  } else if (any(features %in% row_names) || (was_transposed && !is.null(id))) {
    TRUE
  } else {
    was_transposed && !inherits(x, "AsIs") && identical(nrow(x), blueprint$source$count)
  }
  if (in_columns) "columns" else "rows"
}
