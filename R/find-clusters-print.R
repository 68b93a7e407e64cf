# What an analysis says of itself, in the console, in knitted text and in the report.

format_verdict_headline <- function(result) {
  choice <- result[["choice"]]
  format_headline(result$k, choice$evidence, is_given = is.null(choice))
}

# The grounds of the answer, and every caveat. Reports quote these sentences.
format_verdict_sentences <- function(result) {
  choice <- result[["choice"]]
  c(
    if (!is.null(choice[["criterion"]])) {
      choice$reason
    } else if (!is.null(choice$tests) && result$k == choice$search$count) {
      explain_evidence(choice$tests)
    } else if (!is.null(choice)) {
      choice$reason
    } else if (inherits(result$fit, "steady_auto")) {
      explain_given_k(result$fit)
    } else {
      "Whether the data has separate groups at all was not tested."
    },
    if (isTRUE(choice$at_edge) && result$k > 1) {
      "That is at the end of the range tried, so a wider range may give another answer."
    },
    if (isTRUE(choice$search$ari < 0.8) && result$k == choice$search$count) {
      paste0(
        "The method's clusters follow those groups only loosely (adjusted Rand index ",
        format_fixed(choice$search$ari, 2), "), so another method may suit them better."
      )
    },
    if (result$k > 1) format_stability_sentence(result, "cluster")
  )
}

format_stability_sentence <- function(split, noun) {
  table <- split$stability$summary
  weak <- which(!table$reading %in% "stable")
  if (length(weak) == 0) {
    return(paste0(
      "Every ", noun, " comes back when the rows are resampled (lowest mean Jaccard ",
      "similarity ", format_jaccard(min(table$jaccard), split$stability), ")."
    ))
  }
  names <- as.character(table$cluster[weak])
  if (all(grepl("^[0-9]+$", names))) names <- as.integer(names)
  paste0(
    "When the rows are resampled, ", noun, if (length(weak) > 1) "s", " ",
    format_list(names, 10), if (length(weak) > 1) " do" else " does",
    " not come back reliably (mean Jaccard similarity of 0.75 or less)."
  )
}

build_split_table <- function(split, noun, weights) {
  labels <- as_label_factor(as_partition(split$fit))
  sizes <- sum_by_code(weights, labels)
  cells <- cbind(
    Size = format_integers(round(sizes)), Share = format_share(sizes / sum(sizes))
  )
  if (!is.null(split[["stability"]])) {
    table <- get_cluster_stability(split, levels(labels))
    cells <- cbind(
      cells,
      Jaccard = format_jaccard(table$jaccard, split$stability),
      Reading = replace(table$reading, is.na(table$reading), "-")
    )
  }
  new_text_table(noun, levels(labels), cells)
}

build_split_section <- function(result) {
  segments <- result[["segments"]]
  weights <- result[["weights"]]
  if (is.null(segments)) {
    return(new_section("Clusters", build_split_table(result, "Cluster", weights)))
  }
  new_section(
    paste("The best split:", segments$k, "segments of a continuum"),
    build_split_table(segments, "Segment", weights),
    "A stable segment is not a separate group: a continuum can be cut alike every time."
  )
}

format_decision_lines <- function(result) {
  steps <- describe_steps(result$input$blueprint)
  choice <- result[["choice"]]
  pca <- result[["pca"]]
  c(
    paste0("Data: ", format_input(result$input), "."),
    format_columns_line(result$input),
    if (!is.null(result[["weights"]])) {
      "Sizes and shares are weighted, with weights that sum to the number of rows."
    },
    if (length(steps) > 0) paste0("Features: ", paste(steps, collapse = ", "), "."),
    if (!is.null(pca)) paste0("Reduced to ", describe_components(pca), "."),
    paste0("Method: ", describe_analysis_method(result), "."),
    format_runner_up(get_displayed_split(result)$fit) %||%
      if (!is.null(choice)) paste0("Tried: k = ", describe_range(choice), ".")
  )
}

format_columns_line <- function(input) {
  if (!is.null(input$features)) {
    paste0(
      "Columns: ", format_list(input$features, if (input$n_features > 20) 5 else 20), "."
    )
  }
}

#' @export
print.steady_clusters <- function(x, ...) {
  x <- upgrade_result(x)
  print_lines(
    format_verdict_headline(x), paste(format_verdict_sentences(x), collapse = " "), ""
  )
  print_sections(list(build_split_section(x)))
  if (!is.null(x[["segments"]])) {
    print_lines(
      paste0("To work with the segments, run it again with k = ", x$segments$k, ".")
    )
  }
  print_lines("", format_decision_lines(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_clusters <- function(x, ...) {
  x <- upgrade_result(x)
  knit_sections(x, list(
    new_section(
      format_verdict_headline(x),
      note = paste(format_verdict_sentences(x), collapse = " ")
    ),
    build_split_section(x),
    new_section(NULL, note = paste(format_decision_lines(x), collapse = " "))
  ))
}
