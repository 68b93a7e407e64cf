# Turns any result's printout into sections, so that documents say what the console says.

# The sections and lines that print(x) writes. A table that it prints by other means is
# replaced by get_result_table(x), after the first of them.
capture_sections <- function(x) {
  sections <- list()
  printed <- utils::capture.output(withCallingHandlers(
    print(x),
    steadyclust_output = function(output) {
      sections <<- c(sections, output$sections)
      invokeRestart("skip_output")
    }
  ))
  table <- if (any(nzchar(printed))) get_result_table(x)
  if (!is.null(table)) {
    hidden_count <- nrow(table) - 200
    section <- new_section(
      NULL, format_data_frame(utils::head(table, 200)),
      if (hidden_count > 0) paste0("And ", format_count(hidden_count, "more row"), ".")
    )
    sections <- append(sections, list(section), min(1, length(sections)))
  }
  sections
}

# The sentences of a printout that qualify the result: not its "Label: value" lines, and
# not its hints about R functions and fields.
capture_caveats <- function(x) {
  lines <- unlist(lapply(capture_sections(x), `[[`, "note"))[-1]
  is_field <- grepl("^(Data|Sizes|Starts|Method|Features|Kept): ", lines)
  sentences <- drop_r_hints(lines[!is_field])
  sentences[grepl("^[[:upper:][:digit:]].* .* .* .*\\.$", sentences)]
}

# The sentences of `text`, without those that name an R function or a field.
drop_r_hints <- function(text) {
  sentences <- unlist(strsplit(as.character(text), "(?<=\\.) (?=\\D)", perl = TRUE))
  as.character(sentences[!grepl("^\\w+\\(\\) |^(See|Use|Try) |\\$[a-z]", sentences)])
}

# A data frame of what `x` prints as a table, or NULL.
get_result_table <- function(x) UseMethod("get_result_table")

#' @export
get_result_table.default <- function(x) {
  is_tidy <- vapply(class(x), function(name) {
    !is.null(utils::getS3method("tidy", name, TRUE, asNamespace("generics")))
  }, NA)
  if (any(is_tidy)) as.data.frame(generics::tidy(x))
}

#' @export
get_result_table.data.frame <- function(x) {
  table <- as.data.frame(x)
  table[!vapply(table, function(column) length(column) > 0 && all(is.na(column)), NA)]
}

#' @export
get_result_table.steady_assignment <- function(x) {
  clusters <- addNA(x$.cluster, ifany = TRUE)
  get_medians <- function(values) as.vector(tapply(values, clusters, stats::median))
  table <- data.frame(
    cluster = replace(levels(clusters), is.na(levels(clusters)), "unassigned"),
    size = as.vector(table(clusters)), median_margin = get_medians(x$margin)
  )
  if (!is.null(x[["confidence"]])) table$median_confidence <- get_medians(x$confidence)
  table
}

#' @export
get_result_table.steady_agreement <- function(x) {
  counts <- x$table
  new_text_table(
    "Label", rownames(counts), format_integers(counts), colnames(counts)
  )
}

#' @export
get_result_table.steady_silhouette <- function(x) {
  numbers <- attr(x, "cluster_names")
  widths <- split(unname(x[, "sil_width"]), factor(x[, "cluster"], numbers))
  data.frame(
    cluster = names(numbers), size = lengths(widths),
    mean_width = vapply(widths, mean, 0),
    negative = vapply(widths, function(width) sum(width < 0), 0L)
  )
}

#' @export
get_result_table.steady_pca <- function(x) {
  shown <- seq_len(min(ncol(x$rotation), 8))
  shares <- compute_variance_shares(x)[shown]
  data.frame(
    component = colnames(x$rotation)[shown], standard_deviation = x$sdev[shown],
    variance = format_share(shares), cumulative = format_share(cumsum(shares))
  )
}

#' @export
get_result_table.steady_lrt <- function(x) summary(x)

# A data frame as a table of text. Each numeric column gets one number of decimals.
format_data_frame <- function(table) {
  table <- Filter(function(column) is.atomic(column) && is.null(dim(column)), table)
  columns <- Map(function(column, name) {
    if (!is.numeric(column)) {
      return(replace(as.character(column), is.na(column), "-"))
    }
    finite <- abs(column[is.finite(column)])
    if (grepl("^p([._]|$)|_p$", name)) {
      return(replace(format_fixed(column), which(column < 0.001), "< 0.001"))
    }
    size <- max(finite, 0)
    is_whole <- all(finite == round(finite))
    format_fixed(column, if (is_whole) 0 else min(max(3 - floor(log10(size + 1)), 1), 3))
  }, table, names(table))
  list2DF(stats::setNames(columns, gsub("_", " ", names(table), fixed = TRUE)))
}

# A data frame that prints and knits as `sections` until it is subset.
new_sectioned_table <- function(table, sections) {
  structure(table, sections = sections, class = c("steady_summary", "data.frame"))
}

#' @export
`[.steady_summary` <- function(x, ...) structure(as.data.frame(x), sections = NULL)[...]

#' @export
print.steady_summary <- function(x, ...) {
  print_sections(attr(x, "sections"))
  invisible(x)
}

# The knit_print() method of the results whose printout has a table but no sections.
#' @evalNamespace paste0("S3method(knitr::knit_print,steady_", c("agreement",
#'   "assignment", "fit_table", "lrt", "markers", "pca", "silhouette", "summary"),
#'   ",knit_printout)")
knit_printout <- function(x, ...) knit_sections(x, capture_sections(x))
