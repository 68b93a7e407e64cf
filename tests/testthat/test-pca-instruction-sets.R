test_that("the components of ratings are bit-identical at each instruction set", {
  skip_on_cran()
  set.seed(1)
  shapes <- list(c(80, 6), c(2000, 40), c(30, 300))
  tables <- lapply(shapes, function(shape) {
    matrix(as.double(sample.int(5, prod(shape), replace = TRUE)), shape[[1]])
  })
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(tables, path)
  script <- paste(
    "path <- commandArgs(TRUE);",
    "saveRDS(lapply(readRDS(path), function(x) steadyclust::fit_pca(x)$x), path)"
  )
  withr::with_envvar(
    c(
      STEADYCLUST_SIMD = "baseline",
      R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep)
    ),
    system2(file.path(R.home("bin"), "Rscript"), shQuote(c("-e", script, path)))
  )
  expect_identical(readRDS(path), lapply(tables, function(x) fit_pca(x)$x))
})
