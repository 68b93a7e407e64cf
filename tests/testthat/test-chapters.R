# The figures of the teaching analyses that the vignettes reproduce. Those that rest on
# one method alone are among that method's tests.

# `expected` is a list like `figures`, of text that gives each number to its last decimal.
expect_figures <- function(figures, expected) {
  expected <- unlist(expected)
  found <- vapply(names(expected), function(name) {
    values <- unlist(figures[[strsplit(name, ".", fixed = TRUE)[[1]]]])
    decimals <- nchar(sub("^[^.]*\\.?", "", strsplit(expected[[name]], " ")[[1]]))
    paste(sprintf("%.*f", decimals, round(values, decimals) + 0), collapse = " ")
  }, "")
  expect_identical(found, expected)
}

skip_without_references <- function() {
  for (package in c("cluster", "dbscan", "mclust")) skip_if_not_installed(package)
}

test_that("the TCGA subset gives the references' figures", {
  skip_without_references()
  tcga <- tcga_components()
  figures <- run_tcga_chapter(steady_toolkit, tcga)
  expect_figures(figures, list(
    best_k = "2", markers = "6",
    two = list(sizes = "355 135", silhouette = "0.152", ari = "0.4168"),
    five = list(sizes = "47 131 134 62 116", silhouette = "0.084", ari = "0.3206")
  ))
  expect_equal(figures, run_tcga_chapter(reference_toolkit, tcga), tolerance = 1e-8)
})

full_cohort_file <- "tcga_brca_mini.rda"

# NULL unless the file is at hand, since tests never download.
compute_full_cohort_figures <- function() {
  if (!is.null(find_local_example_file(full_cohort_file))) {
    run_tcga_chapter(steady_toolkit, example_data("tcga_brca"))
  }
}

published_tcga <- list(
  subtypes = "177 69 522 192 36", shares = "0.137 0.114", components = "139 322",
  best_k = "2", markers = "8",
  two = list(sizes = "230 766", silhouette = "0.2100", ari = "0.4229"),
  five = list(sizes = "87 307 210 236 156", silhouette = "0.1128", ari = "0.3287"),
  cophenetic = "0.6037 0.5607 0.7399 0.5815",
  ward = list(sizes = "153 366 244 166 67", silhouette = "0.0843", ari = "0.2245"),
  dbscan = list(counts = "33 8 772", silhouette = "0.0328", ari = "0.5644"),
  best_setting = "33 3 13 698 0.6664"
)

test_that("the full TCGA cohort gives the published figures", {
  figures <- compute_full_cohort_figures()
  skip_if(is.null(figures), paste(
    full_cohort_file, 'is absent: run example_data("tcga_brca"), or set STEADYCLUST_DATA'
  ))
  expect_figures(figures, published_tcga)
})

# Noise around five planted subtypes, in the layout of the full cohort's file.
write_generated_cohort <- function(path) {
  withr::local_seed(1)
  id <- sample(rep(1:5, c(177, 69, 522, 192, 36)))
  patients <- sprintf("patient-%03d", 1:996)
  markers <- c("ESR1", "ERBB2", "MKI67", "FOXA1", "AURKA", "EGFR", "PGR", "CDH1")
  tcga_brca_log2_tpm <- matrix(rnorm(5 * 4000), 5)[id, ] + runif(996 * 4000, 0, 8)
  dimnames(tcga_brca_log2_tpm) <- list(patients, c(markers, paste0("gene", 9:4000)))
  tcga_brca_sample_metadata <- tibble::tibble(
    patient_id = patients, subtype = c("Basal", "Her2", "LumA", "LumB", "Normal")[id]
  )[996:1, ]
  save(tcga_brca_log2_tpm, tcga_brca_sample_metadata, file = path, compress = FALSE)
}

test_that("a file like the full cohort's is found, analysed and held to the figures", {
  skip_if_not_installed("tibble")
  directory <- withr::local_tempdir()
  withr::local_envvar(STEADYCLUST_DATA = directory, R_USER_CACHE_DIR = directory)
  expect_null(compute_full_cohort_figures())

  write_generated_cohort(file.path(directory, full_cohort_file))
  figures <- compute_full_cohort_figures()
  expect_figures(figures, c(
    published_tcga[c("subtypes", "markers")],
    list(best_k = "5", five = list(ari = "1.0000"), ward = list(ari = "1.0000"))
  ))
  expect_failure(expect_figures(figures, published_tcga), "0.4229")
})

test_that("the wellbeing analysis and its exercises give their figures", {
  figures <- run_wellbeing_chapter(steady_toolkit, wellbeing_profiles()$raw)
  expect_figures(figures, list(
    ari = "0.6534227", silhouettes = "0.2135627 0.2272005",
    near = list(ari = "0.53 0.98 0.00", outliers = "6")
  ))
  # The exercises have no published answers. These are the reference packages'.
  expect_figures(figures, list(
    four = list(bic = "-10667.96"), refit = list(bic = "-10185.18"), ward = "0.6299",
    apart = list(ari = "0.79 1.00 0.98")
  ))
})

test_that("the clusters of NCI60 are scored as published", {
  skip_without_example("nci60")
  figures <- run_nci60_chapter(steady_toolkit, example_data("nci60"))
  expect_figures(figures, list(
    silhouettes = "0.177 0.174 0.178 0.186 0.193 0.226 0.231 0.216 0.231",
    gap = list(
      gap = "0.344 0.352 0.387 0.414 0.439 0.460 0.485 0.507 0.524 0.538", k = "1"
    ),
    pac = "0.651 0.645 0.583 0.419 0.386 0.333 0.285 0.252 0.215",
    jaccard = paste(
      "0.906 0.810", "0.805 0.702 0.966 0.651 0.587",
      "0.613 0.583 0.967 0.638 0.653 0.817 0.763 0.651 0.915 0.786"
    ),
    with_type = "0.129 0.300 0.410 0.213 0.407 0.540",
    with_ward = "1.000 0.601 0.614 1.000 0.696 0.689"
  ))
  expect_identical(round(range(figures$gap$se), 3), c(0.017, 0.019))
  expect_equal(figures$negative, list(c(2, 2), rep(c(1, 5), c(2, 5)), c(1, 1, 3, 3, 7)))
  expect_identical(figures$first_of_five, rep("LEUKEMIA", 8))
})

test_that("the labs on NCI60 and USArrests give their figures", {
  skip_without_example("nci60")
  expect_figures(run_nci60_labs(steady_toolkit, example_data("nci60")), list(
    sdev = "27.853 21.481 19.820 17.033 15.972", genes = "31 7 8 9 9",
    components = "27 6 10 6 2 4 9", sizes = "9 27 4 16 8", withinss = "328326",
    arrests = "1.575 0.995 0.597 0.416"
  ))
  expect_identical(RNGkind()[[3]], "Rejection")
})

test_that("NCI60 as a genes-by-samples table gives the references' clusters", {
  skip_without_example("nci60")
  expression <- example_data("nci60")$expression
  figures <- run_nci60_samples(steady_toolkit, make_genes_by_samples(expression))
  expect_identical(names(figures$kmeans), rownames(expression))
  expect_identical(tabulate(figures$kmeans), c(9L, 27L, 8L, 20L))
  expect_identical(tabulate(figures$tree), c(35L, 13L, 8L, 8L))
  expect_identical(figures$repeats, rep(1, 5))
})
