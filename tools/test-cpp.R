# Runs the core's unit tests in tests/cpp/, which use testthat's Catch support. They are
# linked with the objects that `make install` leaves in src/, so installing the package
# does not compile them.
objects <- sub("[.]cpp$", ".o", Sys.glob("src/*/*.cpp"))
objects <- objects[!startsWith(objects, "src/bindings/")]
if (!all(file.exists(objects))) stop("src/ has no objects. Run `make install` first.")

build_directory <- "build/cpp-tests"
unlink(build_directory, recursive = TRUE)
dir.create(build_directory, recursive = TRUE)
invisible(file.copy(Sys.glob("tests/cpp/*"), build_directory))
include_flags <- paste0("-I", shQuote(c(
  normalizePath("src"), system.file("include", package = "testthat", mustWork = TRUE)
)))
writeLines(
  c(
    "CXX_STD = CXX17",
    "all: $(SHLIB)",
    paste(c("PKG_CPPFLAGS =", include_flags), collapse = " "),
    paste(
      c(
        "PKG_LIBS =", file.path("../..", objects),
        utils::capture.output(RcppParallel::RcppParallelLibs())
      ),
      collapse = " "
    ),
    # Optimising Catch takes longer than running the tests.
    "runner.o: ALL_CXXFLAGS += -O0"
  ),
  file.path(build_directory, "Makevars")
)

setwd(build_directory)
library_path <- paste0("runner", .Platform$dynlib.ext)
status <- tools::Rcmd(c("SHLIB", "-o", library_path, "runner.cpp"), stdout = FALSE)
if (status != 0) stop("Compiling tests/cpp/runner.cpp failed.")
test_library <- dyn.load(normalizePath(library_path))
run_tests <- getNativeSymbolInfo("run_testthat_tests", test_library)
if (!.Call(run_tests, FALSE)) quit(status = 1)
