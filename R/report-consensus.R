# The report and the methods of a consensus: stability by k, then markers and outcomes.

# Also sets `study$k_source`: "analyst", "test" or "pac".
#' @export
resolve_report_k.steady_consensus <- function(result, study, k) {
  test <- check_consensus_test(study$test, result)
  summary <- result$summary
  if (!is.null(k %||% result[["cluster_names"]]) || nrow(summary) == 1) {
    study$k_source <- "analyst"
    return(summary$k[[find_consensus_index(result, k)]])
  }
  tested_k <- if (!is.null(test)) select_tested_k(test)
  study$k_source <- if (is.null(tested_k)) "pac" else "test"
  tested_k %||% summary$k[[which.min(summary$pac)]]
}

describe_consensus_choice <- function(study) {
  c(
    if (!is.null(study$test)) describe_consensus_test(study$test),
    paste0("The number of clusters, ", study$k, ", ", switch(study$k_source,
      analyst = "was set by the analyst.",
      test = "was chosen by that test.",
      pac = "is that with the lowest PAC."
    )),
    if (is.null(study$test)) {
      "PAC can be low in data without groups, and was not tested against such data."
    },
    drop_r_hints(get_consensus_caveats(study$result, study$test))
  )
}

#' @export
format_method_sentences.steady_consensus <- function(result, study) {
  c(
    format_input_sentences(result$input),
    paste0(
      "Consensus clustering (Monti et al. 2003) used ",
      describe_consensus_resamples(result), ", each clustered by ",
      cite_method(result$method), " at k = ", format_k_range(result$summary$k), "."
    ),
    paste0(
      "Final clusters were cut from a tree of one minus the consensus, by ",
      result$final_linkage, " linkage. Stability was measured as the proportion of ",
      "ambiguous pairs (PAC; Senbabaoglu et al. 2014), those with a consensus between ",
      result$pac_bounds[[1]], " and ", result$pac_bounds[[2]], "."
    ),
    if (!is.null(study$test)) describe_null_pac_method(study$test),
    describe_consensus_choice(study), format_outcome_sentences(study)
  )
}

describe_null_pac_method <- function(test) {
  paste0(
    "PAC was compared with that of ", format_count(attr(test, "reps"), "data set"),
    " simulated from one Gaussian with the data's covariance (John et al. 2020), and",
    " p-values were adjusted over k by the maximum statistic."
  )
}

#' @export
build_report_blocks.steady_consensus <- function(result, study, add_figure) {
  k <- study$k
  section <- build_consensus_sections(result, study$test)[[1]]
  section$title <- "Consensus at each number of clusters"
  section$note <- drop_r_hints(section$note[[1]])[[1]]
  within <- cluster_consensus(result, k)$consensus
  c(
    format_verdict(
      format_cluster_headline(study, "consensus cluster"),
      describe_consensus_choice(study)
    ),
    build_size_blocks(study, cbind("Mean consensus" = format_fixed(within, 2))),
    "## Consensus",
    add_figure(
      ggplot2::autoplot(result, "heatmap", k = k, annotations = study$annotations),
      "How often each pair of observations was clustered together.", height = 5.2
    ),
    format_markdown_sections(list(section)),
    if (nrow(result$summary) > 1) build_consensus_k_blocks(study, add_figure),
    build_profile_blocks(
      study, add_figure, heatmap = build_marker_blocks(study, add_figure)
    ),
    build_outcome_blocks(study, add_figure)
  )
}

build_consensus_k_blocks <- function(study, add_figure) {
  result <- study$result
  # Named clusters fix the k whose colours the other k inherit.
  if (length(result[["cluster_names"]]) != study$k) {
    result$cluster_names <- stats::setNames(seq_len(study$k), seq_len(study$k))
  }
  c(
    add_figure(
      ggplot2::autoplot(result, if (is.null(study$test)) "cdf", test = study$test),
      "Stability by the number of clusters.", height = 3.4
    ),
    add_figure(
      ggplot2::autoplot(result, "tracking"), "Each observation's cluster at each k.",
      height = 1.2 + 0.25 * min(nrow(result$summary), 16)
    )
  )
}

# NULL if there are few enough features to draw their profiles.
build_marker_blocks <- function(study, add_figure) {
  if (is.null(study$description) || ncol(study$description$means) <= 20) {
    return(NULL)
  }
  plot <- plot_heatmap(study$x, study$result, study$annotations, k = study$k, top = 40)
  add_figure(plot, "The best marker features of each cluster, by AUC.", height = 6.2)
}
