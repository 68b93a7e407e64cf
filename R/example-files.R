# The sources of the example files, and their download cache.

example_sources <- local({
  format_github_url <- function(...) {
    paste("https://raw.githubusercontent.com", ..., sep = "/")
  }
  wellbeing <- format_github_url(
    "polla-fattah/data2thesis_python", "51ddbbb31ce576937dbdde1580e23fb31fd1083e",
    "data2thesis/src/data2thesis/datasets"
  )
  tcga <- format_github_url(
    "alebarberis/ai-clinical-research", "5801c6c81a619e62914fc8129f1fb4f55e393b48", "data"
  )
  dawnrank <- format_github_url(
    "MartinFXP/DawnRank", "e34fefd2e0d52ff6fa8b3384cbf6d24eac4766fd", "data"
  )
  list(
    students.csv = list(base_url = wellbeing, md5 = "90aed9d2ab33373cfb4626f43a91c053"),
    semesters.csv = list(base_url = wellbeing, md5 = "ae560f92656c45156f4b9b63a5fc8a66"),
    questionnaire.csv = list(
      base_url = wellbeing, md5 = "b4d244ba3d42c0863fc7412a753d5402"
    ),
    tcga_brca_sample_metadata.csv = list(
      base_url = tcga, md5 = "30a225e4d8f7b107c55e90612eab3919"
    ),
    tcga_brca_mini.rda = list(base_url = tcga),
    brcaExampleTumorExpression.rda = list(
      base_url = dawnrank, md5 = "f926e8cce0c4ec9eb84fc234d80ec082"
    )
  )
})

get_example_cache <- function() tools::R_user_dir("steadyclust", "cache")

# `source` is the file's entry in `example_sources`.
is_intact <- function(path, source) {
  if (!file.exists(path)) {
    return(FALSE)
  }
  if (is.null(source$md5)) {
    is_valid_tcga_file(path)
  } else {
    isTRUE(tools::md5sum(path) == source$md5)
  }
}

# The path of a copy of `file` that needs no download, or NULL.
find_local_example_file <- function(file, source = example_sources[[file]]) {
  data_directory <- Sys.getenv("STEADYCLUST_DATA")
  supplied <- file.path(data_directory, file)
  if (nzchar(data_directory) && file.exists(supplied)) {
    if (!is_intact(supplied, source)) {
      abort_example(
        file, source, paste(supplied, "is damaged, or not the published file.")
      )
    }
    return(supplied)
  }
  cached <- file.path(get_example_cache(), file)
  if (is_intact(cached, source)) cached
}

get_example_file <- function(file, source = example_sources[[file]]) {
  find_local_example_file(file, source) %||% download_example(file, source)
}

# The file is renamed only once it is verified, so no reader sees a partial file.
download_example <- function(file, source) {
  mirror <- getOption("steadyclust.mirror")
  if (!is.null(mirror)) check_string(mirror, "options(steadyclust.mirror)")
  cache <- get_example_cache()
  partial <- tempfile("partial-", cache)
  on.exit(unlink(partial))
  inform("download", "Downloading {format_list(file)} into {format_list(cache)}.")
  dir.create(cache, showWarnings = FALSE, recursive = TRUE)
  path <- file.path(cache, file)
  url <- paste(mirror %||% source$base_url, file, sep = "/")
  reason <- try_download(url, partial) %||%
    if (!is_intact(partial, source)) {
      "The download is damaged, or not the published file."
    } else if (!suppressWarnings(file.rename(partial, path))) {
      "The cache cannot be written to."
    }
  if (!is.null(reason)) abort_example(file, source, reason)
  path
}

# Returns NULL, or the reason for a failure, which download.file() gives in warnings.
try_download <- function(url, path) {
  # R's default of 60 s limits the whole transfer. ?download.file advises this minimum.
  old_options <- options(timeout = max(300, getOption("timeout")))
  on.exit(options(old_options))
  warnings <- character()
  record_warning <- function(warning) {
    warnings <<- c(warnings, conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  tryCatch(
    {
      withCallingHandlers(
        utils::download.file(url, path, quiet = TRUE, mode = "wb"),
        warning = record_warning
      )
      NULL
    },
    error = function(error) {
      paste0(
        paste(c(warnings, conditionMessage(error)), collapse = "; "),
        ". The time limit was ", getOption("timeout"),
        " s; `options(timeout = )` raises it."
      )
    }
  )
}

abort_example <- function(file, source, reason) {
  abort("download", c(
    "Could not get {.file {file}}.",
    x = "{reason}",
    i = "To supply it manually, save {.url {source$base_url}/{file}} in a directory, and
         set the environment variable {.envvar STEADYCLUST_DATA} to that directory."
  ), file = file)
}

#' @rdname example_data
#' @export
clear_example_cache <- function() {
  paths <- list.files(get_example_cache(), full.names = TRUE)
  is_removed <- suppressWarnings(file.remove(paths))
  if (!all(is_removed)) {
    abort("download", "Could not remove {.file {paths[!is_removed]}} from the cache.")
  }
  invisible(paths)
}
