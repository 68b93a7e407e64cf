# Settings and formats that the vignettes share. Their text must be the same on any
# machine, so nothing that they print may hold a time, a path or a number's last digits.

options(
  width = 87, cli.width = 84, cli.condition_width = 84, cli.num_colors = 1,
  cli.unicode = FALSE, cli.hyperlink = FALSE, useFancyQuotes = FALSE,
  knitr.kable.NA = "-"
)
knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", error = FALSE,
  fig.width = 7, fig.height = 4, dpi = 96
)

# Output is set as comments, which the default style draws too faintly to read.
writeLines("<style>code span.co { color: #555; font-style: normal; }</style>")

fixed <- function(x, decimals = 3) sprintf("%.*f", decimals, round(x, decimals) + 0)

percent <- function(x, decimals = 0) paste0(fixed(100 * x, decimals), "%")

count <- function(x) formatC(x, format = "d", big.mark = ",")

listed <- function(x) sub(", ([^,]*)$", " and \\1", toString(x))

# A table of published figures beside ours. Each argument is list(published, ours): text,
# and values that are rounded as that text is. Knitting stops if a pair differs.
beside <- function(..., heading = "published") {
  rows <- list(...)
  published <- vapply(rows, `[[`, "", 1)
  ours <- vapply(rows, function(row) {
    if (is.character(row[[2]])) {
      return(toString(row[[2]]))
    }
    decimals <- nchar(sub("^[^.]*\\.?", "", strsplit(row[[1]], ", ")[[1]]))
    toString(fixed(row[[2]], decimals))
  }, "")
  if (any(published != ours)) {
    stop("Not reproduced: ", toString(paste(names(rows), ours)[published != ours]))
  }
  knitr::kable(
    data.frame(names(rows), published, ours),
    col.names = c("figure", heading, "steadyclust"), row.names = FALSE
  )
}
