# Annotation strips: the `name`, `values` and `colours` that build_matrix_chart() draws.

check_annotations <- function(annotations, name) {
  if (is.null(annotations)) {
    return(list())
  }
  if (!is.data.frame(annotations) && (is.atomic(annotations) || is.object(annotations))) {
    annotations <- stats::setNames(
      list(annotations), if (is.list(annotations)) "Cluster" else name
    )
  }
  if (!is_named_list(annotations) || length(annotations) > 12) {
    abort_argument(
      annotations, "a data frame or named list of up to 12 vectors", "annotations"
    )
  }
  annotations
}

is_named_list <- function(x) {
  is.list(x) && length(names(x)) == length(x) && all(nzchar(names(x)))
}

# `rows` is the input record of the rows of `fit` that the strips are aligned with.
build_annotation_strips <- function(annotations, rows, fit) {
  if (is.data.frame(annotations)) {
    annotations <- align_columns(annotations, fit, rows, "annotations")
  }
  unname(Map(function(values, name) {
    arg <- paste0("annotations$", name)
    if (is.numeric(values) && !is.object(values) && length(unique(values)) > 12) {
      return(list(name = name, values = align_columns(list(values), fit, rows, arg)[[1]]))
    }
    partition <- align_labels(values, fit, rows, arg)
    is_clustering <- is.list(values) ||
      grepl("^[.]?clusters?$", name, TRUE, useBytes = TRUE)
    list(
      name = name, values = unname(as_label_factor(partition)),
      colours = if (is_clustering) get_partition_colours(partition, values)
    )
  }, annotations, names(annotations)))
}

# A block that is named after a cluster has its colour, and any other is grey.
build_block_strip <- function(blocks, cluster_strip) {
  if (!is.null(blocks)) {
    colours <- c(cluster_strip$colours, guide_colour)
    indices <- match(levels(blocks), names(cluster_strip$colours), length(colours))
    list(values = blocks, colours = stats::setNames(colours[indices], levels(blocks)))
  }
}

# Subsets `strips` to the `drawn` rows and gives them colours: the user's `colours` first,
# then a clustering's own, then colours that no other strip has.
assign_strip_colours <- function(strips, drawn, colours = NULL) {
  names <- vapply(strips, `[[`, "", "name")
  check_strip_colours(colours, names)
  used <- if (length(colours) > 0) normalise_colours(unlist(colours))
  gradient_count <- 0
  for (index in seq_along(strips)) {
    strip <- strips[[index]]
    given <- colours[[names[[index]]]]
    if (is.factor(strip$values)) {
      strip$colours <- choose_level_colours(strip, given, used)
      used <- c(used, normalise_colours(strip$colours))
    } else {
      gradient_count <- gradient_count + 1
      ends <- given %||% gradient_colours[[gradient_count]]
      if (length(ends) == 1) ends <- c("#F4F4F4", ends)
      strip$colours <- grDevices::colorRampPalette(ends, space = "Lab")(shade_count)
      strip$limits <- range(strip$values, finite = TRUE)
    }
    strip$values <- strip$values[drawn]
    strips[[index]] <- strip
  }
  strips
}

# The dark end of each continuous strip.
gradient_colours <- c(
  "#3F007D", "#00441B", "#7F2704", "#252525", "#014D5C", "#7A0177", "#665C00", "#1C2F6B",
  "#67000D", "#3D5A00", "#4A2C1A", "#005A4A"
)

normalise_colours <- function(colours) {
  grDevices::rgb(t(grDevices::col2rgb(colours)), maxColorValue = 255)
}

check_strip_colours <- function(colours, strip_names) {
  if (is.null(colours)) {
    return(invisible())
  }
  are_colours <- function(values) {
    is.character(values) && length(values) > 0 &&
      !inherits(try(grDevices::col2rgb(values), silent = TRUE), "try-error")
  }
  if (!is_named_list(colours) || !all(vapply(colours, are_colours, NA))) {
    abort_argument(colours, "a named list of colours for each strip", "colours")
  }
  unknown <- setdiff(names(colours), strip_names)
  if (length(unknown) > 0) {
    abort("argument", c(
      "{.arg colours} names {format_list(unknown)}, which is not a strip.",
      i = if (length(strip_names) > 0) "The strips are {format_list(strip_names, 13)}."
    ))
  }
}

# `given` is named by level, or in the order of the levels. It may cover only some.
choose_level_colours <- function(strip, given, used) {
  levels <- levels(strip$values)
  colours <- as.character(strip$colours)[match(levels, names(strip$colours))]
  colours[colours %in% setdiff(used, noise_colour)] <- NA
  if (!is.null(given)) {
    indices <- match(levels, names(given) %||% levels[seq_along(given)])
    if (all(is.na(indices))) {
      abort("argument", c(
        "{.arg colours} names no level of the strip {.val {strip$name}}.",
        i = "Its levels are {format_list(levels)}."
      ))
    }
    colours[!is.na(indices)] <- given[indices[!is.na(indices)]]
  }
  is_open <- is.na(colours)
  generated <- get_colours_by_index(100 + seq_len(2 * (length(used) + length(levels))))
  unused <- setdiff(c(category_palette, generated), c(used, colours))
  colours[is_open] <- rep_len(unused, sum(is_open))
  stats::setNames(colours, levels)
}

# Adds each segment's `colour`: that of its cluster in `strip`, if it has one.
colour_segments <- function(segments, strip) {
  if (!is.null(segments)) {
    colours <- as.character(strip$colours)[match(segments$cluster, names(strip$colours))]
    segments$colour <- replace(colours, is.na(colours), ink_colour)
  }
  segments
}
