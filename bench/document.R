# The generated parts of the page stand between <!-- name --> and <!-- /name -->.

performance_page <- "docs/performance.md"

find_section_bounds <- function(lines, name) {
  bounds <- match(sprintf(c("<!-- %s -->", "<!-- /%s -->"), name), lines)
  if (anyNA(bounds)) stop(performance_page, " has no section ", name, call. = FALSE)
  bounds
}

write_section <- function(name, text) {
  lines <- readLines(performance_page)
  bounds <- find_section_bounds(lines, name)
  writeLines(
    c(lines[seq_len(bounds[[1]])], text, lines[bounds[[2]]:length(lines)]),
    performance_page
  )
}

table_row <- function(...) paste("|", paste(c(...), collapse = " | "), "|")

table_head <- function(...) c(table_row(...), paste0(strrep("|---", length(c(...))), "|"))

# Replaces the row with the same first cell, and keeps the rows in the order of `keys`.
write_row <- function(name, head, row, keys) {
  lines <- readLines(performance_page)
  bounds <- find_section_bounds(lines, name)
  rows <- c(row, lines[bounds[[1]]:bounds[[2]]])
  first_cells <- sub("^\\| (.*?) \\|.*", "\\1", rows, perl = TRUE)
  write_section(name, c(head, rows[stats::na.omit(match(keys, first_cells))]))
}

write_machine <- function() {
  processor <- grep("^model name", readLines("/proc/cpuinfo"), value = TRUE)[1]
  write_section("machine", sprintf(
    "%s, %d threads, %s kernels; R %s with %s; %s.",
    sub(".*: ", "", processor), steadyclust:::get_thread_count(),
    steadyclust:::cpp_get_simd_level(), getRversion(),
    basename(extSoftVersion()[["BLAS"]]),
    system2("g++", "--version", stdout = TRUE)[[1]]
  ))
}

# For the console. The page holds only measurements.
format_target <- function(target, is_met) {
  paste0("target ", target, if (!is_met) ", not met")
}
