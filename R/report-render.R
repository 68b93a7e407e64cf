# Converts a report's Markdown to HTML, Word or PDF. The source is never knitted, and raw
# HTML, raw TeX, mathematics and citations are disabled, so no text in it can run as code.

report_formats <- c(html = "html", htm = "html", docx = "docx", pdf = "pdf")

get_report_format <- function(path) unname(report_formats[tolower(tools::file_ext(path))])

check_report_tools <- function(format) {
  check_installed("rmarkdown", "to write a report")
  if (!rmarkdown::pandoc_available("2.0")) {
    abort("package", c(
      "A report needs Pandoc 2.0 or later, which was not found.",
      i = "It comes with RStudio, or from {.url https://pandoc.org}."
    ))
  }
  if (format == "pdf" && !has_program("pdflatex")) {
    abort("package", c(
      "A PDF report needs LaTeX, and {.code pdflatex} is not on the {.envvar PATH}.",
      i = "Install it with {.code tinytex::install_tinytex()}, or write a {.file .docx}."
    ))
  }
}

has_program <- function(name) nzchar(Sys.which(name))

get_report_asset <- function(name) {
  system.file("report", name, package = "steadyclust", mustWork = TRUE)
}

# Returns the path of the document, in `build_directory`, which holds the figures.
render_report <- function(markdown, format, build_directory) {
  previous_directory <- setwd(build_directory)
  on.exit(setwd(previous_directory))
  write_utf8(markdown, "report.md")
  # With --columns=1, every table's columns take the widths of its rule line.
  switch(format,
    html = run_pandoc("html5", "report.html", c(
      "--template", get_report_asset("page.html"), "--columns=9999",
      if (rmarkdown::pandoc_available("2.19")) "--embed-resources" else "--self-contained"
    )),
    docx = run_pandoc("docx", "report.docx", c(
      "--reference-doc", get_report_asset("reference.docx"), "--columns=1"
    )),
    pdf = render_pdf()
  )
  file.path(build_directory, paste0("report.", format))
}

write_utf8 <- function(lines, path) writeLines(enc2utf8(lines), path, useBytes = TRUE)

run_pandoc <- function(writer, output_file, arguments) {
  reader <- "markdown-raw_html-raw_tex-raw_attribute-tex_math_dollars-citations"
  run_program(rmarkdown::pandoc_exec(), c(
    "report.md", "--from", reader, "--to", writer, "--output", output_file,
    "--standalone", arguments
  ))
}

# Returns the program's output, and raises an error that quotes it if the program fails.
run_program <- function(program, arguments) {
  output <- suppressWarnings(
    system2(program, shQuote(arguments), stdout = TRUE, stderr = TRUE)
  )
  output <- iconv(output, "UTF-8", "UTF-8", sub = "byte") |>
    structure(status = attr(output, "status"))
  if (!is.null(attr(output, "status"))) {
    abort("render", c(
      "{.code {basename(program)}} failed, so the report was not written.",
      x = "{c(grep('^!', output, value = TRUE), utils::tail(output, 1), '')[[1]]}"
    ))
  }
  invisible(output)
}

# pdfLaTeX is fast and in every distribution, but sets only Latin text and the symbols of
# `latex_symbols`. LuaLaTeX takes other text, if it is installed with its font loader.
render_pdf <- function() {
  run_pandoc("latex", "report.tex", c(
    "--template", get_report_asset("page.tex"), "--columns=1", "--wrap=none"
  ))
  code_points <- unique(utf8ToInt(
    paste(readLines("report.tex", encoding = "UTF-8"), collapse = "")
  ))
  code_points <- code_points[code_points > 127]
  is_supported <- code_points %in% c(160:383, 0x2010:0x2026, get_latex_symbols()$code)
  engine <- if (!all(is_supported) && has_lualatex()) "lualatex" else "pdflatex"
  write_utf8(declare_latex_characters(code_points), "characters.tex")
  output <- run_program(engine, c(
    "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "report.tex"
  ))
  absent <- unique(grep("^NOGLYPH ", output, value = TRUE))
  if (length(absent) > 0) {
    warn("glyph", c(
      "LaTeX's font lacks {format_count(length(absent), 'character')} of the report.",
      i = "The PDF shows each as its code, such as [U+{substring(absent[[1]], 9)}].",
      i = "A .docx or .html report shows them all."
    ))
  }
}

has_lualatex <- function() {
  has_program("lualatex") &&
    system2("kpsewhich", "luaotfload.sty", stdout = FALSE, stderr = FALSE) == 0
}

# Characters that are common in variable names, and that TeX's mathematical fonts have.
get_latex_symbols <- function() {
  greek <- c(
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "mathit{o}", "pi", "rho", "varsigma", "sigma", "tau",
    "upsilon", "phi", "chi", "psi", "omega"
  )
  data.frame(
    code = c(0x3B1:0x3C9, 0x394, 0x3A3, 0x3A9, 0x2212, 0x2260, 0x2264, 0x2265),
    command = c(greek, "Delta", "Sigma", "Omega", "mathord{-}", "neq", "leq", "geq")
  )
}

# \ReportCharacter, defined in page.tex, applies the fallback only where the font has no
# glyph for the character.
declare_latex_characters <- function(code_points) {
  symbols <- get_latex_symbols()
  commands <- symbols$command[match(code_points, symbols$code)]
  hex <- sprintf("%04X", code_points)
  sprintf(
    "\\ReportCharacter{%s}{%s}{%s}", hex, intToUtf8(code_points, multiple = TRUE),
    ifelse(
      is.na(commands), sprintf("\\NoGlyph{%s}", hex),
      sprintf("\\ensuremath{\\%s}", commands)
    )
  )
}
