# The summary of a consensus, with its test against data without groups if one is given.

build_consensus_sections <- function(x, test = NULL) {
  summary <- x$summary
  cells <- cbind(
    PAC = format_fixed(summary$pac), area = format_fixed(summary$area),
    "delta area" = format_fixed(summary$delta_area),
    smallest = format_fixed(summary$smallest, 0),
    if (!is.null(test)) format_consensus_test(test)
  )
  list(new_section(
    c(
      paste("Consensus clustering of", format_input(x$input)),
      paste0(
        describe_consensus_resamples(x), ", by ", x$method, "; final tree by ",
        x$final_linkage, " linkage."
      )
    ),
    new_text_table("k", paste("k =", summary$k), cells),
    c(
      paste0(
        "PAC is the share of pairs with a consensus between ", x$pac_bounds[[1]], " and ",
        x$pac_bounds[[2]], ".",
        if (is.null(test)) " It can be low without groups: test_consensus() tests it."
      ),
      if (!is.null(test)) describe_consensus_test(test),
      get_consensus_caveats(x, test)
    )
  ))
}

describe_consensus_resamples <- function(x) {
  paste0(
    format_count(x$reps, "resample"), " of ", 100 * x$p_item, "% of the rows",
    if (x$p_feature < 1) paste0(" and ", 100 * x$p_feature, "% of the columns")
  )
}

# What both the printout and the methods paragraph must state.
get_consensus_caveats <- function(x, test) {
  summary <- x$summary
  best <- summary[which.min(summary$pac), ]
  c(
    if (is.null(test)) {
      format_edge_note(summary$k, best$k, "PAC is lowest")
    } else {
      format_edge_note(summary$k, select_tested_k(test), "The departure is greatest")
    },
    if (isTRUE(best$smallest <= max(1, x$input$n / 100))) {
      paste0(
        "At the lowest PAC, one cluster has only ", format_count(best$smallest, "row"),
        ", which suggests outliers."
      )
    },
    if (isTRUE(x[["is_estimate"]])) {
      paste(
        "Above", format_count(cpp_get_consensus_exact_limit(), "row"), "the summary is",
        "estimated from a sample of the pairs, and the labels from landmark rows."
      )
    } else if (is.null(x[["labels"]])) {
      "The smallest sizes are estimated from the resamples."
    },
    format_run_notes(x)
  )
}

#' @export
print.steady_consensus <- function(x, test = NULL, ...) {
  print_sections(build_consensus_sections(x, check_consensus_test(test, x)))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_consensus <- function(x, ...) {
  knit_sections(x, build_consensus_sections(x))
}

#' @rdname test_consensus
#' @param object A result of [consensus_cluster()].
#' @param test `NULL`, or the result of `test_consensus()` for `object`.
#' @export
summary.steady_consensus <- function(object, test = NULL, ...) {
  check_dots_empty(...)
  test <- check_consensus_test(test, object)
  table <- object$summary
  added <- setdiff(names(test), names(table))
  table[added] <- unclass(test)[added]
  new_sectioned_table(table, build_consensus_sections(object, test))
}
