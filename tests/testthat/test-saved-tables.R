# A table as people really save it, read by the usual readers: the same clusters, or an
# error that names the cause.

skip_if_not_installed("readr")

make_survey <- function() {
  x <- round(make_three_groups(), 2)
  data.frame(name = paste0("Zo\u00eb ", 1:90), sleep = x[, "a"], stress = x[, "b"])
}

write_temporary_csv <- function(lines, ending = "\n") {
  file <- withr::local_tempfile(fileext = ".csv", .local_envir = parent.frame())
  writeBin(charToRaw(enc2utf8(paste0(lines, ending, collapse = ""))), file)
  file
}

format_survey_lines <- function(write = readr::format_csv) {
  strsplit(write(make_survey()), "\n")[[1]]
}

find_labels <- function(table, ...) {
  withr::local_seed(1)
  unname(cluster_labels(find_clusters(table, id = "name", k = 3, ...)))
}

read_quietly <- function(file) {
  suppressWarnings(suppressMessages(readr::read_csv(file, show_col_types = FALSE)))
}

test_that("line ends, marks, blank lines and semicolons change nothing", {
  expected <- find_labels(make_survey())
  lines <- format_survey_lines()
  files <- list(
    write_temporary_csv(lines, "\r\n"),
    write_temporary_csv(c(lines[1:9], "", lines[-(1:9)], "")),
    write_temporary_csv(c(lines[[1]], gsub(",", ", ", lines[-1])))
  )
  for (file in files) {
    expect_identical(find_labels(read.csv(file, encoding = "UTF-8")), expected)
    expect_identical(find_labels(read_quietly(file)), expected)
  }
  marked <- write_temporary_csv(c(paste0("\ufeff", lines[[1]]), lines[-1]))
  expect_identical(find_labels(read_quietly(marked)), expected)
  european <- write_temporary_csv(format_survey_lines(readr::format_csv2))
  expect_identical(find_labels(read.csv2(european, encoding = "UTF-8")), expected)
})

test_that("a table read the wrong way gets the cause", {
  lines <- format_survey_lines()
  european <- write_temporary_csv(format_survey_lines(readr::format_csv2))
  expect_refused(find_labels(read.csv(european, sep = ";")), "type", "decimal comma")
  expect_refused(find_labels(read_quietly(european)), "argument", "separator")
  for (mark in c(".", "\u00a0")) {
    grouped <- c("name;pay", "Al;922,5", paste0(c("Bo;1", "Cy;2"), mark, "234,50"))
    table <- read.csv2(write_temporary_csv(grouped), encoding = "UTF-8")
    expect_refused(find_labels(table), "type", "234,50.*thousands")
  }
  titled <- write_temporary_csv(c("Survey 2026,,", ",,", lines))
  expect_refused(find_labels(read.csv(titled)), "argument", "title")
  coded <- write_temporary_csv(replace(lines, 5, "Al,n/a,3"))
  expect_refused(find_labels(read.csv(coded)), "type", '"n/a"')
  units <- write_temporary_csv(append(lines, ",hours,points", 1))
  expect_refused(find_labels(read_quietly(units)), "id", "row 1.*units")
  trailing <- write_temporary_csv(paste0(lines, ","))
  expect_message(labels <- find_labels(read.csv(trailing)), 'blank column "X"')
  expect_identical(labels, find_labels(make_survey()))
  expect_refused(
    find_labels(read_quietly(write_temporary_csv(lines[[1]]))), "size", "no rows"
  )
  expect_refused(find_clusters(read_quietly(european), id = 1), "size", "separator")
})

test_that("a spreadsheet's empty rows are named, and never become observations", {
  table <- read.csv(
    write_temporary_csv(c(format_survey_lines(), ",,", ",,")), encoding = "UTF-8"
  )
  for (na in c("fail", "omit", "impute")) {
    expect_message(groups <- find_labels(table, na = na), "blank rows 91 and 92")
    expect_identical(groups, find_labels(make_survey())[1:92])
  }
})

test_that("a row of totals does not become an observation", {
  totals <- paste(c("Total", round(colSums(make_survey()[-1]), 1)), collapse = ",")
  table <- read_quietly(write_temporary_csv(c(format_survey_lines(), totals)))
  expect_refused(find_labels(table), "total", '"Total".*I\\(x\\)')
  expect_refused(find_labels(table, features = 3:2), "total")
  expect_length(find_labels(I(table), features = 3:2), 91)
  # In centred data the last row is minus the sum of the others.
  expect_no_error(prepare_features(scale(make_three_groups())))
})

test_that("accented categories work as read.csv() gives them, in no declared encoding", {
  towns <- c("Z\u00fcrich", "Gen\u00e8ve", "Bern")
  lines <- paste0(format_survey_lines(), ",", c("town", rep(towns, each = 30)))
  table <- read.csv(write_temporary_csv(lines))
  result <- withr::with_seed(1, find_clusters(table, 2:3, k = 3, outcomes = "town"))
  expect_identical(cluster_agreement(result, table$town)$ari, 1)
  expect_identical(as_partition(table$town)$id, rep(3:1, each = 30))
  expect_output(print(summary(result)), "Bern")
})
