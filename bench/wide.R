# Rscript bench/wide.R  [START OF A TASK'S NAME ...]
# Times every export against its reference, through each interface and on many shapes.

source("bench/cases.R")
suppressPackageStartupMessages(library(mclust))
source("bench/wide/task.R")
for (file in list.files("bench/wide", "^[0-9]", full.names = TRUE)) source(file)
load_references()

simulate_groups <- function(rows, p = 10, k = 5) {
  overlapping_groups(rows, p, k, seed = 7)[, , drop = FALSE]
}
simulate_ratings <- function(rows) {
  pmin(pmax(round(3 + 1.5 * simulate_groups(rows)), 1), 5)
}

# Each takes a task's usual number of rows.
shapes <- list(
  iris = function(rows) as.matrix(iris[1:4]),
  usual = simulate_groups,
  `10x rows` = function(rows) simulate_groups(10 * rows),
  `1 col` = function(rows) simulate_groups(rows, 1),
  `2 cols` = function(rows) simulate_groups(rows, 2),
  wide = function(rows) simulate_groups(100, 2000),
  `k = 100` = function(rows) simulate_groups(max(rows, 400), k = 100),
  ties = simulate_ratings,
  `no groups` = function(rows) matrix(runif(rows * 10), rows),
  real = function(rows) {
    data("Satellite", package = "mlbench", envir = environment())
    unname(as.matrix(Satellite[seq_len(min(rows, nrow(Satellite))), 1:36]))
  },
  integer = function(rows) array(as.integer(1e4 * simulate_groups(rows)), c(rows, 10)),
  frame = function(rows) as.data.frame(simulate_groups(rows)),
  tibble = function(rows) tibble::as_tibble(as.data.frame(simulate_groups(rows))),
  dist = function(rows) dist(simulate_groups(rows))
)

# A result is the same whichever kind of table it was made from.
section_shapes <- list(
  wide = names(shapes), alone = c("iris", "usual", "10x rows", "1 col", "wide", "k = 100")
)

# The ratio, with a star where we take under a millisecond; or, for a task without a
# reference, the milliseconds.
measure_wide_cell <- function(task, shape) {
  if (isFALSE(task[[shape]])) {
    return("")
  }
  set.seed(1)
  x <- shapes[[shape]](task$rows)
  k <- if (shape == "k = 100") 100 else 5
  given <- suppressMessages(suppressWarnings(task$given(x, k)))
  silence_conditions <- function(f) {
    function(x) suppressMessages(suppressWarnings(f(x, given)))
  }
  case <- list(
    name = shape, peer = silence_conditions(task$peer),
    ours = silence_conditions(task$ours)
  )
  case$agree <- task$agree
  case$ours(x)
  if (is.null(task$peer)) {
    return(show_number(1000 * time_call(case$ours, x, at_least = 0.1)$seconds))
  }
  # A first call can load a package or compile a function.
  if (shape == names(shapes)[[1]]) case$peer(x)
  seconds <- time_alternately(case, x, rounds = 3, at_least = 0.03, long = 0.3)
  ratio <- seconds[["peer"]] / seconds[["ours"]]
  paste0(show_ratio(ratio), if (seconds[["ours"]] < 1e-3) "*")
}

starts <- commandArgs(trailingOnly = TRUE)
writeLines(table_head("function", "usual rows", names(shapes)))
is_selected <- function(name) length(starts) == 0 || any(startsWith(name, starts))
for (name in Filter(is_selected, names(wide_tasks))) {
  task <- wide_tasks[[name]]
  section <- if (is.null(task$peer)) "alone" else "wide"
  cells <- vapply(section_shapes[[section]], function(shape) {
    tryCatch(measure_wide_cell(task, shape), error = function(error) {
      message(name, ", ", shape, ": ", conditionMessage(error))
      if (startsWith(conditionMessage(error), "The answers differ")) "differs" else "none"
    })
  }, "")
  cells <- replace(cells[names(shapes)], !names(shapes) %in% names(cells), "")
  writeLines(table_row(name, show_number(task$rows), cells))
}
