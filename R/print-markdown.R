# Sections as Markdown, for knitr and for write_report().

# Numeric character references are text to Pandoc, to CommonMark and to a browser, whereas
# a backslash before a bracket can start TeX mathematics.
escape_markdown <- function(text) {
  text <- iconv(enc2utf8(as.character(text)), "UTF-8", "UTF-8", sub = "byte")
  text <- gsub("[[:cntrl:]]", " ", text)
  markup <- paste0(
    "[][\\\\`*_{}<>#|~^$@&!\"']|:(?! )|(?<=-)-|(?<=\\.)\\.",
    # What would start a list item or a definition.
    "|^[-+:(](?=\\s|\\w+\\))|(?<=^\\w|^\\w\\w|^\\w{3})[.)](?=\\s)"
  )
  special <- gregexpr(markup, text, perl = TRUE)
  regmatches(text, special) <- lapply(regmatches(text, special), function(found) {
    sprintf("&#%d;", vapply(found, utf8ToInt, 0L))
  })
  text
}

# The characters that each column needs. Headings and the first column may wrap.
measure_table_columns <- function(table) {
  measure <- function(text) max(nchar(iconv(text, to = "ASCII", sub = "?")), 1)
  longest_words <- vapply(strsplit(names(table), " ", useBytes = TRUE), measure, 0)
  widths <- pmin(vapply(table, function(column) measure(paste(column)), 0), 34)
  pmax(widths, ceiling(1.2 * pmin(longest_words, 22))) + 2
}

# A pipe table, or several if it is wider than `page_width` characters. Each repeats the
# one or two columns that identify a row. In Word and PDF, Pandoc takes the columns'
# relative widths from the rule line.
format_markdown_table <- function(table, page_width) {
  widths <- measure_table_columns(table)
  key_count <- if (anyDuplicated(table[[1]])) 2 else 1
  fitting_count <- max(sum(cumsum(widths) <= page_width), key_count + 1)
  if (fitting_count < length(widths)) {
    return(c(
      format_markdown_table(table[seq_len(fitting_count)], Inf), "",
      format_markdown_table(table[-seq(key_count + 1, fitting_count)], page_width)
    ))
  }
  format_line <- function(cells) {
    paste0("| ", do.call(paste, c(unname(cells), sep = " | ")), " |")
  }
  dashes <- strrep("-", widths)
  rule <- c(paste0(":", dashes[[1]]), sprintf("%s:", dashes[-1]))
  c(
    format_line(as.list(escape_markdown(names(table)))), format_line(as.list(rule)),
    if (nrow(table) > 0) format_line(lapply(table, escape_markdown))
  )
}

# The first line of a title is bold, and the rest is plain text. With `has_captions`, a
# title of one line is its table's caption, which a page break cannot separate from it.
# The default `page_width` is that of a report, whose tables have a small font.
format_markdown_sections <- function(sections, has_captions = TRUE, page_width = 100) {
  paragraphs <- lapply(sections, function(section) {
    title <- escape_markdown(section$title)
    table <- if (!is.null(section$table)) format_markdown_table(section$table, page_width)
    heading <- if (has_captions && length(title) == 1 && !is.null(table)) {
      # An empty division ends the preceding table, which would otherwise claim the
      # caption.
      paste0("::: {.table-start}\n:::\n\nTable: ", title)
    } else {
      c(sprintf("**%s**", trimws(utils::head(title, 1))), title[-1])
    }
    c(
      heading, if (!is.null(table)) paste(table, collapse = "\n"),
      escape_markdown(section$note)
    )
  })
  paste0("\n\n", paste(unlist(paragraphs), collapse = "\n\n"), "\n\n")
}

# Bootstrap, which styles R Markdown's HTML, overrides the alignment of headers alone.
header_alignment_style <- '<style>th[align="right"] { text-align: right; }</style>\n\n'

# Markdown would be garbled in a LaTeX or HTML source, which gets the console's text.
# `sections` is evaluated without row names, which may identify participants.
knit_sections <- function(x, sections) {
  if (!identical(knitr::opts_knit$get("out.format"), "markdown")) {
    return(print(x))
  }
  rlang::local_options(steadyclust.show_row_names = FALSE)
  output_format <- knitr::pandoc_to() %||% ""
  # Pandoc's default Word and LaTeX pages hold about 80 characters.
  page_width <- if (output_format %in% c("docx", "latex")) 80 else 100
  knitr::asis_output(paste0(
    format_markdown_sections(sections, has_captions = FALSE, page_width),
    if (startsWith(output_format, "html")) header_alignment_style,
    # Word merges adjacent tables, and Quarto puts each figure in one.
    if (output_format == "docx") "&#160;\n\n"
  ))
}
