# Why a table has no entry in a blueprint, and the remedy.

abort_no_entry <- function(fault, table, blueprint) {
  arg <- table$arg
  if (fault == "columns") abort_unmatched_columns(table, blueprint)
  literal_remedy <-
    "If it is already on the scale of the fit's data, give {.code I({arg})}."
  if (fault == "mark") {
    abort("scale", c(
      "{.arg {arg}} was prepared or scaled on its own, unlike the fit's data.",
      i = if (is.na(blueprint$default_entry)) {
        "Pass the raw rows through {.code prepare_features(like = fit)}."
      } else {
        "Give the raw rows, which are then treated like the fit's data."
      },
      i = literal_remedy
    ))
  }
  is_external <- function(step) isTRUE(step[["is_external"]])
  if (!any(vapply(blueprint$steps, is_external, NA))) {
    if (has_step(blueprint, "project") && is.na(blueprint$default_entry)) {
      abort_not_scores(arg)
    }
    abort_unmatched_columns(table, blueprint)
  }
  abort("scale", c(
    "The fit's data came from {.fn scale}, and {.arg {arg}} may be scaled or unscaled.",
    i = "If it is raw data, give {.code prepare_features({arg}, like = fit)}.",
    i = literal_remedy
  ))
}

abort_unmatched_columns <- function(table, blueprint) {
  arg <- table$arg
  entry <- if (table$is_literal) get_stage_entry(blueprint, "features") else 0L
  expected <- get_entry_columns(blueprint, entry)
  names <- expected$names[plan_steps(blueprint, entry)$inputs]
  actual <- colnames(table$values)
  if (is.null(names) || is.null(actual)) {
    abort("columns", paste(
      "{.arg {arg}} has {format_count(ncol(table$values), 'column')},",
      "and the fit's data had {expected$count}."
    ))
  }
  absent <- which(!names %in% actual)
  if ("PC1" %in% names[absent]) abort_not_scores(arg)
  if (length(absent) > 0) {
    abort("columns", c(
      "{.arg {arg}} lacks {format_indices('column', absent, names)}.",
      i = "Columns are matched by name, and it has {format_list(actual)}."
    ), columns = names[absent])
  }
  repeated <- intersect(names, expected$names[duplicated(expected$names)])
  owner <- if (length(repeated) > 0) "The fit's data" else paste0("`", arg, "`")
  if (length(repeated) == 0) repeated <- intersect(names, actual[duplicated(actual)])
  abort("columns", c(
    "{owner} has more than one column called {format_list(repeated)}.",
    i = "Give exactly the fit's columns in its order, or make the names unique."
  ), columns = repeated)
}
