# Tables as users store them: with an id column, with observations in columns, or inside a
# Bioconductor container.

# Returns a list of:
# - `values`: a data frame, a matrix or sparse features, with observations in rows and
#   without the id column. Column types are unchecked unless the table was transposed.
# - `row_data`: the named per-row vectors that a step may read, such as batches.
# - `rows`: the record that match_rows() takes, and the `blank` rows of a data frame.
# - `id`: the name of the id column, or its index if it has none.
# - `mark`, and `is_literal`: whether `x` is wrapped in I().
read_table <- function(x, id = NULL, observations = "rows", assay = NULL, arg = "x") {
  check_supplied(x, arg)
  table <- list(is_literal = inherits(x, "AsIs"), arg = arg)
  if (is_assay_container(x)) {
    if (!is.null(id)) abort("argument", "{.arg {arg}} has its own names: omit {.arg id}.")
    table$row_data <- get_container_row_data(x)
    x <- get_assay_matrix(x, assay, arg)
    observations <- "columns"
  } else if (!is.null(assay)) {
    abort("argument", "{.arg assay} is for a SummarizedExperiment or an ExpressionSet.")
  }
  table$mark <- if (observations == "rows") get_mark(x)
  x <- as_sparse_features(x, arg)
  table$values <- if (is_sparse(x)) x else as_table(x, arg)
  blank <- if (observations == "rows" && is.data.frame(x)) find_blank_rows(x)
  if (!is.null(id)) table <- split_id_column(table, id)
  if (observations == "columns") table <- transpose_table(table)
  if (is.data.frame(table$values)) table$row_data <- as.list(table$values)
  table$rows <- c(describe_rows(table), list(blank = blank))
  table
}

# Moves the id column from `values` to `id_values`.
split_id_column <- function(table, id) {
  x <- table$values
  index <- find_index(id, colnames(x), ncol(x), "id", table$arg, "column")
  id <- colnames(x)[index] %||% index
  if (ncol(x) == 1) {
    abort("size", c(
      "{.arg {table$arg}} has no columns but its {.arg id}, {.val {id}}.",
      i = "If it was read from a file, check the separator, and skip any title rows."
    ))
  }
  if (!is.null(table$mark)) {
    table$mark$blueprint <- add_select_step(
      table$mark$blueprint, seq_len(ncol(x))[-index]
    )
  }
  table[c("id", "id_values", "values")] <- list(
    id, format_ids(x[, index, drop = TRUE]), drop_blueprint(x[, -index, drop = FALSE])
  )
  table
}

# The ids then name features, which may share a name, as the probes of one gene do.
transpose_table <- function(table) {
  table$untransposed <- table$values
  table$values <- t(as_numeric_matrix(table$values, table$arg, keeps_sparse = TRUE))
  names <- table[["id_values"]]
  if (!is.null(names)) {
    colnames(table$values) <- make.unique(ifelse(is.na(names), "NA", names))
  }
  table$id_values <- NULL
  table
}

describe_rows <- function(table) {
  x <- table$values
  size <- dim(x)
  rows <- list(n = size[[1]], n_features = size[[2]], omitted = table$mark$omitted)
  rows[c("row_names", "name_source")] <- if (!is.null(table[["id_values"]])) {
    list(table$id_values, "id")
  } else if (is.data.frame(x)) {
    list(get_explicit_row_names(x), get_name_source(x))
  } else {
    list(rownames(x), table$mark$name_source)
  }
  rows
}

# A plain data frame with one vector per column, or a matrix.
as_table <- function(x, arg) {
  check_not_pairwise(x, arg)
  if (is.data.frame(x)) {
    return(as_plain_frame(x))
  }
  if (is.matrix(x) && is.character(x)) unclass(x) else as_numeric_matrix(x, arg)
}

# The index of `choice`, a name or an index, among the columns or assays of `data_arg`.
find_index <- function(choice, names, count, arg, data_arg, noun = arg) {
  if (length(choice) == 1 && is_integer_in_range(choice, 1, count)) {
    return(as.integer(choice))
  }
  if (!is_string(choice)) {
    abort_argument(choice, paste("the name or index of one", noun), arg)
  }
  if (!choice %in% names) {
    abort("argument", c(
      "{.arg {arg}} is {.val {choice}}, and {.arg {data_arg}} has no such {noun}.",
      i = if (length(names) > 0) "It has {format_list(names)}.",
      i = if (noun == "column") {
        "If those are wrong, check the file's separator, and skip any title rows."
      }
    ))
  }
  match(choice, names)
}

format_ids <- function(column) {
  if (!is.atomic(column) || !is.null(dim(column))) {
    abort("type", "{.arg id} must name a column of text or numbers.")
  }
  load_column_methods(column)
  if (inherits(column, "haven_labelled")) column <- get_labelled_codes(column)
  names <- as.character(column)
  if (is.double(column) && !is.object(column)) {
    is_whole <- which(column == trunc(column))
    names[is_whole] <- sprintf("%.0f", column[is_whole])
  }
  replace(names, is.na(column), NA)
}

is_blank_name <- function(names) is.na(names) | !nzchar(names)
