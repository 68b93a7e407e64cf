# Runs calibration studies, from the repository's root.
#
#   Rscript bench/checks/calibration/run.R [STUDY ...] [--fraction=0.1] [--design=REGEX]
#   Rscript bench/checks/calibration/run.R --document
#
# A study is a file studies/STUDY.R whose last expression is
# `list(title = , method = , designs = list(define_design(), ...))`, with
# `has_lower_bound = FALSE` if its tests are conservative by construction. A run updates
# results/STUDY.csv, unless `--fraction` shortens it, and fails if a rate is outside its
# bounds. `--document` rebuilds docs/calibration.md from the saved results.
library(steadyclust)

study_directory <- "bench/checks/calibration"
for (file in c("harness.R", "document.R")) source(file.path(study_directory, file))

arguments <- commandArgs(trailingOnly = TRUE)
get_option <- function(name) {
  prefix <- paste0("--", name, "=")
  values <- substring(arguments[startsWith(arguments, prefix)], nchar(prefix) + 1)
  if (length(values) > 0) values[[1]]
}
load_study <- function(name) {
  source(file.path(study_directory, "studies", paste0(name, ".R")), new.env())$value
}
get_result_path <- function(name) {
  file.path(study_directory, "results", paste0(name, ".csv"))
}

# Keeps the saved rows of those designs in `labels` that were not run.
save_results <- function(results, path, labels) {
  if (file.exists(path)) {
    saved <- utils::read.csv(path)
    results <- rbind(results, saved[saved$design %in% setdiff(labels, results$design), ])
  }
  utils::write.csv(
    results[order(match(results$design, labels)), ], path, row.names = FALSE
  )
}

run_study <- function(name) {
  study <- load_study(name)
  designs <- Filter(
    function(design) grepl(get_option("design") %||% "", design$label), study$designs
  )
  fraction <- as.numeric(get_option("fraction") %||% 1)
  labels <- vapply(study$designs, `[[`, "", "label")
  results <- do.call(rbind, lapply(designs, function(design) {
    rows <- run_design(design, fraction, !isFALSE(study$has_lower_bound))
    if (fraction >= 1) save_results(rows, get_result_path(name), labels)
    rows
  }))
  writeLines(format_study(study, results))
  are_within_bounds(results)
}

all_studies <- sub("\\.R$", "", list.files(file.path(study_directory, "studies")))
if ("--document" %in% arguments) {
  finished <- all_studies[file.exists(get_result_path(all_studies))]
  write_document(lapply(finished, function(name) {
    format_study(load_study(name), utils::read.csv(get_result_path(name)))
  }))
} else {
  selected <- arguments[!startsWith(arguments, "--")]
  passed <- vapply(if (length(selected) > 0) selected else all_studies, run_study, NA)
  if (!all(passed)) quit(status = 1)
}
