# A result that is a few tables prints them to the console, and knits them as Markdown.
# Each section is a `title`, a data frame of text (`table`) and a `note`; any may be NULL.

new_section <- function(title, table = NULL, note = NULL) {
  list(title = title, table = table, note = note)
}

# A matrix of text, after a column of labels.
new_text_table <- function(heading, labels, cells, columns = colnames(cells)) {
  cells <- matrix(cells, length(labels), length(columns))
  table <- c(
    list(as.character(labels)), lapply(seq_along(columns), function(j) cells[, j])
  )
  list2DF(stats::setNames(table, c(heading, columns)))
}

# Offers `sections` to capture_sections(), which takes them instead of the console.
is_output_captured <- function(sections) {
  condition <- rlang::cnd("steadyclust_output", sections = sections)
  withRestarts(!is.null(signalCondition(condition)), skip_output = function() TRUE)
}

# Plain lines on standard output, so that they knit as they print.
print_lines <- function(...) {
  if (is_output_captured(list(new_section(NULL, note = c(...))))) {
    return(invisible())
  }
  writeLines(strwrap(c(...), width = getOption("width"), exdent = 2))
}

print_first_clusters <- function(by_cluster, digits, max_count = 20) {
  print(utils::head(by_cluster, max_count), digits = digits, row.names = FALSE)
  hidden_count <- nrow(by_cluster) - max_count
  if (hidden_count > 0) {
    print_lines(paste("and", format_count(hidden_count, "more cluster")))
  }
}

# Columns that do not fit the console go on below, under the same labels.
print_sections <- function(sections) {
  if (is_output_captured(sections)) {
    return(invisible())
  }
  for (i in seq_along(sections)) {
    section <- sections[[i]]
    if (i > 1) cat("\n")
    print_lines(section$title)
    table <- section$table
    if (!is.null(table)) {
      cells <- matrix(as.character(unlist(table[-1])), nrow(table), ncol(table) - 1)
      dimnames(cells) <- list(table[[1]], names(table)[-1])
      print(cells, quote = FALSE, right = TRUE, print.gap = 2)
    }
    if (!is.null(section$note)) print_lines(section$note)
  }
}
