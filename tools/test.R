# Rscript tools/test.R [REGEX]
# Runs the matching test files against the installed package, and ends with one line of
# counts. In CI a skip is a failure, unless it is for example data that is not there.

# The tests both fork and use callr, which would otherwise hide from parallel that its
# children have ended.
Sys.setenv(NOT_CRAN = "true", PROCESSX_NOTIFY_OLD_SIGCHLD = "true")
filter <- commandArgs(trailingOnly = TRUE)
library(steadyclust)
cat("Kernels:", steadyclust:::cpp_get_simd_level(), "\n")

results <- testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0) filter, reporter = "check",
  package = "steadyclust", load_package = "installed", stop_on_failure = FALSE
)

get_test_status <- function(test) {
  has_result_type <- function(type) {
    vapply(test$results, inherits, NA, paste0("expectation_", type))
  }
  skips <- vapply(test$results[has_result_type("skip")], conditionMessage, "")
  unexpected <- nzchar(Sys.getenv("CI")) & !grepl("STEADYCLUST_DATA", skips)
  if (any(unexpected)) cat("Unexpected skip in ", test$file, ": ", skips, "\n", sep = "")
  if (any(has_result_type("failure"), has_result_type("error"), unexpected)) {
    "failed"
  } else if (length(skips) > 0) {
    "skipped"
  } else {
    "passed"
  }
}

statuses <- vapply(results, get_test_status, "")
counts <- table(factor(statuses, c("passed", "failed", "skipped")))
writeLines(paste(counts, names(counts), collapse = ", "))
quit(status = as.integer(counts[["failed"]] > 0 || counts[["passed"]] == 0))
