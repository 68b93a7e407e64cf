# Regenerates src/RcppExports.cpp and R/RcppExports.R. Rcpp::compileAttributes() scans
# only the top level of src/, so it runs on a temporary package with the bindings there.
staging_directory <- tempfile("bindings")
for (directory in c("src", "R")) {
  dir.create(file.path(staging_directory, directory), recursive = TRUE)
}
# Without LinkingTo, the generated file does not include Eigen, which no binding uses.
write.dcf(
  read.dcf("DESCRIPTION", c("Package", "Imports")),
  file.path(staging_directory, "DESCRIPTION")
)
stopifnot(
  file.copy("NAMESPACE", staging_directory),
  file.copy(Sys.glob("src/bindings/*.cpp"), file.path(staging_directory, "src"))
)
# The order of the exports follows the collation of the file names.
invisible(Sys.setlocale("LC_COLLATE", "C"))
Rcpp::compileAttributes(staging_directory)

# An unchanged file keeps its modification time, so it is not recompiled.
for (path in c("src/RcppExports.cpp", "R/RcppExports.R")) {
  generated <- readLines(file.path(staging_directory, path))
  if (!file.exists(path) || !identical(generated, readLines(path))) {
    writeLines(generated, path)
  }
}
