#' The methods of an analysis, in words
#'
#' States the choices behind a result, with citations and with the caveats of its
#' printout, in a paragraph for a paper or a thesis. It is the methods section of
#' [write_report()]. Add the seed that you set, which the result cannot know.
#'
#' @inheritParams write_report
#'
#' @return A string of class `steady_paragraph`, whose attribute `references` has the
#'   works that it cites. It prints wrapped, and in R Markdown and Quarto it becomes a
#'   paragraph of text.
#' @examples
#' set.seed(1)
#' methods_paragraph(find_clusters(airquality[1:4], k = 3, na = "omit"))
#' methods_paragraph(consensus_cluster(scale(USArrests), k = 2:5, reps = 20), k = 4)
#' @export
methods_paragraph <- function(result, x = NULL, outcomes = NULL, k = NULL, test = NULL,
                              include = NULL, ...) {
  check_dots_empty(...)
  name <- get_legend_title(substitute(outcomes), outcomes, "outcome")
  text <- format_methods_text(
    new_study(result, x, outcomes, k, test, NULL, include, name)
  )
  structure(
    text, references = select_report_references(text),
    class = c("steady_paragraph", "character")
  )
}

#' @export
print.steady_paragraph <- function(x, ...) {
  writeLines(strwrap(x, getOption("width")))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_paragraph <- function(x, ...) {
  knit_sections(x, list(new_section(NULL, note = as.vector(x))))
}

format_methods_text <- function(study) {
  rlang::local_options(steadyclust.show_row_names = FALSE)
  result <- study$result
  software <- if (is.list(result)) result[["software"]]
  paste(c(
    format_method_sentences(result, study),
    unlist(lapply(study$include, function(included) {
      format_method_sentences(included, new_study(included))
    })),
    paste0("The analysis used ", software %||% format_software_versions(), ".")
  ), collapse = " ")
}

format_method_sentences <- function(result, study) UseMethod("format_method_sentences")

#' @export
format_method_sentences.default <- function(result, study) {
  if (!is_cluster_fit(result)) {
    return(find_analysis_entry(result)$describe(result))
  }
  c(
    format_input_sentences(get_input(result)),
    paste0(
      "Observations were clustered by ", cite_method(describe_fit_method(result)), "."
    ),
    format_cluster_count_sentences(result, study), capture_caveats(result),
    format_outcome_sentences(study)
  )
}

#' @export
format_method_sentences.steady_description <- function(result, study) {
  c(
    "Groups were described by their means, and features were ranked by eta squared.",
    format_outcome_sentences(study)
  )
}

format_cluster_count_sentences <- function(fit, study) {
  if (!is.null(get_class_probabilities(fit))) {
    return(format_mixture_sentences(fit))
  }
  if (!has_partition(study)) {
    return(NULL)
  }
  partition <- as_partition(fit, study$k)
  method <- get_refit_method(fit)
  needs_k <- isTRUE(get_method_definition(method$FUN)$k %in% c("required", "cut"))
  is_selected <- !is.null(explain_selection(fit)) && !isTRUE(fit[["is_k_given"]])
  if (needs_k && !is_selected) {
    return(format_given_k_sentence(length(partition$levels)))
  }
  noise_count <- sum(partition$id == 0, na.rm = TRUE)
  paste0(
    "This gave ", format_count(length(partition$levels), "cluster"),
    if (noise_count > 0) paste(", with", format_count(noise_count, "noise point")), "."
  )
}

format_given_k_sentence <- function(k) {
  paste0("The number of clusters, ", k, ", was set by the analyst.")
}

# The data, its missing values and its preprocessing.
format_input_sentences <- function(input) {
  if (is.null(input$n_features)) {
    return(NULL)
  }
  projection <- utils::tail(find_steps(input$blueprint, "project"), 1)
  component_count <- input$n_features
  if (length(projection) > 0) {
    features <- get_entry_columns(input$blueprint, projection - 1)
    input[c("n_features", "features")] <- features[c("count", "names")]
  }
  c(
    format_data_sentence(input), format_missing_sentence(input),
    format_preparation_sentence(input$blueprint),
    if (length(projection) > 0) {
      components <- format_count(component_count, "principal component")
      paste0("They were reduced to ", components, ".")
    }
  )
}

format_data_sentence <- function(input) {
  assay <- input$blueprint$layout$assay
  paste0(
    "We clustered ", format_count(input$n, "observation"), " on ",
    format_count(input$n_features, "feature"),
    if (input$n_features <= 20 && !is.null(input$features)) {
      paste0(" (", paste(input$features, collapse = ", "), ")")
    },
    if (is_string(assay)) paste0(" from the assay ", assay), "."
  )
}

format_missing_sentence <- function(input) {
  omitted_count <- length(input$omitted)
  blueprint <- input$blueprint
  if (omitted_count > 0) {
    paste0(
      "Of the ", format_integers(input$n + omitted_count), " observations, ",
      format_integers(omitted_count), " had missing values and ",
      if (omitted_count == 1) "was" else "were", " left out."
    )
  } else if (identical(blueprint$layout$na, "impute")) {
    statistic <- blueprint$steps[[find_steps(blueprint, "impute")[[1]]]]$statistic
    paste0("Any missing values were replaced by the feature's ", statistic, ".")
  }
}

format_preparation_sentence <- function(blueprint) {
  is_unscaled <- has_step(blueprint, "impute") && !has_step(blueprint, "project") &&
    is.null(get_scaling(blueprint, include_external = FALSE)$scale)
  steps <- c(describe_steps(blueprint), if (is_unscaled) "not scaled")
  if (length(steps) > 0) paste0("The features were ", join_with_and(steps), ".")
}

format_components_sentence <- function(pca) {
  paste0("We kept the first ", sub("^1 ", "", describe_components(pca)), ".")
}

describe_components <- function(pca) {
  kept_count <- ncol(as_features(pca))
  share <- sum(compute_variance_shares(pca)[seq_len(kept_count)])
  paste0(
    format_count(kept_count, "principal component"), ", with ", format_share(share),
    " of the variance"
  )
}

format_k_range <- function(k) {
  is_sequence <- length(k) > 2 && all(diff(k) == 1)
  if (is_sequence) paste(min(k), "to", max(k)) else format_list(k, 30)
}

format_outcome_sentences <- function(study, subject = "The groups") {
  has_outcomes <- length(study$outcomes) > 0 || !is.null(study$result[["tests"]])
  if (has_outcomes && length(study$description$tests$outcome) > 0) {
    describe_outcome_methods(study$description, subject)
  }
}
