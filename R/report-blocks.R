# The parts that reports share, as blocks of Markdown. Every text that can hold a user's
# words is escaped. `add_figure` is from make_figure_writer().

# Lines of Markdown, whose figures are written to `figure_directory`.
build_report_markdown <- function(study, title, figure_directory, format) {
  rlang::local_options(steadyclust.show_row_names = FALSE)
  add_figure <- make_figure_writer(figure_directory, format)
  input <- get_input(study$result)
  methods <- format_methods_text(study)
  references <- select_report_references(methods)
  blocks <- c(
    format_fenced_div("byline", escape_markdown(paste0(
      if (!is.null(input$n_features)) {
        paste0(
          format_count(input$n, "observation"), ", ",
          format_count(input$n_features, "feature"), ". "
        )
      },
      "Written on ", format(Sys.Date()), "."
    ))),
    build_report_blocks(study$result, study, add_figure),
    unlist(lapply(study$include, function(result) {
      c(
        paste("##", get_analysis_title(result)), build_printout_blocks(result, add_figure)
      )
    })),
    "## Methods", escape_markdown(methods),
    if (length(references) > 0) {
      c("## References", format_fenced_div("references", escape_markdown(references)))
    }
  )
  # The empty span keeps a title such as "1. Results" from being read as a list.
  heading <- paste0("'[]{}", escape_markdown(title), "'")
  c("---", paste("title:", heading), "---", "", paste(blocks, collapse = "\n\n"))
}

build_report_blocks <- function(result, study, add_figure) {
  UseMethod("build_report_blocks")
}

#' @export
build_report_blocks.default <- function(result, study, add_figure) {
  if (!is_cluster_fit(result)) {
    return(build_printout_blocks(result, add_figure))
  }
  if (!is.null(get_class_probabilities(result))) {
    return(build_mixture_blocks(study, add_figure))
  }
  method <- paste0("Clustering by ", describe_fit_method(result), ".")
  c(
    format_verdict(c(format_cluster_headline(study), method), capture_caveats(result)),
    if (is_tree(result)) {
      tree <- plot_cluster_tree(result, study$k, labels = FALSE)
      add_figure(tree, "The tree of the observations.")
    },
    build_size_blocks(study), build_scatter_blocks(study, add_figure),
    build_candidate_blocks(result),
    build_profile_blocks(study, add_figure), build_outcome_blocks(study, add_figure)
  )
}

#' @export
build_report_blocks.steady_description <- function(result, study, add_figure) {
  c(
    format_markdown_sections(list(build_size_section(result))),
    build_profile_blocks(study, add_figure), build_outcome_blocks(study, add_figure)
  )
}

# A result's printout, and its default plot if it has one.
build_printout_blocks <- function(result, add_figure) {
  has_plot <- vapply(class(result), function(name) {
    !is.null(utils::getS3method("autoplot", name, TRUE, asNamespace("ggplot2")))
  }, NA)
  arguments <- if (is_tree(result)) list(labels = FALSE)
  # A plot that needs the data, or a second cluster, is left out.
  plot <- if (any(has_plot)) {
    tryCatch(
      do.call(ggplot2::autoplot, c(list(result), arguments)),
      steadyclust_error = function(error) NULL
    )
  }
  c(
    format_markdown_sections(capture_sections(result)),
    if (!is.null(plot)) add_figure(plot, paste0(get_analysis_title(result), "."))
  )
}

format_fenced_div <- function(class, paragraphs) {
  c(paste(":::", class), paragraphs, ":::")
}

# `headline[[1]]` is bold, and all other sentences form one paragraph under it.
format_verdict <- function(headline, sentences = NULL) {
  format_fenced_div("verdict", c(
    paste0("**", escape_markdown(headline[[1]]), "**"),
    escape_markdown(paste(c(headline[-1], sentences), collapse = " "))
  ))
}

format_cluster_headline <- function(study, noun = "cluster") {
  if (has_partition(study)) {
    count <- length(as_partition(study$result, study$k)$levels)
    paste0(format_count(count, noun), ".")
  } else {
    "A tree, not cut into clusters."
  }
}

# Returns a function that draws a plot into `directory`, and gives its Markdown with a
# numbered caption. A PDF gets vector figures.
make_figure_writer <- function(directory, format) {
  figure_count <- 0
  is_vector <- format == "pdf" && capabilities("cairo")
  function(plot, ..., height = 4.4) {
    figure_count <<- figure_count + 1
    name <- paste0("figure-", figure_count, if (is_vector) ".pdf" else ".png")
    previous_device <- grDevices::dev.cur()
    # The device would read a per cent sign as a format for the page number.
    path <- gsub("%", "%%", file.path(directory, name), fixed = TRUE)
    if (is_vector) {
      grDevices::cairo_pdf(path, width = 7.4, height = height)
    } else {
      resolution <- if (format == "html") 160 else 220
      grDevices::png(path, width = 7.4, height = height, units = "in", res = resolution)
    }
    device <- grDevices::dev.cur()
    on.exit({
      grDevices::dev.off(device)
      if (previous_device > 1) grDevices::dev.set(previous_device)
    })
    grid::grid.draw(plot + ggplot2::labs(title = NULL))
    caption <- paste(c(paste0("Figure ", figure_count, "."), ...), collapse = " ")
    paste0("![", escape_markdown(caption), "](", name, ")")
  }
}

# `columns` is a matrix of further text, with a row for each cluster.
build_size_blocks <- function(study, columns = NULL, heading = "Cluster") {
  if (has_partition(study)) {
    labels <- as_label_factor(as_partition(study$result, study$k))
    weights <- get_sampling_weights(study$result)
    totals <- sum_by_code(weights, labels)
    cells <- cbind(
      Size = format_integers(tabulate(labels, nlevels(labels))),
      Share = format_share(totals / sum(totals)), columns
    )
    if (!is.null(weights)) colnames(cells)[[2]] <- "Weighted share"
    table <- new_text_table(heading, levels(labels), cells)
    format_markdown_sections(list(new_section("Sizes", table)))
  }
}

build_scatter_blocks <- function(study, add_figure) {
  if (!is.null(study$x) && has_partition(study)) {
    add_scatter_figure(plot_clusters(study$result, study$x, k = study$k), add_figure)
  }
}

add_scatter_figure <- function(plot, add_figure) {
  add_figure(
    plot, "Each point is an observation, in the space that was clustered.",
    if (grepl("of the variance", plot$labels$x %||% "", fixed = TRUE)) {
      "Only two dimensions are shown, so clusters that overlap may differ in others."
    }
  )
}

# `relabel` adapts a plot's labels to the result. With many features, `heatmap` replaces
# the tiles of means.
build_profile_blocks <- function(study, add_figure, relabel = identity, heatmap = NULL) {
  description <- study$description
  if (is.null(description) || nrow(description$sizes) < 2) {
    return(NULL)
  }
  feature_count <- ncol(description$means)
  c(
    "## Profiles",
    if (!is.null(heatmap)) {
      heatmap
    } else if (feature_count > 20) {
      add_figure(
        relabel(ggplot2::autoplot(description, "heatmap")),
        "The features that differ most. Red is high, and blue is low.", height = 5.6
      )
    } else if (feature_count > 1) {
      add_figure(
        relabel(ggplot2::autoplot(description, "profiles")), "The means on every feature."
      )
    },
    format_markdown_sections(list(build_profile_section(description, 20))),
    paste(
      "Eta squared is the share of a feature's variance that lies between the groups.",
      "There are no p-values here, since clustering makes groups differ on its own",
      "features even in pure noise."
    )
  )
}

build_outcome_blocks <- function(study, add_figure, relabel = identity) {
  description <- study$description
  outcome_count <- length(description$tests$outcome)
  if (outcome_count == 0) {
    return(NULL)
  }
  group_count <- min(12, nrow(description$sizes))
  estimates <- if (!is.null(description[["outcomes"]])) {
    plot <- relabel(ggplot2::autoplot(description, "outcomes"))
    row_count <- ceiling(length(unique(plot$data$panel)) / 3)
    height <- 0.8 + row_count * (0.9 + 0.22 * group_count)
    add_figure(plot, "Means and shares of the outcomes.", height = height)
  }
  c(
    "## Outcomes", estimates,
    if (!is.null(description$curves)) {
      add_figure(
        relabel(ggplot2::autoplot(description, "survival")),
        "Kaplan-Meier curves, with the numbers at risk. A cross marks a censored",
        "observation.", height = 4 + 0.2 * group_count
      )
    },
    # The printout has the sizes and the profiles first, and then each outcome.
    format_markdown_sections(
      build_description_sections(description)[2 + seq_len(outcome_count)]
    )
  )
}
