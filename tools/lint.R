# Rscript tools/lint.R [FILE ...]
# Lints the given R files, or all in the repository. The package must be installed.

files <- commandArgs(trailingOnly = TRUE)
if (length(files) == 0) {
  files <- system("git ls-files '*.R' 'vignettes/sources/*.Rmd'", intern = TRUE)
}
files <- setdiff(files, "R/RcppExports.R")
# The usage linter resolves names in the namespace, and ignores a failure to load it.
invisible(loadNamespace("steadyclust"))
lints <- parallel::mclapply(files, lintr::lint, mc.cores = parallel::detectCores())
for (lint in unlist(lints, recursive = FALSE)) {
  cat(lint$filename, ":", lint$line_number, ": ", lint$message, "\n", sep = "")
}
cat(sum(lengths(lints)), "lints in", length(files), "files\n")
quit(status = as.integer(any(lengths(lints) > 0)))
