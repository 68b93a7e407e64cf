# Blank cells, and the policies for missing values.

omit_blank_cells <- function(points, min_rows, arg) {
  input <- points$input
  blank <- find_blank_cells(points$values, input)
  columns <- setdiff(seq_len(input$n_features), blank$columns)
  values <- take_columns(points$values, columns)
  input$blueprint <- add_select_step(input$blueprint, columns)
  input$hashes <- hash_rows(values, input$blueprint)
  points <- omit_rows(
    new_points(values, new_input(values, input$blueprint, input)), blank$rows
  )
  check_enough_rows(points$n, min_rows, arg)
  points
}

# The `rows` and `columns` of `x` that a spreadsheet's unused cells produce. A row that
# has a name, or a value in another column of its table, is an observation.
find_blank_cells <- function(x, rows) {
  is_observed <- !is.na(x)
  if (!any(is_observed) || min(dim(x)) < 2) {
    return(list())
  }
  is_unnamed <- if (has_explicit_names(rows)) is_blank_name(rows$row_names) else TRUE
  if (!is.null(rows$blank)) is_unnamed <- is_unnamed & seq_len(nrow(x)) %in% rows$blank
  blank <- list(
    rows = unname(which(rowSums(is_observed) == 0 & is_unnamed)),
    columns = unname(which(colSums(is_observed) == 0))
  )
  parts <- c(
    if (length(blank$rows) > 0) format_indices("row", blank$rows),
    if (length(blank$columns) > 0) format_indices("column", blank$columns, colnames(x))
  )
  if (length(parts) > 0) inform("omitted", "Omitted the blank {join_with_and(parts)}.")
  blank
}

# The row indices that the policy `na` omits. It reports them, and any imputation.
handle_missing_values <- function(x, na, min_rows = 0, arg = "x") {
  if (!na %in% c("omit", "impute") || !anyNA(x)) {
    return(integer())
  }
  missing_counts <- unname(rowSums(is.na(x)))
  columns <- format_indices("column", which(colSums(is.na(x)) > 0), colnames(x))
  # Imputing a row without values would invent an observation at the centre.
  is_omitted <- missing_counts > if (na == "omit") 0 else max(ncol(x) - 1, 1)
  imputed <- missing_counts[!is_omitted & missing_counts > 0]
  if (length(imputed) > 0) {
    inform("imputed", paste(
      "Imputed {format_count(sum(imputed), 'missing value')} in",
      "{format_count(length(imputed), 'row')}, in {columns}."
    ))
  }
  rows <- which(is_omitted)
  if (nrow(x) - length(rows) < min_rows) {
    abort("missing", c(
      "{length(rows)} of the {nrow(x)} rows of {.arg {arg}} are incomplete.",
      i = 'Values are missing in {columns}. Remove some, or use {.code na = "impute"}.'
    ), rows = rows)
  }
  if (length(rows) > 0) {
    inform("omitted", paste(
      "Omitted {length(rows)} of {format_count(nrow(x), 'row')},",
      "for missing values in {columns}."
    ))
  }
  rows
}

# The named indices of the rows of `table`, whose features are `x`, that `na` omits.
find_omitted_rows <- function(x, table, na) {
  if (!anyNA(x)) {
    return(NULL)
  }
  indices <- if (na == "fail" && is.data.frame(table$values)) {
    find_blank_cells(x, table$rows)$rows
  } else {
    handle_missing_values(x, na, arg = table$arg)
  }
  if (length(indices) > 0) stats::setNames(indices, table$rows$row_names[indices])
}

# The indices of the rows of a data frame in which every cell is missing or empty text.
find_blank_rows <- function(x) {
  is_blank <- function(values) {
    if (is.character(values) || is.factor(values)) {
      values %in% c(NA, "")
    } else {
      is.na(values)
    }
  }
  rows <- NULL
  for (column in unclass(x)) {
    if (!is.null(dim(column))) next
    rows <- if (is.null(rows)) which(is_blank(column)) else rows[is_blank(column[rows])]
    if (length(rows) == 0) break
  }
  rows
}
