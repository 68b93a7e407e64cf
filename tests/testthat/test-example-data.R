# An empty cache, and a mirror directory that contains one small file.
local_mirror <- function(.envir = parent.frame()) {
  mirror <- withr::local_tempdir(.local_envir = .envir)
  path <- file.path(mirror, "students.csv")
  writeLines(c("a,b", "1,2"), path)
  withr::local_envvar(
    R_USER_CACHE_DIR = withr::local_tempdir(.local_envir = .envir), STEADYCLUST_DATA = NA,
    .local_envir = .envir
  )
  withr::local_options(
    steadyclust.mirror = paste0("file://", mirror), .local_envir = .envir
  )
  path
}

make_downloader <- function(path) {
  source <- list(base_url = "file:///nowhere", md5 = unname(tools::md5sum(path)))
  function() suppressMessages(get_example_file("students.csv", source))
}

test_that("a file is downloaded once, and again if the cached copy is damaged", {
  path <- local_mirror()
  students <- make_downloader(path)
  cached <- students()
  expect_identical(dirname(cached), tools::R_user_dir("steadyclust", "cache"))
  writeLines("a,", cached)
  expect_identical(readLines(students()), c("a,b", "1,2"))
  unlink(path)
  expect_identical(students(), cached)
  expect_identical(list.files(get_example_cache()), "students.csv")
})

test_that("a failed or damaged download leaves nothing, and says what to do", {
  path <- local_mirror()
  download <- function(name) suppressMessages(example_data(name))
  expect_refused(download("wellbeing"), "download", "damaged.*STEADYCLUST_DATA")
  unlink(path)
  expect_refused(download("wellbeing"), "download", "datasets/students.csv")
  expect_length(list.files(get_example_cache()), 0)
})

test_that("a download has at least 300 seconds, and its error gives the cause", {
  unlink(local_mirror())
  download <- function() suppressMessages(example_data("wellbeing"))
  for (timeout in c(60, 1000)) {
    withr::local_options(timeout = timeout)
    # The reason is in a warning of download.file(), not in its error.
    pattern <- paste0("No such file.*limit was ", max(timeout, 300), " s")
    expect_refused(download(), "download", pattern)
    expect_identical(getOption("timeout"), timeout)
  }
})

test_that("the cache can be cleared", {
  cached <- make_downloader(local_mirror())()
  expect_identical(clear_example_cache(), cached)
  expect_false(file.exists(cached))
  expect_identical(clear_example_cache(), character())
})

test_that("a supplied file is checked too", {
  path <- local_mirror()
  withr::local_envvar(STEADYCLUST_DATA = dirname(path))
  expect_identical(make_downloader(path)(), path)
  expect_refused(example_data("wellbeing"), "download", "not the published file")
})

test_that("the full TCGA cohort is checked by its shape, and its metadata put in order", {
  path <- file.path(dirname(local_mirror()), "tcga_brca_mini.rda")
  patients <- paste0("p", 1:996)
  tcga_brca_sample_metadata <- data.frame(patient_id = rev(patients), age = 996:1)
  publish <- function(genes) {
    tcga_brca_log2_tpm <- matrix(0L, 996, genes, dimnames = list(patients, NULL))
    save(tcga_brca_log2_tpm, tcga_brca_sample_metadata, file = path, compress = FALSE)
    suppressMessages(example_data("tcga_brca"))
  }
  expect_refused(publish(10), "download", "damaged")
  expect_identical(publish(4000)$metadata$age, 1:996)
})

test_that("the wellbeing study has its three tables", {
  expect_identical(dim(wellbeing_profiles()$raw), c(599L, 7L))
  expect_named(example_data("wellbeing"), c("students", "semesters", "questionnaire"))
})

test_that("the TCGA subset has its patients in one order", {
  tcga <- tcga_components()
  expect_identical(dim(tcga$expression), c(490L, 1491L))
  expect_identical(rownames(tcga$expression), tcga$metadata$patient_id)
  expect_identical(
    c(table(tcga$metadata$subtype)),
    c(Basal = 90L, Her2 = 40L, LumA = 249L, LumB = 101L, Normal = 10L)
  )
})

test_that("NCI60's repeats count as their cancer", {
  types <- table(nci60_components()$metadata$type)
  expect_identical(c(types[c("BREAST", "LEUKEMIA")]), c(BREAST = 9L, LEUKEMIA = 8L))
  expect_refused(example_data("iris"), "argument", "nci60")
})
