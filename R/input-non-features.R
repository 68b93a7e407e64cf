# Rows and columns of a user's table that are not measurements. Wrapping the table or the
# column in I(), or naming the column in `features`, skips these checks.

# Names that only identifiers have, and names that a measurement can have too.
id_name_pattern <- paste0(
  "(?i:(^|[._ ])id$|^id[._ ]|^(row|case|subject|participant|respondent|patient|student|",
  "sample|record|customer|user|gene|entrez)[._ ]?(id|no|nr|num|number)$)|[a-z]I[Dd]$"
)
possible_id_name_pattern <- paste0(
  "(?i:(^|[._ ])key$|^(index|row|case|subject|participant|respondent|patient|student|",
  "sample|record|customer|user|gene|entrez|[ps]id)$)|^[A-Z0-9]+ID$"
)
label_name_pattern <- "(?i)^[.]?(cluster|segment|class|classification)s?([._ ]?[0-9]+)?$"

check_feature_columns <- function(x, arg = "x") {
  if (nrow(x) < 3 || ncol(x) < 2) {
    return(invisible())
  }

  counters <- if (nrow(x) >= 20 && is.data.frame(x)) which(vapply(x, is_counter, NA))
  ids <- c(
    find_integer_columns(x, id_name_pattern),
    find_integer_columns(x, possible_id_name_pattern, has_id_frequencies),
    if (length(counters) == 1) counters
  )
  abort_not_feature(
    "id", ids, x, "an identifier",
    paste0("Give `id = ", deparse(colnames(x)[ids[[1]]]), "`"), arg
  )
  is_date <- if (is.data.frame(x)) vapply(x, is_plain_date, NA) else FALSE
  abort_not_feature("type", which(is_date), x, "a date", "Convert it to a duration", arg)
  labels <- find_integer_columns(x, label_name_pattern, function(values) {
    all(abs(values) <= 100) && anyDuplicated(values) > 0
  })
  abort_not_feature("type", labels, x, "labels", "Give it as an outcome", arg)
}

# The columns named like `pattern` whose observed values are integers that pass `test`.
find_integer_columns <- function(x, pattern, test = function(values) TRUE) {
  if (is.null(colnames(x))) {
    return(NULL)
  }
  Filter(function(j) {
    values <- x[, j]
    if (!is.numeric(values) || inherits(values, "AsIs")) {
      return(FALSE)
    }
    values <- stats::na.omit(as_plain_doubles(values))
    length(values) > 0 && is_integer_in_range(values, -Inf, Inf) && test(values)
  }, grep(pattern, colnames(x), perl = TRUE, useBytes = TRUE))
}

# Distinct values, or those of long data: sorted runs, or equally many rows for each.
has_id_frequencies <- function(values) {
  counts <- tabulate(match(values, unique(values)))
  max(counts) == 1 ||
    (length(counts) > 10 && (!is.unsorted(values) || min(counts) == max(counts)))
}

is_counter <- function(values) {
  is.numeric(values) && !is.object(values) && isTRUE(values[[2]] - 1 == values[[1]]) &&
    isTRUE(all(diff(as.double(values[!is.na(values)])) == 1)) &&
    is_integer_in_range(values[[1]], -Inf, Inf)
}

is_plain_date <- function(values) {
  inherits(values, c("Date", "POSIXt")) && !inherits(values, "AsIs")
}

abort_not_feature <- function(kind, columns, x, noun, remedy, arg) {
  if (length(columns) > 0) {
    column <- format_indices("Column", columns[[1]], colnames(x))
    abort(kind, c(
      "{column} of {.arg {arg}} looks like {noun}, not a measurement.",
      i = "{remedy}, or remove it.",
      i = "If it is a feature, name it in {.arg features}, or give {.code I({arg})}."
    ), columns = unname(columns))
  }
}

# Observations need distinct ids, except for blank rows.
check_unique_ids <- function(table) {
  names <- table$rows$row_names
  is_invalid <- is_blank_name(names) | duplicated(names)
  rows <- which(is_invalid)
  is_empty <- rowSums(!is.na(table$values[rows, , drop = FALSE])) == 0
  rows <- rows[!(is_empty & is_blank_name(names[rows]))]
  if (length(rows) > 0) {
    abort("id", c(
      "{.arg id} must give each row a unique name.",
      x = "{.val {table$id}} is missing or repeated in {format_indices('row', rows)}.",
      i = if (any(is_blank_name(names[rows]))) {
        "Remove any row of units, notes or totals."
      },
      i = "Combine each observation's rows into one, or remove the column."
    ), rows = rows)
  }
}

# The tolerance allows for rounded totals. Most tables fail at the first column.
check_no_total_row <- function(x) {
  n <- nrow(x)
  last <- x[n, ]
  informative <- which(is.finite(last) & last != 0)
  is_not_total <- function(j) {
    !isTRUE(abs(sum(x[, j], na.rm = TRUE) / last[[j]] - 2) < 1e-3)
  }
  if (n > 5 && length(informative) > 1 && is.na(Position(is_not_total, informative))) {
    abort("total", c(
      "The last observation of {.arg x} is the sum of the others, like a row of totals.",
      i = "Remove {format_indices('observation', n, rownames(x))}.",
      i = "If it is an observation, give {.code I(x)}."
    ), rows = n)
  }
}
