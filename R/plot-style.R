# What every plot shares. ggplot2 is slow to load, so it is reached only by `::`.

ink_colour <- "#333333"
guide_colour <- "#8C8C8C"
# For emphasis and for magnitudes: unlike any of the first clusters' colours.
accent_colour <- "#B2182B"
plain_colour <- "#5B6B7F"
sequential_colours <- c("#F7FBFF", "#C6DBEF", "#6BAED6", "#2171B5", "#08306B")
diverging_colours <- c("#2166AC", "#92C5DE", "#F7F7F7", "#F4A582", "#B2182B")

# A legend of more clusters than this would leave too little space for the panel.
max_legend_keys <- 20

# aes() by the names of columns.
build_mapping <- function(...) do.call(ggplot2::aes, lapply(list(...), as.name))

new_plot <- function(data, ...) {
  ggplot2::ggplot(data, build_mapping(...)) +
    ggplot2::theme_minimal(base_size = 11) + build_title_theme() +
    ggplot2::theme(
      strip.text = ggplot2::element_text(face = "bold", hjust = 0),
      panel.spacing = grid::unit(1, "lines"),
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey92", linewidth = 0.3)
    )
}

build_title_theme <- function() {
  text <- ggplot2::element_text
  ggplot2::theme(
    plot.background = ggplot2::element_rect(fill = "white", colour = NA),
    plot.title = text(face = "bold", size = ggplot2::rel(1.1)),
    plot.subtitle = text(colour = "grey30", size = ggplot2::rel(0.9)),
    plot.caption = text(colour = "grey40", hjust = 0),
    plot.title.position = "plot", plot.caption.position = "plot"
  )
}

# Removes the named elements of the theme.
remove_theme_elements <- function(...) {
  do.call(
    ggplot2::theme,
    sapply(c(...), function(name) ggplot2::element_blank(), simplify = FALSE)
  )
}

# labs(), with the sentences of `subtitle` and `caption` joined and wrapped.
build_titles <- function(..., subtitle = NULL, caption = NULL) {
  wrap_sentences <- function(sentences, width) {
    if (length(sentences) > 0) {
      paste(strwrap(paste(sentences, collapse = " "), width), collapse = "\n")
    }
  }
  wrapped <- list(
    subtitle = wrap_sentences(subtitle, 85), caption = wrap_sentences(caption, 95)
  )
  do.call(ggplot2::labs, c(list(...), Filter(Negate(is.null), wrapped)))
}

# Users' text, for display: valid UTF-8, on one line, and truncated in the middle, since
# long names tend to differ at their ends.
truncate_text <- function(text, width = 28) {
  text <- iconv(enc2utf8(as.character(text)), "UTF-8", "UTF-8", sub = "byte")
  text <- gsub("[[:cntrl:]]+", " ", ifelse(is.na(text), "NA", text))
  size <- nchar(text)
  tail_width <- (width - 3) %/% 3
  truncated <- paste0(
    substr(text, 1, width - 3 - tail_width), "...", substring(text, size - tail_width + 1)
  )
  ifelse(size > width, truncated, text)
}

# A factor in the order given, whose levels are truncated and still distinct.
as_display_factor <- function(text, levels = unique(text), width = 28) {
  factor(
    match(text, levels), seq_along(levels), make.unique(truncate_text(levels, width), " ")
  )
}

get_display_names <- function(names, count) {
  if (is.null(names)) names <- character(count)
  unnamed <- which(is.na(names) | !nzchar(names))
  names[unnamed] <- paste("Column", unnamed)
  make.unique(names, " ")
}

format_whole_percent <- function(share) sprintf("%.0f%%", 100 * share)

format_percent_labels <- function(share) paste0(signif(100 * share, 6), "%")

format_number_labels <- function(values) {
  format(values, big.mark = ",", scientific = FALSE, trim = TRUE, digits = 12)
}

compute_integer_breaks <- function(limits) {
  breaks <- pretty(limits, n = if (diff(limits) < 13) ceiling(diff(limits)) else 6)
  breaks[breaks == round(breaks)]
}

# `colours` is named by level.
build_cluster_scale <- function(colours, aesthetics = "colour", name = "Cluster",
                                legend = TRUE, key = list(), labels = truncate_text,
                                columns = NULL) {
  is_colour <- all(aesthetics %in% c("colour", "fill"))
  has_legend <- legend && length(colours) <= max_legend_keys + 1
  guide <- ggplot2::guide_legend(
    order = 1, override.aes = key, byrow = !is.null(columns),
    ncol = columns %||% if (length(colours) > 12) 2 else 1
  )
  titles <- stats::setNames(rep(list(name), length(aesthetics)), aesthetics)
  list(
    ggplot2::scale_discrete_manual(
      aesthetics, values = unname(colours), limits = names(colours), labels = labels,
      na.value = if (is_colour) "grey85" else NA,
      guide = if (has_legend) guide else "none"
    ),
    # As a label, which a user's labs() can replace, unlike the name of a scale.
    if (has_legend) do.call(ggplot2::labs, titles)
  )
}

# An x axis of `levels`, whose labels are wrapped, or else rotated, if they would overlap.
build_category_axis <- function(levels, ...) {
  shown <- thin_levels(levels)
  max_width <- 48 %/% length(shown)
  is_wrapped <- max(nchar(unlist(strsplit(shown, " "))), 0) <= max(max_width, 2)
  labels <- function(text) {
    lines <- strwrap(text, max_width + 1, simplify = FALSE)
    if (is_wrapped) vapply(lines, paste, "", collapse = "\n") else truncate_text(text, 22)
  }
  list(
    ggplot2::scale_x_discrete(limits = levels, breaks = shown, labels = labels, ...),
    if (!is_wrapped) {
      ggplot2::theme(
        axis.text.x = ggplot2::element_text(angle = 45, hjust = 1),
        plot.margin = ggplot2::margin(6, 6, 6, max(6, 1.5 * min(22, nchar(shown[[1]]))))
      )
    }
  )
}

thin_levels <- function(levels) {
  levels[seq(1, length(levels), by = ceiling(length(levels) / 30))]
}

# The size in points at which `count` labels fit along `max_width` points of an axis.
compute_label_size <- function(count, max_width) min(8.8, max_width / count)

build_dashed_line <- function(x = NULL, y = NULL, colour = guide_colour) {
  if (is.null(x)) {
    ggplot2::geom_hline(
      yintercept = y, colour = colour, linetype = "dashed", na.rm = TRUE
    )
  } else {
    ggplot2::geom_vline(
      xintercept = x, colour = colour, linetype = "dashed", na.rm = TRUE
    )
  }
}

# Smaller and more transparent for larger `n`, so that overplotting shows density.
compute_point_size <- function(n) max(0.25, min(2, 14 / n^0.36))
compute_point_alpha <- function(n) if (n > 5000) 0.5 else 0.85

format_size_labels <- function(levels, sizes) {
  paste0(truncate_text(levels, 22), " (n = ", format_integers(sizes), ")")
}

# Replaces each of the feature `names` that has a variable label, in the blueprint of
# `input` or as the "label" attribute of a column of `table`.
apply_variable_labels <- function(names, input, table = NULL) {
  labels <- c(
    if (is.data.frame(table)) describe_columns(table)$labels,
    input$blueprint$source$labels
  )
  indices <- match(names, names(labels))
  is_labelled <- !is.na(indices)
  replace(names, is_labelled, as.character(labels[indices[is_labelled]]))
}
