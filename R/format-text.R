# Counts, lists and figures as the text of messages and printed results.

# With commas between the thousands. format() takes a hundred times as long over them.
format_integers <- function(count) {
  gsub("(?<=\\d)(?=(\\d{3})+$)", ",", sprintf("%.0f", count), perl = TRUE)
}

format_count <- function(count, noun) {
  paste0(format_integers(count), " ", noun, if (count != 1) "s")
}

# '150 rows ("a", "b", "c" and 147 more), 4 columns': the names reveal a transposed table.
format_input <- function(input) {
  paste0(
    format_count(input$n, "row"),
    if (!is.null(input$row_names) && should_show_row_names()) {
      paste0(" (", format_list(input$row_names, 3), ")")
    },
    if (!is.null(input$n_features)) {
      paste0(", ", format_count(input$n_features, "column"))
    },
    if (length(input$omitted) > 0) {
      paste0("; ", format_count(length(input$omitted), "incomplete row"), " left out")
    }
  )
}

# FALSE while a document is written, since row names may identify participants.
should_show_row_names <- function() !isFALSE(getOption("steadyclust.show_row_names"))

# "2, 3, 5 and 40 more". Names are quoted, so that spaces and commas in them show.
format_list <- function(items, max_count = 5) {
  shown <- items[seq_len(min(max_count, length(items)))]
  if (is.character(shown)) shown <- encodeString(shown, quote = '"')
  shown <- format(shown, trim = TRUE, justify = "none", scientific = FALSE)
  if (length(items) > max_count) {
    shown <- c(shown, paste(length(items) - max_count, "more"))
  }
  last <- length(shown)
  if (last < 2) {
    return(shown)
  }
  paste(paste(shown[-last], collapse = ", "), "and", shown[[last]])
}

# 'rows 2 and 3', or 'column "age"' where there are names.
format_indices <- function(noun, indices, names = NULL) {
  has_names <- !is.null(names) && all(nzchar(names[indices]) & !is.na(names[indices]))
  items <- if (has_names) names[indices] else unname(indices)
  paste0(noun, if (length(indices) > 1) "s", " ", format_list(items))
}

# Three significant digits, in fixed notation from 1e-4 to 1e9. NA shows as "-".
format_figure <- function(values, digits = 3) {
  is_fixed <- is.na(values) | values == 0 | (abs(values) >= 1e-4 & abs(values) < 1e9)
  decimals <- digits - 1 - floor(log10(abs(signif(values, digits))))
  decimals <- as.integer(ifelse(is.finite(decimals) & is_fixed, pmax(decimals, 0), 0))
  text <- ifelse(
    is_fixed, sprintf("%.*f", decimals, as.double(values)),
    sprintf("%.*g", digits, as.double(values))
  )
  replace(text, is.na(values), "-")
}

format_fixed <- function(values, decimals = 3) {
  replace(sprintf("%.*f", decimals, round(values, decimals) + 0), is.na(values), "-")
}

# With more decimals if rounding would change what `verdict()` says of a value.
format_near_threshold <- function(values, decimals, verdict) {
  keeps_verdict <- function(more) identical(verdict(round(values, more)), verdict(values))
  format_fixed(values, Find(keeps_verdict, decimals:15, nomatch = decimals))
}

format_share <- function(shares) {
  replace(sprintf("%.1f%%", 100 * shares), is.na(shares), "-")
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "SI")
}

join_with_and <- function(items) {
  last <- length(items)
  if (last < 2) items else paste(paste(items[-last], collapse = ", "), "and", items[last])
}
