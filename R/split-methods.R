# Printing, plotting and tidying a result of test_split().

describe_split_test <- function(x) {
  if (x$k == 1) {
    return("There is no evidence against a single Gaussian.")
  }
  paste0(
    sum(x$splits$significant), " of ", format_count(nrow(x$splits), "split"),
    if (x$k == 2) " is" else " are", " significant at a family-wise level of ", x$alpha,
    ", which separates ", x$k, " groups. That rules out one Gaussian, but not other",
    " unimodal distributions."
  )
}

format_split_names <- function(splits) {
  paste(truncate_text(splits$left, 24), "|", truncate_text(splits$right, 24))
}

build_split_test_sections <- function(x) {
  splits <- x$splits
  cells <- cbind(
    Rows = format_integers(splits$size), index = format_fixed(splits$cluster_index),
    "null index" = format_fixed(splits$null_index),
    p = format_simulated_p(splits$p_raw, x$reps),
    "adjusted p" = if (nrow(splits) > 1) format_fixed(splits$p_value)
  )
  list(new_section(
    c(
      paste("Split test of", format_input(x$input)),
      paste(format_count(x$reps, "Gaussian data set"), "simulated for each split.")
    ),
    new_text_table("Split", format_split_names(splits), cells),
    c(
      "The index is the share of the sum of squares within the two sides.",
      describe_split_test(x),
      if (anyNA(splits$p_raw)) "A split of too few rows, or of equal rows, is not tested."
    )
  ))
}

#' @export
print.steady_split_test <- function(x, ...) {
  print_sections(build_split_test_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_split_test <- function(x, ...) {
  knit_sections(x, build_split_test_sections(x))
}

#' @export
tidy.steady_split_test <- function(x, ...) x$splits

#' @rdname test_split
#' @param object A result of `test_split()`.
#' @exportS3Method ggplot2::autoplot steady_split_test
autoplot.steady_split_test <- function(object, ...) {
  check_dots_empty(...)
  splits <- utils::head(object$splits[!is.na(object$splits$p_raw), ], 12)
  if (nrow(splits) == 0) abort("size", "No split of {.arg object} was tested.")
  titles <- make.unique(paste0(
    format_split_names(splits), "\np ",
    format_simulated_p(splits$p_raw, object$reps, "= ")
  ), " ")
  splits$panel <- factor(titles, titles)
  data <- data.frame(
    panel = rep(splits$panel, each = object$reps),
    cluster_index = as.vector(object$null_indices[, splits$split])
  )
  build_null_histograms(data, splits, "cluster_index", bins = 50) +
    build_titles(
      x = "Cluster index (lower is a stronger split)", y = "Simulated Gaussian data sets",
      caption = "The red line is the data. The p-values are not adjusted."
    )
}
