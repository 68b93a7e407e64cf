# Converts the column classes of file readers and other packages to plain doubles.

# Classes whose values are wrong unless their package's methods are loaded, as after
# readRDS() in a new session.
load_column_methods <- function(column) {
  if (inherits(column, "integer64")) check_installed("bit64", "to read 64-bit integers")
  if (inherits(column, "haven_labelled")) check_installed("haven", "to read its labels")
}

# as.data.frame() would make a single column of a table that is wrapped in I().
as_plain_frame <- function(x) {
  if (inherits(x, "AsIs")) oldClass(x) <- setdiff(oldClass(x), "AsIs")
  if (identical(oldClass(x), "data.frame")) x else as.data.frame(x)
}

is_numeric_column <- function(column) {
  typeof(column) %in% c("double", "integer", "logical") && !is.factor(column)
}

# A classed vector or matrix gives the values, and the missing ones, that its class means.
as_plain_doubles <- function(column) {
  if (!is.object(column)) {
    if (!is.double(column)) storage.mode(column) <- "double"
    return(column)
  }
  load_column_methods(column)
  values <- as.double(if (inherits(column, "integer64")) column else unclass(column))
  values[as.vector(is.na(column))] <- NA
  shape <- attributes(column)[c("dim", "dimnames", "names")]
  attributes(values) <- shape[lengths(shape) > 0]
  values
}

# Why a column is not numeric, and what to do, as plain text.
explain_non_numeric <- function(column) {
  if (!is.character(column) && !is.factor(column)) {
    return(paste0("is of type ", class(column)[[1]], ". Convert it, or remove it."))
  }
  text <- trimws(as.character(column[seq_len(min(length(column), 10000))]))
  text <- text[!is.na(text) & nzchar(text)]
  is_number <- !is.na(suppressWarnings(as.double(text)))
  if (length(text) == 0) {
    return("is empty. Remove it.")
  }
  explain_misread_numbers(text, is_number) %||% if (all(is_number, !is.factor(column))) {
    "holds numbers as text. Convert it with as.numeric()."
  } else if (!anyDuplicated(text) && !all(is_number)) {
    "looks like names. Give it as `id` to prepare_features(), or make it the row names."
  } else {
    'holds categories. Remove it, or use `metric = "gower"` in fit_hclust() or fit_pam().'
  }
}

# NULL unless `text` looks like numbers that were read with the wrong settings.
explain_misread_numbers <- function(text, is_number) {
  has_comma <- !is_number & grepl(
    "^[-+]?[0-9.\\h]*,[0-9.,]+$", enc2utf8(text), perl = TRUE
  )
  if (mean(grepl("[;\t]", text)) > 0.5) {
    "holds whole lines. Read the file with its own separator, as read.csv2() does."
  } else if (any(has_comma) && mean(is_number | has_comma) > 0.5) {
    # The longest value shows any thousands separator.
    longest <- text[[which.max(has_comma * nchar(text, "bytes"))]]
    paste0(
      "holds numbers as text, such as ", format_list(longest), ". If that is a decimal ",
      "comma, read the file with read.csv2() or `dec = \",\"`. Remove any thousands ",
      "separator."
    )
  } else if (!all(is_number) && mean(is_number) > 0.5) {
    paste0(
      "holds numbers as text because of ", format_list(text[!is_number][[1]]), ". When ",
      "reading the file, declare codes for missing values (`na.strings`) and skip title ",
      "rows (`skip`)."
    )
  }
}

abort_not_numeric <- function(columns, invalid, arg) {
  shown <- invalid[seq_len(min(3, length(invalid)))]
  reasons <- vapply(shown, function(j) {
    paste(format_indices("Column", j, names(columns)), explain_non_numeric(columns[[j]]))
  }, "")
  indices <- format_indices("column", invalid, names(columns))
  bullets <- sprintf("{reasons[[%d]]}", seq_along(reasons))
  abort("type", c(
    "{.arg {arg}} must be numeric, unlike {indices}.",
    stats::setNames(bullets, rep("i", length(shown)))
  ), columns = invalid)
}

# NULL if the data frame only numbers its rows.
get_explicit_row_names <- function(x) if (.row_names_info(x) > 0) row.names(x)

as_matrix_from_frame <- function(x, arg) {
  columns <- as.list(x)
  invalid <- which(!vapply(columns, is_numeric_column, NA, USE.NAMES = FALSE))
  if (length(invalid) > 0) {
    # readr gives text columns for a file that has only a header.
    check_enough_rows(nrow(x), 1, arg)
    abort_not_numeric(columns, invalid, arg)
  }
  is_classed <- vapply(columns, is.object, NA, USE.NAMES = FALSE)
  for (j in which(is_classed)) {
    check_declared_codes(columns[[j]], names(columns)[[j]], arg)
  }
  columns[is_classed] <- lapply(columns[is_classed], as_plain_doubles)
  rows <- .row_names_info(x, 2L)
  row_names <- get_explicit_row_names(x)
  if (any(lengths(columns) != rows)) {
    flattened <- do.call(data.frame, c(columns, check.names = FALSE))
    values <- as_plain_doubles(as.matrix(flattened))
    rownames(values) <- row_names
    return(values)
  }
  values <- as.double(unlist(columns, use.names = FALSE))
  dim(values) <- c(rows, length(columns))
  dimnames(values) <- list(row_names, names(columns))
  values
}
