# Runs a method without a native adapter on the samples that the core draws.

# The core calls this for each sample. For each k it returns labels, or why there are
# none.
call_on_sample <- function(job, values, rows, cols) {
  method <- job$method
  data <- build_sample_data(method$points, values, rows, cols)
  lapply(job$k, function(k) {
    k <- if (k > 0) k
    fit <- tryCatch(list(method$call(data, k)), error = conditionMessage)
    if (is.character(fit)) {
      return(fit)
    }
    if (is.null(fit[[1]])) {
      return("The function returned NULL.")
    }
    id <- parse_returned_labels(fit[[1]], k, length(rows), method$noise)$id
    if (all(is.na(id))) "The function labelled no row." else replace(id, is.na(id), 0L)
  })
}

# As x[rows, cols] would be. A simulated row has index 0, and has no name.
build_sample_data <- function(points, values, rows, cols) {
  input <- points$input
  row_names <- if (all(rows > 0)) input$row_names[rows]
  if (points$stored) {
    return(structure(
      values,
      Size = length(rows), Labels = row_names, Diag = FALSE, Upper = FALSE,
      method = points$metric, class = "dist"
    ))
  }
  features <- if (length(cols) > 0) input$features[cols] else input$features
  if (length(row_names) + length(features) > 0) {
    dimnames(values) <- list(row_names, features)
  }
  values
}

parse_returned_labels <- function(fit, k, rows, noise) {
  cut <- if (has_multiple_k(fit)) k
  partition <- as_partition(fit, cut, noise = noise, arg = "FUN(x, k)")
  if (length(partition$id) != rows) {
    abort("size", c(
      "{.arg FUN} returned {length(partition$id)} label{?s} for {rows} rows.",
      i = "It must cluster the rows of the data that it is given."
    ))
  }
  partition
}
