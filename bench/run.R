# Rscript bench/run.R [--scale] [--dry] [--rounds=3] [NAME ...]; see README.md.

source("bench/cases.R")

measure_speed_row <- function(case, rounds) {
  seconds <- time_alternately(case, case$data(), rounds)
  ratio <- seconds[["peer"]] / seconds[["ours"]]
  row <- table_row(
    case$title, case$against, vapply(seconds, show_number, ""), show_ratio(ratio)
  )
  c(row, format_target(paste0(case$target, "x"), ratio >= case$target))
}

# Runs in a process of its own, whose peak is then this case's alone.
measure_scale <- function(name, share) {
  source("bench/cases.R")
  case <- scale_cases[[name]]
  x <- case$data(case$rows * share)
  c(seconds = time_call(case$ours, x, 1e-9)$seconds, gb = get_peak_memory_gb())
}

measure_scale_row <- function(case, rounds) {
  tenth <- callr::r(measure_scale, list(case$name, 0.1))
  full <- callr::r(measure_scale, list(case$name, 1))
  row <- table_row(
    case$title, show_number(full[["seconds"]]),
    show_ratio(full[["seconds"]] / tenth[["seconds"]]), sprintf("%.2f", full[["gb"]])
  )
  c(row, format_target(paste(case$limit_gb, "GB"), full[["gb"]] <= case$limit_gb))
}

arguments <- commandArgs(trailingOnly = TRUE)
prefixes <- grep("^--", arguments, value = TRUE, invert = TRUE)
rounds <- parse_round_count(arguments)
suite <- if ("--scale" %in% arguments) {
  list(
    section = "scale", cases = scale_cases, row = measure_scale_row,
    head = table_head("work", "seconds", "over n / 10", "peak GB")
  )
} else {
  list(
    section = "speed", cases = speed_cases, row = measure_speed_row,
    head = table_head("work", "peer", "peer, s", "steadyclust, s", "ratio")
  )
}

selected <- Filter(
  function(case) length(prefixes) == 0 || any(startsWith(case$name, prefixes)),
  suite$cases
)
if (length(selected) == 0) stop("The cases are: ", toString(names(suite$cases)))

writeLines(suite$head)
for (case in selected) {
  row <- suite$row(case, rounds)
  writeLines(paste(row, collapse = " "))
  if (!"--dry" %in% arguments) {
    write_row(suite$section, suite$head, row[[1]], vapply(suite$cases, `[[`, "", "title"))
    write_machine()
  }
}
