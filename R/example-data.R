#' Example data
#'
#' Gives the data of the package's worked examples. None of it is part of the package.
#'
#' * `"wellbeing"`: the Graduate Wellbeing Study from Polla Fattah's *From Data to
#'   Thesis*. It was **simulated by its author, and describes no real people**.
#' * `"tcga_brca"`: log2 TPM of 4,000 genes in 996 breast tumours, with PAM50 subtype,
#'   receptor status and survival, prepared by Alessandro Barberis from data of the TCGA
#'   Research Network.
#' * `"tcga_brca_subset"`: 1,491 genes in 490 of those patients, on another scale, from
#'   Jack Hou's DawnRank package (GPL). It has the first sample of a patient who has two,
#'   and lacks the one gene with a missing value.
#' * `"nci60"`: 6,830 genes in 64 cancer cell lines (Ross et al. 2000), from the ISLR2
#'   package. It needs no download.
#'
#' A file is read from the directory in the environment variable `STEADYCLUST_DATA` if
#' it is there. Otherwise it is downloaded once, from a fixed commit on GitHub, into
#' `tools::R_user_dir("steadyclust", "cache")`. Files are checked against their checksums,
#' except the matrix of `"tcga_brca"`, whose names and dimensions are checked.
#' `options(steadyclust.mirror = )` gives another base URL for the files. A download may
#' take 300 seconds, or `options(timeout = )` if that is longer.
#'
#' `clear_example_cache()` deletes the downloaded files.
#'
#' @param name A string: `"wellbeing"`, `"tcga_brca"`, `"tcga_brca_subset"` or `"nci60"`.
#' @inheritParams rlang::args_dots_empty
#'
#' @return For `"wellbeing"`, a list of the data frames `students`, `semesters` and
#'   `questionnaire`. For the others, a list of the matrix `expression`, with samples in
#'   rows, and the data frame `metadata`, in the same row order. NCI60's metadata has each
#'   line's `label` as published, and its cancer `type`, in which the K562 and MCF7
#'   repeats count as leukaemia and breast cancer and the unknown line is `NA`.
#'
#'   `clear_example_cache()` returns the deleted paths, invisibly.
#' @examplesIf requireNamespace("ISLR2", quietly = TRUE)
#' nci60 <- example_data("nci60")
#' dim(nci60$expression)
#' table(nci60$metadata$type)
#' @export
example_data <- function(name, ...) {
  check_dots_empty(...)
  switch(check_choice(name, c("wellbeing", "tcga_brca", "tcga_brca_subset", "nci60")),
    wellbeing = read_wellbeing(),
    tcga_brca = read_tcga(get_example_file("tcga_brca_mini.rda")),
    tcga_brca_subset = read_tcga_subset(),
    nci60 = read_nci60()
  )
}

read_example_table <- function(file, ...) {
  utils::read.csv(get_example_file(file), na.strings = c("NA", ""), ...)
}

load_objects <- function(path) {
  objects <- new.env(parent = emptyenv())
  load(path, objects)
  objects
}

read_wellbeing <- function() {
  tables <- c("students", "semesters", "questionnaire")
  stats::setNames(lapply(paste0(tables, ".csv"), read_example_table), tables)
}

attach_patient_metadata <- function(expression, metadata) {
  metadata <- as.data.frame(metadata)[match(rownames(expression), metadata$patient_id), ]
  rownames(metadata) <- rownames(expression)
  list(expression = expression, metadata = metadata)
}

read_tcga <- function(path) {
  objects <- load_objects(path)
  attach_patient_metadata(
    as.matrix(objects$tcga_brca_log2_tpm), objects$tcga_brca_sample_metadata
  )
}

is_valid_tcga_file <- function(path) {
  tcga <- tryCatch(read_tcga(path), error = function(e) NULL, warning = function(w) NULL)
  is.numeric(tcga$expression) && identical(dim(tcga$expression), c(996L, 4000L)) &&
    identical(as.character(tcga$metadata$patient_id), rownames(tcga$expression))
}

read_tcga_subset <- function() {
  metadata <- read_example_table("tcga_brca_sample_metadata.csv", row.names = 1)
  objects <- load_objects(get_example_file("brcaExampleTumorExpression.rda"))
  expression <- t(objects$brcaExampleTumorExpression)
  patients <- rownames(expression)
  rows <- patients %in% metadata$patient_id & !duplicated(patients)
  attach_patient_metadata(expression[rows, colSums(is.na(expression)) == 0], metadata)
}

read_nci60 <- function() {
  check_installed("ISLR2", "for the NCI60 data")
  nci60 <- getExportedValue("ISLR2", "NCI60")
  type <- sub("^MCF7.*", "BREAST", sub("^K562.*", "LEUKEMIA", nci60$labs))
  type[type == "UNKNOWN"] <- NA
  metadata <- data.frame(
    label = nci60$labs, type = type, row.names = rownames(nci60$data)
  )
  list(expression = nci60$data, metadata = metadata)
}
