#' Convert data to the input of a clustering method
#'
#' Checks `x`, converts it to a double matrix, and records its columns, its rows and any
#' preprocessing, so that [new_cluster_fit()] can store them. It is for authors of
#' methods: see [define_method()]. A data frame's wholly blank rows and columns are
#' omitted, with a message.
#'
#' @param x A numeric vector, matrix or data frame with observations in rows, a result of
#'   [prepare_features()], or a PCA, whose scores are used.
#' @param finite `TRUE` or `FALSE`: whether a missing or infinite value is an error.
#' @param min_rows A whole number: fewer rows are an error.
#' @param arg A string: the name of `x` in error messages.
#' @return A list of class `steady_points`, with the matrix `values`, its row count `n`,
#'   and the `input` record.
#' @examples
#' mold_features(USArrests)$n
#' @export
mold_features <- function(x, finite = TRUE, min_rows = 1, arg = "x") {
  values <- as_features(x, finite = FALSE, min_rows, arg)
  is_molded <- inherits(x, "steady_points")
  points <- if (is_molded) x else new_points(values, describe_input(x, values))
  if (finite && is.data.frame(x) && anyNA(values)) {
    points <- omit_blank_cells(points, min_rows, arg)
  }
  if (finite) check_values(points$values, arg)
  points
}

# What the core's distance bindings read: the `values`, whether they are `stored`
# distances, `n`, `metric` and `p`. Package code passes this in place of a matrix to skip
# the checks that are meant for users' tables.
new_points <- function(values, input = NULL, metric = "euclidean", p = 2,
                       stored = FALSE) {
  input <- input %||% new_input(values, new_blueprint(describe_columns(values)))
  points <- list(
    values = values, stored = stored, n = input$n, metric = metric, p = p, input = input
  )
  class(points) <- "steady_points"
  points
}

# The input record of the table `x`, whose numeric matrix is `values`.
describe_input <- function(x, values = x) {
  if (inherits(x, "steady_points")) {
    return(x$input)
  }
  rows <- get_mark(x) %||% list()
  blueprint <- rows$blueprint %||%
    new_blueprint(describe_columns(if (identical(ncol(x), ncol(values))) x else values))
  rows$hashes <- rows$hashes %||% if (!is_sparse(values)) hash_rows(values, blueprint)
  if (is.data.frame(x)) rows$name_source <- get_name_source(x)
  new_input(values, blueprint, rows)
}

# - `omitted`: the indices, in the user's table, of rows that were dropped, with their
#   names.
# - `name_source`: "id", "automatic" for a data frame's row numbers, or NULL.
new_input <- function(values, blueprint, rows = list()) {
  size <- dim(values)
  names <- dimnames(values)
  if (!length(rows$hashes) %in% c(0, size[[1]])) {
    stop("`rows$hashes` has the wrong length.")
  }
  list(
    n = size[[1]], n_features = size[[2]], row_names = names[[1]], features = names[[2]],
    omitted = rows$omitted, hashes = rows$hashes,
    name_source = rows$name_source, blueprint = blueprint
  )
}

# Returns the input record without the rows at `indices`, which join `omitted`.
omit_input_rows <- function(input, indices) {
  if (length(indices) == 0) {
    return(input)
  }
  omitted <- stats::setNames(
    match(indices, get_table_rows(input)), input$row_names[indices]
  )
  input[c("n", "row_names", "hashes", "omitted")] <- list(
    input$n - length(indices), input$row_names[-indices], input$hashes[-indices],
    sort(c(input$omitted, omitted))
  )
  input
}

omit_rows <- function(points, indices) {
  if (length(indices) > 0) {
    points$values <- take_rows(points, -indices)
    points$input <- omit_input_rows(points$input, indices)
    points$n <- points$input$n
  }
  points
}

take_rows <- function(points, rows) drop_blueprint(points$values[rows, , drop = FALSE])
