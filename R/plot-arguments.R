# Checks of the arguments that several plots share.

check_plot_choice <- function(what, choices) {
  if (is_string(what)) {
    what <- c(choices[tolower(choices) == tolower(what)], what)[[1]]
  }
  check_choice(what, choices, arg = "what")
}

# For methods whose second argument is the data, which may also be a plot's name.
# Without either, the first of `choices` is drawn.
resolve_plot_request <- function(data, what, choices) {
  if (is_string(data) && is.null(what)) {
    return(resolve_plot_request(NULL, data, choices))
  }
  if (identical(what, "centers")) what <- "centres"
  what <- what %||% if (is.null(data)) choices[[1]] else "clusters"
  list(data = data, what = check_plot_choice(what, choices))
}

# A table keeps its class when rows or columns are taken from it.
check_has_columns <- function(table, columns) {
  absent <- setdiff(columns, names(table))
  if (length(absent) > 0) {
    columns <- format_indices("column", seq_along(absent), absent)
    abort("columns", "To be plotted, the table needs {columns}.")
  }
  if (nrow(table) == 0) abort("size", "The table has no rows to plot.")
}

get_stored_data <- function(fit, arg) {
  data <- if (is.list(fit) && !is.data.frame(fit)) upgrade_result(fit)[["data"]]
  if (is.null(data)) {
    abort("argument", c(
      "{.arg {arg}} is needed, since this clustering does not keep its data.",
      i = "Give the data that was clustered, a PCA of it, or its distances."
    ))
  }
  input <- get_input(fit)
  has_input <- is.matrix(data) && !is.null(input$blueprint) && is.null(get_mark(data))
  if (has_input) new_features(data, input$blueprint, input) else data
}
