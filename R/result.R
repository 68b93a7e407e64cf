# What every result shares: an input record and a format version.

# Raise this, with a migration in upgrade_result(), when a saved result would otherwise
# stop working.
format_version <- 2L

# `class` is this package's, then the reference's.
new_result <- function(fields, class) {
  if (!is.list(fields) || !rlang::is_named(fields) || !is.character(class)) {
    stop("A result needs a named list of `fields`, and a `class`.")
  }
  fields$format_version <- format_version
  class(fields) <- class
  fields
}

# NULL for labels, and for other packages' fits.
get_input <- function(result) {
  if (is.data.frame(result) || !(is.list(result) || inherits(result, "dist"))) {
    return(NULL)
  }
  result <- upgrade_result(result)
  attr(result, "input", exact = TRUE) %||% if (is.list(result)) result[["input"]]
}

# A `dist` or an `hclust` has no field for the input record, and stays identical to the
# reference's unless its data was preprocessed. This is its "input" attribute.
as_input_attribute <- function(input) {
  is_preprocessed <- length(input$blueprint$steps) > 0 || length(input$omitted) > 0
  if (is_preprocessed) {
    c(input[names(input) != "format_version"], format_version = format_version)
  }
}

# The name of the distance that `fit` was made with, if it records one.
get_metric <- function(fit) {
  if (is.list(fit) && !is.data.frame(fit)) fit[["metric"]] %||% fit[["dist.method"]]
}
