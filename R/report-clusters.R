# The report and the methods of a result of find_clusters().

#' @export
describe_study.steady_clusters <- function(result, study) {
  split <- get_displayed_split(result)
  if (split$k > 1) {
    study$outcomes <- study$outcomes %||% result[["outcomes"]]
    describe_clusters(split$fit, study$given_x %||% result$features, study$outcomes)
  }
}

#' @export
format_method_sentences.steady_clusters <- function(result, study) {
  study$outcomes <- study$outcomes %||% result[["outcomes"]]
  split <- get_displayed_split(result)
  choice <- result[["choice"]]
  has_segments <- !is.null(result[["segments"]])
  c(
    format_data_sentence(result$input), format_missing_sentence(result$input),
    format_preparation_sentence(get_mark(result$features)$blueprint),
    if (!is.null(result[["pca"]])) format_components_sentence(result$pca),
    paste0(
      "Observations were clustered by ", cite_method(describe_analysis_method(result)),
      "."
    ),
    if (is.null(choice)) {
      format_given_k_sentence(result$k)
    } else {
      format_choice_method(choice)
    },
    if (!is.null(choice)) format_choice_outcome(result),
    if (!is.null(split[["stability"]])) format_stability_method(split$stability),
    drop_r_hints(c(format_verdict_sentences(result), build_split_section(result)$note)),
    format_outcome_sentences(study, if (has_segments) "Segments" else "Clusters")
  )
}

describe_analysis_method <- function(result) {
  arguments <- result$method$arguments
  description <- if (result$method$kind != "function") {
    describe_method(get_displayed_split(result)$fit) %||% result$method$kind
  }
  description %||% paste0(
    result$method$name, if (length(arguments) > 0) paste(" with", toString(arguments))
  )
}

describe_range <- function(choice) {
  format_k_range(choice$summary$k[!is.na(choice$summary$smallest)])
}

format_choice_method <- function(choice) {
  c(
    paste0("The method was run for k = ", describe_range(choice), "."),
    describe_k_rule(choice)
  )
}

format_choice_outcome <- function(result) {
  c(
    if (result$k > 1) paste("This gave", result$k, "clusters."),
    if (result$k == 1) "This gave no evidence of separate groups.",
    if (!is.null(result[["segments"]])) {
      paste0(
        "The best split, into ", result$segments$k,
        ", is described as segments of a continuum."
      )
    }
  )
}

#' @export
build_report_blocks.steady_clusters <- function(result, study, add_figure) {
  split <- get_displayed_split(result)
  relabel <- function(plot) label_plot_as_segments(plot, result)
  c(
    format_verdict(format_verdict_headline(result), format_verdict_sentences(result)),
    format_markdown_sections(list(build_split_section(result))),
    add_scatter_figure(ggplot2::autoplot(result), add_figure),
    build_choice_blocks(result, add_figure), build_candidate_blocks(result),
    if (split$k > 1) build_stability_blocks(result, split, add_figure),
    build_profile_blocks(study, add_figure, relabel),
    build_outcome_blocks(study, add_figure, relabel)
  )
}

build_choice_blocks <- function(result, add_figure) {
  choice <- result[["choice"]]
  if (is.null(choice)) {
    return(NULL)
  }
  table <- choice$summary
  shown <- Filter(function(name) any(is.finite(table[[name]])), c(
    Separation = "separation", Silhouette = "silhouette", Gap = "gap",
    Stability = "stability"
  ))
  cells <- cbind(
    matrix(
      format_fixed(unlist(table[shown]), 2), nrow(table),
      dimnames = list(NULL, names(shown))
    ),
    BIC = if (!is.null(table[["bic"]])) format_fixed(table$bic, 1),
    "Smallest cluster" = format_fixed(table$smallest, 0)
  )
  labels <- paste0(table$k, ifelse(table$k == result$k, " (chosen)", ""))
  c(
    "## How many groups?",
    add_figure(
      ggplot2::autoplot(choice) + ggplot2::labs(subtitle = NULL),
      "The chosen number is in red. It rests on",
      if (is.null(choice[["criterion"]])) "whether the data thins out between groups.",
      if (!is.null(choice[["criterion"]])) "the BIC.",
      "The other measures can favour a split even of data that has none."
    ),
    format_markdown_sections(
      list(new_section(NULL, new_text_table("Clusters", labels, cells)))
    ),
    paste(
      "Separation here is that of each fit's two closest clusters. It can be lower than",
      "that of any groups found, where the fit cuts across them."
    )
  )
}

build_candidate_blocks <- function(result) {
  candidates <- tabulate_candidates(result)
  if (NROW(candidates) > 0) {
    table <- format_data_frame(candidates[union("method", names(candidates))])
    c("## Candidate partitions", format_markdown_sections(list(
      new_section("The best candidates", table, explain_selection(result))
    )))
  }
}

# Silhouettes take every pair of rows, so above this many the report leaves them out.
max_silhouette_rows <- 50000

build_stability_blocks <- function(result, split, add_figure) {
  height <- min(7, max(3, 1.6 + 0.4 * split$k))
  # Incomplete rows can have no distance.
  has_widths <- result$input$n <= max_silhouette_rows && split$k < result$input$n &&
    !anyNA(result$features)
  c(
    paste0(
      "## Can the ", if (is.null(result[["segments"]])) "clusters" else "segments",
      " be trusted?"
    ),
    add_figure(
      ggplot2::autoplot(result, "stability"),
      "How fully each one comes back when the rows are resampled and clustered again.",
      height = height
    ),
    if (has_widths) {
      add_figure(
        ggplot2::autoplot(result, "silhouette"),
        "How much nearer each observation is to its own than to the next.",
        "Near 0 it lies between two, and below 0 it is nearer to another.",
        height = height + 0.6
      )
    }
  )
}
