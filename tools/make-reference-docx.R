# Writes inst/report/reference.docx, the styles of a Word report: Pandoc's defaults with
# smaller text, ruled tables and A4 pages. Needs the zip package.
#
#   Rscript tools/make-reference-docx.R

build_directory <- tempfile("reference")
default_file <- tempfile(fileext = ".docx")
system2(rmarkdown::pandoc_exec(), c(
  "--output", default_file, "--print-default-data-file", "reference.docx"
))
utils::unzip(default_file, exdir = build_directory)

edit_xml <- function(name, pattern, replacement) {
  path <- file.path(build_directory, "word", name)
  xml <- paste(readLines(path, warn = FALSE), collapse = "\n")
  stopifnot(grepl(pattern, xml, perl = TRUE))
  writeLines(sub(pattern, replacement, xml, perl = TRUE), path)
}

# Replaces the formatting of a style, and keeps its name.
set_style <- function(id, ...) {
  pattern <- sprintf('(?s)(w:styleId="%s"[^>]*>\\s*<w:name [^>]*>).*?(</w:style>)', id)
  edit_xml("styles.xml", pattern, paste0("\\1", ..., "\\2"))
}

set_paragraph_style <- function(id, points, before, after, run = "", keep_next = FALSE,
                                outline = "") {
  set_style(
    id, if (id != "Normal") '<w:basedOn w:val="Normal"/>', "<w:qFormat/><w:pPr>",
    if (keep_next) "<w:keepNext/>",
    sprintf('<w:spacing w:before="%d" w:after="%d"/>', 20 * before, 20 * after), outline,
    '</w:pPr><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>', run,
    sprintf('<w:sz w:val="%d"/></w:rPr>', 2 * points)
  )
}

format_border <- function(side, eighths) {
  sprintf('<w:%s w:val="single" w:sz="%d" w:space="0" w:color="000000"/>', side, eighths)
}

set_paragraph_style("Normal", 10.5, 0, 6)
set_paragraph_style("BodyText", 10.5, 6, 6)
set_paragraph_style("Title", 20, 0, 6, "<w:b/>", keep_next = TRUE)
set_paragraph_style("Heading2", 14, 16, 4, "<w:b/>", TRUE, '<w:outlineLvl w:val="0"/>')
set_paragraph_style("Compact", 9, 1, 1, keep_next = TRUE)
set_paragraph_style("TableCaption", 9.5, 10, 3, "<w:b/>", keep_next = TRUE)
set_paragraph_style("ImageCaption", 9.5, 2, 10)
set_style(
  "Table", '<w:basedOn w:val="TableNormal"/><w:qFormat/><w:tblPr><w:tblBorders>',
  format_border("top", 8), format_border("bottom", 8), "</w:tblBorders><w:tblCellMar>",
  '<w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar>',
  '</w:tblPr><w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders>',
  format_border("bottom", 4), '</w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>',
  "</w:tblStylePr>"
)
edit_xml("document.xml", "(?s)(<w:sectPr.*)?</w:body>", paste0(
  '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1300" w:right="1300" ',
  'w:bottom="1300" w:left="1300" w:header="700" w:footer="700" w:gutter="0"/>',
  "</w:sectPr></w:body>"
))

output_file <- file.path(getwd(), "inst", "report", "reference.docx")
unlink(output_file)
zip::zip(
  output_file, list.files(build_directory, recursive = TRUE, all.files = TRUE),
  root = build_directory, include_directories = FALSE
)
