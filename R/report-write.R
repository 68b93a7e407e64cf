#' Write a result as a report
#'
#' Writes one self-contained HTML, Word or PDF file: the verdict, the figures and tables
#' behind it, a paragraph of methods, and its references.
#'
#' | `result` | the report has |
#' |---|---|
#' | [find_clusters()] | the choice of k, stability, profiles and outcomes |
#' | [fit_gmm()], [fit_lca()] | the fit table, entropy, profiles and outcomes |
#' | [consensus_cluster()] | the consensus, its test, markers, outcomes and survival |
#' | any other fit or tree | sizes, a scatter plot, profiles and outcomes |
#' | a test or a measure | its tables and its plot |
#'
#' Names and labels from your data appear as text, never as markup or code. Rows appear
#' only as unnamed points. The report is finished before it replaces `file`, so a failure
#' leaves any earlier one intact. It makes no request to the network.
#'
#' For a report to edit, start from one of the templates `"clusters"`, `"latent-profiles"`
#' and `"subtypes"`:
#'
#' ```r
#' rmarkdown::draft("subtypes.Rmd", "subtypes", package = "steadyclust")
#' file.copy(system.file("quarto", "subtypes.qmd", package = "steadyclust"), ".")
#' ```
#'
#' @section Requirements:
#' Every format needs the rmarkdown package and Pandoc, which come with RStudio. A PDF
#' also needs LaTeX, such as that of `tinytex::install_tinytex()`. Text outside the Latin
#' and Greek alphabets needs LuaLaTeX, and a character that its font lacks is shown as its
#' Unicode number, with a warning.
#'
#' @param result A result of this package.
#' @param file A string: the path to write, ending in `.html`, `.docx` or `.pdf`. An
#'   existing file is replaced.
#' @param title A string: the report's title.
#' @param x The clustered rows, as in [describe_clusters()], for profiles and markers. It
#'   can be left out if `result` keeps its data.
#' @param outcomes As in [describe_clusters()].
#' @param k A whole number: which clusters of a tree or a consensus to describe. `NULL`
#'   takes those that [relabel_clusters()] named, or else the k of a consensus that `test`
#'   or PAC favours.
#' @param test For a consensus, `NULL` or the result of [test_consensus()].
#' @param annotations For the heatmaps of a consensus, as in [plot_heatmap()].
#' @param include A further result, or a list of them, such as [test_split()] or
#'   [bootstrap_lrt()]. Each gets a section and its sentences in the methods.
#' @inheritParams rlang::args_dots_empty
#'
#' @return `file`, invisibly.
#' @seealso [methods_paragraph()] for the methods alone.
#' @examplesIf interactive()
#' set.seed(1)
#' result <- find_clusters(faithful, k = 1:4)
#' browseURL(write_report(result, tempfile(fileext = ".html"), "Old Faithful"))
#'
#' fit <- fit_gmm(iris[1:4], G = 1:4)
#' write_report(fit, tempfile(fileext = ".docx"), outcomes = iris["Species"])
#' @export
write_report <- function(result, file, title = "Cluster analysis", x = NULL,
                         outcomes = NULL, k = NULL, test = NULL, annotations = NULL,
                         include = NULL, ...) {
  check_dots_empty(...)
  annotations <- check_annotations(
    annotations, get_legend_title(substitute(annotations), annotations, "Group")
  )
  name <- get_legend_title(substitute(outcomes), outcomes, "outcome")
  study <- new_study(result, x, outcomes, k, test, annotations, include, name)
  path <- check_report_path(file)
  if (!nzchar(trimws(check_string(title)))) abort_argument(title, "some text", "title")
  format <- get_report_format(file)
  check_report_tools(format)

  build_directory <- tempfile("report")
  dir.create(build_directory)
  on.exit(unlink(build_directory, recursive = TRUE))
  markdown <- build_report_markdown(study, title, build_directory, format)
  replace_file_atomically(render_report(markdown, format, build_directory), path)
  invisible(file)
}

check_report_path <- function(file) {
  path <- path.expand(check_string(file))
  reason <- if (dir.exists(path)) {
    "it is a directory"
  } else if (is.na(get_report_format(path))) {
    "its name must end in .html, .docx or .pdf"
  } else if (!dir.exists(dirname(path))) {
    "its directory does not exist"
  } else if (any(file.access(c(dirname(path), path[file.exists(path)]), 2) != 0)) {
    "it is not writable"
  }
  if (!is.null(reason)) abort("file", "{.arg file} cannot be {.file {file}}: {reason}.")
  # A link is written through, not replaced.
  if (file.exists(path)) normalizePath(path) else path
}

# Only a rename within one directory is atomic, so `source` is first copied beside `path`.
replace_file_atomically <- function(source, path) {
  staged_path <- tempfile(".report", dirname(path))
  on.exit(unlink(staged_path, expand = FALSE))
  is_complete <- suppressWarnings(file.copy(source, staged_path)) &&
    file.size(staged_path) == file.size(source)
  # A report that its owner made private stays so.
  if (is_complete && file.exists(path)) {
    Sys.chmod(staged_path, file.mode(path), use_umask = FALSE)
  }
  if (!is_complete || !suppressWarnings(file.rename(staged_path, path))) {
    abort("file", c(
      "The report could not be written to {.file {path}}.",
      i = "Check that the disk has free space, and that no program has the file open."
    ))
  }
}
