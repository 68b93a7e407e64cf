# Finds the entry of a table in a blueprint, from its class, names and row hashes.

# Returns the `entry`, the `plan` from there to the clustered space, and the table's
# `columns` that the plan reads. If the table has no entry, `fault` is "columns", "mark"
# or "ambiguous". `is_raw` declares that an unmarked table of new rows is raw data.
find_entry <- function(table, input, is_raw = FALSE) {
  blueprint <- input$blueprint
  candidates <- list_entries(table, blueprint)
  if (length(candidates) == 0) {
    return(list(fault = "columns"))
  }
  entries <- vapply(candidates, `[[`, 0L, "entry")
  if (table$is_literal) {
    found <- candidates[entries >= get_stage_entry(blueprint, "features")]
    return(if (length(found) > 0) found[[length(found)]] else list(fault = "columns"))
  }
  if (!is.null(table$mark)) {
    found <- Find(
      function(each) has_same_steps(table$mark, blueprint, each), rev(candidates)
    )
    is_own <- function(each) contains_own_rows(table, input, each, probe_size = Inf)
    return(found %||% Find(is_own, rev(candidates)) %||% list(fault = "mark"))
  }
  default <- select_default_entry(candidates, blueprint, is_raw)
  # The default is nearly always the answer, so its columns are converted only once.
  if (!is.null(default)) default$values <- read_entry_columns(table, blueprint, default)
  find_own_entry(table, input, candidates, default) %||% default %||%
    list(fault = "ambiguous")
}

# The entries whose columns the table has. Entries that match by name exclude those that
# match only by their column count.
list_entries <- function(table, blueprint) {
  # Users never hold Gower-encoded values.
  last <- min(find_steps(blueprint, "gower") - 1L, length(blueprint$steps))
  candidates <- lapply(0:last, function(entry) {
    plan <- plan_steps(blueprint, entry)
    plan$steps <- bind_row_data(plan$steps, table$row_data)
    expected <- get_entry_columns(blueprint, entry)
    drop_absent_counts(list(
      entry = entry, plan = plan,
      columns = match_columns(table$values, expected, plan$inputs),
      is_named = !is.null(expected$names) && !is.null(colnames(table$values))
    ))
  })
  candidates <- candidates[!vapply(candidates, function(each) anyNA(each$columns), NA)]
  is_named <- vapply(candidates, `[[`, NA, "is_named")
  if (any(is_named)) candidates[is_named] else candidates
}

# For the `indices` of the `expected` columns, their indices in `x`, or NA. Columns match
# by name if both sides have names, and otherwise by index.
match_columns <- function(x, expected, indices) {
  actual <- colnames(x)
  names <- expected$names[indices]
  has_same_count <- ncol(x) == expected$count
  if (is.null(actual) || is.null(names)) {
    return(if (has_same_count) indices else rep(NA_integer_, length(indices)))
  }
  if (has_same_count && identical(actual[indices], names)) {
    return(indices)
  }
  repeated <- c(actual[duplicated(actual)], expected$names[duplicated(expected$names)])
  replace(match(names, actual), names %in% repeated, NA)
}

# Scores are told from features by their columns, so they need no mark.
select_default_entry <- function(candidates, blueprint, is_raw) {
  entries <- vapply(candidates, `[[`, 0L, "entry")
  preferred <- if (is_raw) 0L else blueprint$default_entry
  are_scores <- any(min(entries) >= find_steps(blueprint, "project"))
  found <- match(
    if (are_scores || !is_transforming(blueprint)) entries else preferred, entries
  )
  if (!all(is.na(found))) candidates[[found[!is.na(found)][[1]]]]
}

# Whether the steps behind `mark` equal those of `blueprint` up to the candidate's entry.
has_same_steps <- function(mark, blueprint, candidate) {
  if (identical(mark$blueprint$steps, blueprint$steps[seq_len(candidate$entry)])) {
    return(TRUE)
  }
  summarise_plan <- function(blueprint, to, outputs) {
    plan <- plan_steps(blueprint, 0L, to, outputs)
    steps <- Filter(function(step) !is_step(step, "impute"), plan$steps)
    list(
      lapply(steps, function(step) {
        list(class(step), step$parameters, step$outputs, step[["settings"]])
      }),
      if (!candidate$is_named) plan$inputs
    )
  }
  expected <- summarise_plan(blueprint, candidate$entry, candidate$plan$inputs)
  actual <- summarise_plan(
    mark$blueprint, length(mark$blueprint$steps), candidate$columns
  )
  identical(expected, actual) ||
    isTRUE(all.equal(expected, actual, tolerance = 1e-12, check.attributes = FALSE))
}

# The candidate under which the table has the fit's own rows, if any.
find_own_entry <- function(table, input, candidates, default) {
  is_own <- function(candidate) contains_own_rows(table, input, candidate)
  has_all_rows <- table$rows$n == input$n + length(input$omitted)
  if (!is_transforming(input$blueprint) && !has_all_rows) {
    return(NULL)
  }
  found <- Find(is_own, c(if (!is.null(default)) list(default), rev(candidates)))
  if (!is.null(found) || is.null(default) || !has_all_rows) {
    return(found)
  }
  # Scaling column by column leaves no mark, but its hashes identify the raw table.
  x <- read_entry_columns(table, input$blueprint, default)
  if (is.matrix(x)) {
    scaling <- add_scale_step(
      new_blueprint(describe_columns(x)), compute_column_centres(x),
      compute_column_spreads(x)
    )
    default$plan$steps <- c(scaling$steps, default$plan$steps)
    if (is_own(default)) default
  }
}

# Whether nine tenths of the rows on either side are among those of the other. The margin
# allows for a hash that rounding has changed.
contains_own_rows <- function(table, input, candidate, probe_size = 64) {
  can_run <- function(step) {
    !is_step(step, "project") || !is.null(step$parameters$rotation)
  }
  if (is.null(input$hashes) || !all(vapply(candidate$plan$steps, can_run, NA))) {
    return(FALSE)
  }
  rows <- get_evenly_spaced_indices(table$rows$n, probe_size)
  x <- read_entry_columns(table, input$blueprint, candidate, rows)
  is_complete <- if (anyNA(x)) stats::complete.cases(x)
  if (any(is_complete)) {
    x <- x[is_complete, , drop = FALSE]
    rows <- rows[is_complete]
  }
  # A step refuses values from a later entry, such as negative ones before a logarithm.
  hashes <- tryCatch(
    hash_rows(run_steps(take_step_rows(candidate$plan$steps, rows), x), input$blueprint),
    steadyclust_error = function(error) NULL
  )
  is_among <- function(a, b) mean(a %in% b) >= 0.9
  length(hashes) > 0 && (
    identical(hashes, input$hashes[rows]) || is_among(hashes, input$hashes) ||
      (is.infinite(probe_size) && is_among(input$hashes, hashes))
  )
}

# The candidate's columns: a double matrix or sparse features, or a data frame if the next
# step encodes it.
read_entry_columns <- function(table, blueprint, candidate, rows = NULL) {
  x <- candidate[["values"]] %||% take_columns(table$values, candidate$columns)
  if (!is.null(rows) && length(rows) < nrow(x)) x <- x[rows, , drop = FALSE]
  if (!is.null(candidate[["values"]])) {
    return(x)
  }
  units <- get_entry_columns(blueprint, candidate$entry)$units
  for (name in intersect(names(units), colnames(x))) {
    if (!inherits(x[, name], "difftime")) next
    units(x[[name]]) <- units[[name]]
  }
  steps <- candidate$plan$steps
  is_encoded <- length(steps) > 0 && is_step(steps[[1]], "gower")
  if (is_encoded && is.data.frame(x)) x else as_numeric_matrix(x, table$arg, !is_encoded)
}
