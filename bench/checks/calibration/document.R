# Writes the studies' results into docs/calibration.md.

format_percent <- function(rates, decimals = 1) {
  ifelse(is.na(rates), "", sprintf("%.*f%%", decimals, 100 * rates))
}

# A row for each design and a column for each procedure.
format_result_table <- function(results) {
  cells <- paste0(
    format_percent(results$rate), ifelse(results$is_within_bounds, "", "\\*"),
    ifelse(is.na(results$power), "", paste0(" (", format_percent(results$power, 0), ")"))
  )
  designs <- unique(results$design)
  procedures <- unique(results$procedure)
  table <- matrix("", length(designs), length(procedures))
  table[cbind(match(results$design, designs), match(results$procedure, procedures))] <-
    cells
  set_counts <- format(results$set_count[match(designs, results$design)], big.mark = ",")
  rows <- rbind(
    c("design", "sets", procedures), c(":--", rep("--:", length(procedures) + 1)),
    cbind(designs, trimws(set_counts), table)
  )
  paste0("| ", apply(rows, 1, paste, collapse = " | "), " |")
}

format_study <- function(study, results) {
  captions <- c(level = "Level, with power in parentheses:", coverage = "Coverage:")
  tables <- lapply(intersect(names(captions), results$measure), function(measure) {
    table <- format_result_table(results[results$measure == measure, ])
    c(captions[[measure]], "", table, "")
  })
  c(paste("##", study$title), "", strwrap(study$method, 92), "", unlist(tables))
}

# Replaces everything after the marker line of `path`.
write_document <- function(sections, path = "docs/calibration.md") {
  lines <- readLines(path)
  marker_index <- grep("^<!-- Generated", lines)
  writeLines(c(lines[seq_len(marker_index)], "", utils::head(unlist(sections), -1)), path)
}
