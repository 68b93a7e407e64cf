# The one row matcher. Each side is an input record, or has its fields `n`, `row_names`,
# `name_source`, `omitted` and `hashes`.

# For each row of `to`, its index in `from`, or NA. `args` names the two sides in
# messages. `given` is the side that the user supplied beside the clustering.
match_rows <- function(from, to, args = c("clusters", "x"), given = "to",
                       noun = "label") {
  if (has_explicit_names(from) && has_explicit_names(to)) {
    return(match_by_names(from, to, args))
  }
  rows <- match_by_hashes(from, to, args) %||%
    match_by_row_numbers(from, to, args, given) %||% match_by_index(from, to) %||%
    match_subset(from, to)
  rows %||% abort("size", c(
    "{.arg {args[[1]]}} has {format_count(from$n, noun)}.",
    x = "{.arg {args[[2]]}} has {format_count(to$n, 'row')}.",
    i = if (identical(from$n, to$n_features)) "Observations are rows: try {.fn t}."
  ))
}

get_name_source <- function(x) if (!is.character(.row_names_info(x, 0L))) "automatic"

# Names "1" to "n", as apply() and predict() produce, identify nothing.
has_explicit_names <- function(side) {
  !is.null(side$row_names) && !identical(side$name_source, "automatic") &&
    (identical(side$name_source, "id") || !is_sequence(side$row_names))
}

is_sequence <- function(names) {
  length(names) > 0 && identical(names[[length(names)]], as.character(length(names))) &&
    identical(names, as.character(seq_along(names)))
}

has_unsorted_numbers <- function(side) {
  identical(side$name_source, "automatic") && is.unsorted(as.integer(side$row_names))
}

match_by_names <- function(from, to, args) {
  if (identical(from$row_names, to$row_names)) {
    return(seq_len(to$n))
  }
  repeated <- intersect(from$row_names[duplicated(from$row_names)], to$row_names)
  repeated <- repeated[!is_blank_name(repeated)]
  remedy <- "Correct the names. If the rows are in the same order, remove the names."
  if (length(repeated) > 0) {
    abort("rows", c(
      "Rows are matched by name, and {.arg {args[[1]]}} repeats {format_list(repeated)}.",
      i = remedy
    ))
  }
  rows <- match(to$row_names, from$row_names)
  unmatched <- list(
    setdiff(from$row_names, c(to$row_names, names(to$omitted))),
    setdiff(to$row_names, c(from$row_names, names(from$omitted)))
  )
  unmatched <- lapply(unmatched, function(names) names[!is_blank_name(names)])
  examples <- sprintf(
    "Only in `%s`: %s.", args, vapply(unmatched, function(names) {
      if (length(names) > 0) format_list(names, 3) else "none"
    }, "")
  )
  count <- length(unique(rows[!is.na(rows)]))
  if (count < min(from$n, length(unique(to$row_names))) / 2) {
    abort(c("rows", "size"), c(
      "Only {count} row name{?s} of {.arg {args[[1]]}} and {.arg {args[[2]]}} match.",
      x = "{examples[[1]]}", x = "{examples[[2]]}", i = remedy
    ))
  }
  if (length(unmatched[[2]]) > 0) {
    warn("rows", c(
      "No match by name for {format_count(length(unmatched[[2]]), 'row')}.",
      x = "{examples[[1]]}", x = "{examples[[2]]}"
    ))
  }
  rows
}

# NULL if the hashes show neither another order nor a subset, as for a transformed table.
match_by_hashes <- function(from, to, args) {
  if (is.null(from$hashes) || is.null(to$hashes)) {
    return(NULL)
  }
  differs <- if (from$n == to$n) from$hashes != to$hashes
  if (!is.null(differs) && !any(to$hashes[differs] %in% from$hashes[differs])) {
    return(if (mean(differs) < 0.5) seq_len(to$n))
  }
  rows <- if (anyDuplicated(from$hashes)) {
    match_repeated_hashes(from, to, args)
  } else {
    match(to$hashes, from$hashes)
  }
  if (sum(!is.na(rows)) >= max(min(from$n, to$n) / 2, 1)) {
    warn_unmatched_rows(which(is.na(rows)), from, to, args)
    rows
  }
}

# Discrete tables share many rows by chance, so only a complete match counts.
match_repeated_hashes <- function(from, to, args) {
  rows <- match(number_occurrences(to$hashes), number_occurrences(from$hashes))
  share <- sum(!is.na(rows)) / max(min(from$n, to$n), 1)
  if (share >= 0.9 && share < 1) {
    abort("rows", c(
      "{.arg {args[[2]]}} has most rows of {.arg {args[[1]]}}, in another order.",
      i = "Give both the same row names, or an {.arg id} column."
    ))
  }
  if (share == 1) rows
}

warn_unmatched_rows <- function(unmatched, from, to, args) {
  if (length(unmatched) > length(from$omitted)) {
    warn("rows", paste(
      "`{args[[1]]}` has no match for {format_indices('row', unmatched, to$row_names)}",
      "of `{args[[2]]}`."
    ))
  }
}

# Equal hashes become distinct keys, by their order of occurrence.
number_occurrences <- function(hashes) {
  order <- order(hashes)
  occurrence <- integer(length(hashes))
  occurrence[order] <- sequence(rle(hashes[order])$lengths)
  complex(real = hashes, imaginary = occurrence)
}

# A data frame's row numbers count as names once they are out of order.
match_by_row_numbers <- function(from, to, args, given) {
  sides <- list(from = from, to = to)
  is_unsorted <- vapply(sides, has_unsorted_numbers, NA)
  if (all(is_unsorted | vapply(sides, has_explicit_names, NA))) {
    return(match_by_names(from, to, args))
  }
  if (!is_unsorted[[given]]) {
    return(NULL)
  }
  other <- sides[[setdiff(names(sides), given)]]
  known <- c(get_row_numbers(other), names(other$omitted) %||% other$omitted)
  if (all(sides[[given]]$row_names %in% known)) {
    inform("rows", c(
      "The rows of `{args[[match(given, names(sides))]]}` are out of order, and were
       matched by their row numbers.",
      i = "To match them by index, set their row names to NULL."
    ))
    match(get_row_numbers(to), get_row_numbers(from))
  }
}

get_row_numbers <- function(side) {
  side$row_names %||% if (identical(side$name_source, "automatic")) {
    as.character(which(!is.na(get_table_rows(side))))
  }
}

# Either side may still have the rows that the other omitted.
match_by_index <- function(from, to) {
  from_total <- from$n + length(from$omitted)
  to_total <- to$n + length(to$omitted)
  if (from_total == to_total) {
    unname(get_table_rows(from)[!is.na(get_table_rows(to))])
  } else if (from$n == to$n) {
    seq_len(from$n)
  }
}

# Rows taken from a data frame keep their numbers, unless those are 1 to n.
match_subset <- function(from, to) {
  numbers <- list(get_row_numbers(from), get_row_numbers(to))
  smaller <- if (from$n < to$n) 1 else 2
  is_subset <- !is.null(list(from, to)[[smaller]]$row_names) &&
    !is_sequence(numbers[[smaller]]) &&
    all(numbers[[smaller]] %in% numbers[[3 - smaller]])
  if (is_subset) match(numbers[[2]], numbers[[1]])
}

# For each row of the user's table, its index among the rows that were kept, or NA.
get_table_rows <- function(input) {
  pad_omitted(stats::setNames(seq_len(input$n), input$row_names), input$omitted)
}

# Inserts NA at the `omitted` indices of a vector, or of the rows of a matrix.
pad_omitted <- function(values, omitted) {
  if (length(omitted) == 0) {
    return(values)
  }
  indices <- rep(NA_integer_, NROW(values) + length(omitted))
  indices[-omitted] <- seq_len(NROW(values))
  padded <- if (is.matrix(values)) values[indices, , drop = FALSE] else values[indices]
  if (!is.null(names(values))) names(padded)[omitted] <- names(omitted) %||% omitted
  if (!is.null(rownames(values))) rownames(padded)[omitted] <- names(omitted) %||% omitted
  padded
}

is_name_permutation <- function(a, b) {
  !is.null(a) && !is.null(b) && !identical(a, b) && !anyDuplicated(a) && setequal(a, b)
}

# Lines up per-row `values` with the rows `to` of the clustering `fit`. They are a vector,
# a named list of vectors, or a data frame, which is matched as a whole and loses its id
# column. Returns a list of vectors.
align_columns <- function(values, fit, to, arg) {
  match_values <- function(rows, arg) {
    match_rows(resolve_value_rows(rows, fit, to), to, c(arg, "x"), "from", noun = "value")
  }
  if (is.data.frame(values)) {
    input <- get_input(fit)
    id <- input$blueprint$layout$id
    has_id <- is_string(id) && id %in% names(values) && ncol(values) > 1
    table <- read_table(values, if (has_id) id, arg = arg)
    rows <- match_values(describe_table_rows(table, input), arg)
    return(lapply(table$values, take_elements, rows))
  }
  Map(function(column, name) {
    names <- if (is.null(dim(column))) names(column)
    take_elements(column, match_values(list(n = NROW(column), row_names = names), name))
  }, values, if (is.null(names(values))) arg else paste0(arg, "$", names(values)))
}

# Unnamed values are in the order of `to`, unless their count is only that of the rows
# that `fit` clustered.
resolve_value_rows <- function(rows, fit, to) {
  input <- get_input(fit)
  is_clustered_rows <- is.null(rows$row_names) && identical(rows$n, input$n) &&
    rows$n != to$n
  if (is_clustered_rows) input else rows
}

take_elements <- function(column, rows) {
  load_column_methods(column)
  if (length(dim(column)) == 2) column[rows, , drop = FALSE] else unname(column[rows])
}
