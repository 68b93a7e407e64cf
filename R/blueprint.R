# A blueprint records preprocessing as an ordered list of steps. mold_features() and
# prepare_features() build one, every result stores it in its input record, and
# apply_blueprint() runs it on another table.
#
# An *entry* is the number of steps that a table has already passed through: 0 for raw
# data, and the step count for data in the clustered space.

default_layout <- list(id = NULL, observations = "rows", assay = NULL, na = "fail")

# `source` describes the raw table's columns, and `layout` how it was read.
# `default_entry` is the entry of an unmarked table of new rows, or NA if it is ambiguous.
new_blueprint <- function(source, layout = default_layout, steps = list(),
                          default_entry = 0L) {
  is_valid <- is.numeric(source$count) &&
    identical(names(layout), names(default_layout)) &&
    is.list(steps) && is.integer(default_entry)
  if (!is_valid) stop("A blueprint's `source`, `layout`, `steps` or entry is invalid.")
  blueprint <- list(
    source = source, layout = layout, steps = steps, default_entry = default_entry
  )
  class(blueprint) <- "steady_blueprint"
  blueprint
}

# `names` is NULL for unnamed columns. `units` and `labels` are named vectors: the unit of
# each difftime column, and the variable label of each column that has one.
new_columns <- function(names, count = length(names), units = NULL, labels = NULL) {
  list(names = names, count = count, units = units, labels = labels)
}

describe_columns <- function(x) {
  if (!is.data.frame(x)) {
    return(new_columns(colnames(x), ncol(x)))
  }
  has_attributes <- lengths(lapply(x, attributes)) > 0
  if (!any(has_attributes)) {
    return(new_columns(names(x), length(x)))
  }
  collect_attribute <- function(name) {
    unlist(
      Filter(is_string, lapply(unclass(x)[has_attributes], attr, name, exact = TRUE))
    )
  }
  new_columns(names(x), length(x), collect_attribute("units"), collect_attribute("label"))
}

# Returns `blueprint` with one more step, of class `steady_step_<name>`.
# - `columns` is NULL if output column j depends only on input column j. Each of
#   `parameters` then has one value per column. Otherwise it describes the output.
# - `stage` is "clustered" for a step that follows the prepared features.
# - `description` has phrases for printouts, such as "scaled to unit variance".
# - A field `settings` holds what determines the step besides `parameters`.
# - A field `row_columns` names the per-row data that the step reads: see bind_row_data().
add_step <- function(blueprint, name, parameters = list(), ..., columns = NULL,
                     stage = "features", description = NULL) {
  previous <- get_entry_columns(blueprint)
  step <- list(
    parameters = parameters, ..., is_columnwise = is.null(columns), stage = stage,
    columns = columns %||% new_columns(previous$names, previous$count),
    input_count = previous$count, description = description
  )
  class(step) <- c(paste0("steady_step_", name), "steady_step")
  blueprint$steps[[length(blueprint$steps) + 1]] <- step
  blueprint
}

# `x` has observations in rows.
apply_step <- function(step, x) UseMethod("apply_step")

# The inverse of a columnwise step, or NULL if it has none.
invert_step <- function(step, x) UseMethod("invert_step")

#' @export
invert_step.default <- function(step, x) NULL

is_step <- function(step, name) inherits(step, paste0("steady_step_", name))

find_steps <- function(blueprint, name) {
  steps <- blueprint$steps
  if (length(steps) == 0) integer() else which(vapply(steps, is_step, NA, name))
}

has_step <- function(blueprint, name) length(find_steps(blueprint, name)) > 0

# Whether any step changes values, as opposed to selecting columns.
is_transforming <- function(blueprint) {
  length(blueprint$steps) > length(find_steps(blueprint, "select"))
}

get_entry_columns <- function(blueprint, entry = length(blueprint$steps)) {
  if (entry == 0) blueprint$source else blueprint$steps[[entry]]$columns
}

get_stage_entry <- function(blueprint, stage) {
  stages <- vapply(blueprint$steps, `[[`, "", "stage")
  if (stage == "clustered") {
    length(stages)
  } else {
    match("clustered", stages, length(stages) + 1L) - 1L
  }
}

truncate_blueprint <- function(blueprint, entry) {
  blueprint$steps <- blueprint$steps[seq_len(entry)]
  blueprint
}

describe_steps <- function(blueprint) {
  unlist(lapply(blueprint$steps, `[[`, "description"))
}

# The `steps` that lead from entry `from` to the columns `outputs` of entry `to`, and the
# `inputs`: the column indices at `from` that they read. Selections are folded into
# `inputs`, so a column that a later step discards is never required.
plan_steps <- function(blueprint, from = 0L, to = length(blueprint$steps),
                       outputs = NULL) {
  inputs <- outputs %||% seq_len(get_entry_columns(blueprint, to)$count)
  steps <- list()
  for (step in rev(blueprint$steps[seq_len(to - from) + from])) {
    if (is_step(step, "select")) {
      inputs <- step$indices[inputs]
      next
    }
    if (step$is_columnwise) {
      step$parameters <- lapply(step$parameters, `[`, inputs)
    } else {
      step$outputs <- inputs
      inputs <- seq_len(step$input_count)
    }
    steps <- c(list(step), steps)
  }
  list(steps = steps, inputs = inputs)
}

# Gives each step, as `row_data`, its `row_columns` of a table's `row_data`.
bind_row_data <- function(steps, row_data) {
  lapply(steps, function(step) {
    columns <- intersect(step[["row_columns"]], names(row_data))
    step$row_data <- if (length(columns) > 0) row_data[columns]
    step
  })
}

# The `steps`, for a selection of the rows that they were bound to.
take_step_rows <- function(steps, rows) {
  lapply(steps, function(step) {
    if (!is.null(step[["row_data"]])) step$row_data <- lapply(step$row_data, `[`, rows)
    step
  })
}

run_steps <- function(steps, x, impute = FALSE) {
  for (step in steps) {
    if (impute || !is_step(step, "impute")) x <- apply_step(step, x)
    if (!step$is_columnwise) x <- take_columns(x, step$outputs)
  }
  x
}

# Inverts steps, last first, until one has no inverse. `x` has the columns `outputs` of
# `entry`.
restore_units <- function(x, blueprint, entry = length(blueprint$steps), outputs = NULL) {
  if (is.null(blueprint)) {
    return(x)
  }
  for (step in rev(plan_steps(blueprint, 0L, entry, outputs)$steps)) {
    restored <- invert_step(step, x)
    if (is.null(restored)) break
    x <- restored
  }
  x
}

take_columns <- function(x, indices) {
  if (identical(indices, seq_len(ncol(x)))) x else x[, indices, drop = FALSE]
}
