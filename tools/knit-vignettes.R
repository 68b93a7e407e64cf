# Rscript tools/knit-vignettes.R [--check] [NAME ...]
# Knits vignettes/sources/_NAME.Rmd to vignettes/NAME.Rmd, which holds the output and no
# live code, so that the package builds without the example data. --check writes nothing
# and downloads nothing. It fails if a shipped vignette differs from a fresh one or, where
# the data is absent, if its source has changed since it was knitted.

sources <- normalizePath("vignettes/sources", mustWork = TRUE)
max_figure_bytes <- 2.5e6

# The underscore keeps pkgdown from taking a source for an article.
get_source_path <- function(name) file.path(sources, paste0("_", name, ".Rmd"))
get_vignette_path <- function(name) file.path("vignettes", paste0(name, ".Rmd"))
read_text <- function(path) readLines(path, encoding = "UTF-8")

# Lines are hashed, not files, so that a checkout with other line endings agrees.
format_source_stamp <- function(name) {
  text <- tempfile()
  on.exit(unlink(text))
  lines <- c(read_text(get_source_path(name)), read_text(file.path(sources, "setup.R")))
  writeBin(charToRaw(paste(lines, collapse = "\n")), text)
  sprintf(
    "<!-- Knitted by `make vignettes` from sources/_%s.Rmd (%s). Edit that file. -->",
    name, tools::md5sum(text)
  )
}

# Runs in a process of its own. Returns NULL if the data would have to be downloaded and
# `offline` forbids it.
knit_source <- function(path, name, offline) {
  Sys.setlocale("LC_COLLATE", "C")
  if (offline) options(steadyclust.mirror = paste0("file://", tempfile()))
  knitr::opts_chunk$set(fig.path = paste0("figures/", name, "-"))
  parameters <- knitr::knit_params(readLines(path))
  workspace <- globalenv()
  workspace$params <- lapply(parameters, `[[`, "value")
  tryCatch(
    readLines(knitr::knit(path, quiet = TRUE, envir = workspace), encoding = "UTF-8"),
    steadyclust_error_download = function(e) if (!offline) stop(e)
  )
}

# The text to ship. Its figures are left in `output_directory`.
knit_vignette <- function(name, output_directory, offline) {
  lines <- callr::r(
    knit_source, list(get_source_path(name), name, offline),
    wd = output_directory, env = c(callr::rcmd_safe_env(), LANGUAGE = "en")
  )
  if (is.null(lines)) {
    return(NULL)
  }
  header <- seq_len(which(lines == "---")[[2]])
  text <- paste(
    c(lines[header], "", format_source_stamp(name), lines[-header]), collapse = "\n"
  )
  text <- sub("\nparams:(\n  [^\n]*)+", "", text)
  text <- gsub("\n{3,}", "\n\n", gsub("[ \t]+(\n|$)", "\\1", text))
  strsplit(text, "\n", fixed = TRUE)[[1]]
}

find_figure_paths <- function(lines) {
  unlist(regmatches(lines, gregexpr("figures/[^\")]+\\.png", lines)))
}

write_vignette <- function(name, output_directory) {
  lines <- knit_vignette(name, output_directory, offline = FALSE)
  if (file.exists(get_vignette_path(name))) {
    unlink(file.path("vignettes", find_figure_paths(read_text(get_vignette_path(name)))))
  }
  dir.create("vignettes/figures", showWarnings = FALSE)
  for (figure in find_figure_paths(lines)) {
    status <- system2("pngquant", c(
      "--force", "--strip", "--nofs", "--speed=1",
      "--output", shQuote(file.path("vignettes", figure)),
      "128", shQuote(file.path(output_directory, figure))
    ))
    if (status != 0) stop("pngquant could not compress ", figure, call. = FALSE)
  }
  writeLines(lines, get_vignette_path(name), useBytes = TRUE)
  cat(name, ": knitted\n", sep = "")
  TRUE
}

format_first_difference <- function(old, new) {
  rows <- seq_len(max(length(old), length(new)))
  row <- match(FALSE, mapply(identical, old[rows], new[rows]))
  sprintf("line %d is stale\n  shipped: %s\n  fresh:   %s", row, old[row], new[row])
}

check_vignette <- function(name, output_directory) {
  report_status <- function(is_current, status) {
    cat(name, ": ", status, "\n", sep = "")
    is_current
  }
  old <- if (file.exists(get_vignette_path(name))) read_text(get_vignette_path(name))
  if (!format_source_stamp(name) %in% old) {
    return(report_status(FALSE, "its source has changed"))
  }
  if (!all(file.exists(file.path("vignettes", find_figure_paths(old))))) {
    return(report_status(FALSE, "a figure is missing"))
  }
  new <- knit_vignette(name, output_directory, offline = TRUE)
  if (is.null(new)) {
    return(report_status(TRUE, "its source is unchanged; the data to knit it is absent"))
  }
  is_current <- identical(old, new)
  report_status(
    is_current, if (is_current) "current" else format_first_difference(old, new)
  )
}

arguments <- commandArgs(trailingOnly = TRUE)
is_check <- "--check" %in% arguments
vignette_names <- gsub("^_|\\.Rmd$", "", list.files(sources, "\\.Rmd$"))
selected_names <- setdiff(arguments, "--check")
if (length(selected_names) == 0) selected_names <- vignette_names
if (!all(selected_names %in% vignette_names)) {
  stop("The vignettes are: ", toString(vignette_names), call. = FALSE)
}
if (!is_check && !nzchar(Sys.which("pngquant"))) {
  stop("Install pngquant, which compresses the figures.", call. = FALSE)
}

process_vignette <- if (is_check) check_vignette else write_vignette
current <- vapply(selected_names, process_vignette, NA, tempdir())
bytes <- sum(file.size(list.files("vignettes/figures", full.names = TRUE)))
cat(sprintf("Figures: %.2f MB of %.1f MB\n", bytes / 1e6, max_figure_bytes / 1e6))
if (!all(current)) cat("Run `make vignettes`, and read what changed.\n")
quit(status = as.integer(!all(current) || bytes > max_figure_bytes))
