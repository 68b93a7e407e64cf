#' Stability and the choice of k as tidy tables
#'
#' `tidy()` gives a result's `$summary`, `glance()` its conclusion in one row, and
#' `augment()` its labels beside a table.
#'
#' @param x A result of [choose_k()], [gap_statistic()], [consensus_cluster()],
#'   [subsample_stability()] or [bootstrap_stability()].
#' @param data A data frame or matrix with the rows that were clustered, and any columns.
#' @param k A whole number: which number of clusters to take the labels of.
#' @param ... Ignored, as the generics require.
#'
#' @return A tibble. `glance()` has `nobs` and, for
#' * `choose_k()`: `k`, `best_split`, `at_edge`;
#' * the gap statistic: `reps`, `k`;
#' * a consensus: `reps`, the lowest `pac`, and the `k` that has it;
#' * subsamples: `reps`, the highest `mean` agreement, and the `k` that has it;
#' * a bootstrap: `reps`, `k`, and the `min.jaccard` and `mean.jaccard` of the clusters.
#'
#' Only the first two of these can find that there are no groups. `augment()` adds
#' `.cluster`; for a consensus also `.consensus`, a row's mean consensus with its cluster;
#' and for a bootstrap also `.stability`.
#' @examples
#' result <- bootstrap_stability(iris[1:4], k = 3, reps = 20)
#' tidy(result)
#' glance(result)
#' head(augment(result, iris))
#' @name resampling_tidiers
NULL

tidy_summary <- function(x, ...) new_tibble(as.list(x$summary))

#' @rdname resampling_tidiers
#' @export
tidy.steady_k_choice <- tidy_summary

#' @rdname resampling_tidiers
#' @export
tidy.steady_gap <- tidy_summary

#' @rdname resampling_tidiers
#' @export
tidy.steady_consensus <- tidy_summary

#' @rdname resampling_tidiers
#' @export
tidy.steady_subsample <- tidy_summary

#' @rdname resampling_tidiers
#' @export
tidy.steady_bootstrap <- tidy_summary

glance_resamples <- function(x, summary_row) {
  new_tibble(list(nobs = x$input$n, reps = x$reps), as.list(summary_row))
}

#' @rdname resampling_tidiers
#' @export
glance.steady_k_choice <- function(x, ...) {
  new_tibble(list(nobs = x$input$n), unclass(x)[c("k", "best_split", "at_edge")])
}

#' @rdname resampling_tidiers
#' @export
glance.steady_gap <- function(x, ...) glance_resamples(x, list(k = x$k))

#' @rdname resampling_tidiers
#' @export
glance.steady_consensus <- function(x, ...) {
  glance_resamples(x, x$summary[order(x$summary$pac)[[1]], c("pac", "k")])
}

#' @rdname resampling_tidiers
#' @export
glance.steady_subsample <- function(x, ...) {
  glance_resamples(x, x$summary[order(-x$summary$mean)[[1]], c("mean", "k")])
}

#' @rdname resampling_tidiers
#' @export
glance.steady_bootstrap <- function(x, ...) {
  jaccard <- x$summary$jaccard
  glance_resamples(
    x, list(k = length(jaccard), min.jaccard = min(jaccard), mean.jaccard = mean(jaccard))
  )
}

#' @rdname resampling_tidiers
#' @export
augment.steady_k_choice <- function(x, data = NULL, k = NULL, ...) {
  check_no_newdata(...)
  augment_rows(x, data, NULL, function(rows) {
    list(.cluster = as_label_factor(as_partition(x, k, arg = "x")))
  })
}

#' @rdname resampling_tidiers
#' @export
augment.steady_consensus <- function(x, data = NULL, k = NULL, ...) {
  check_no_newdata(...)
  augment_rows(x, data, NULL, function(rows) {
    partition <- as_partition(x, k, arg = "x")
    own <- cbind(seq_along(partition$id), partition$id)
    list(.cluster = as_label_factor(partition), .consensus = item_consensus(x, k)[own])
  })
}

#' @rdname resampling_tidiers
#' @export
augment.steady_bootstrap <- function(x, data = NULL, ...) {
  check_no_newdata(...)
  augment_rows(x, data, NULL, function(rows) {
    list(.cluster = get_or_predict_labels(x, NULL), .stability = x$observations$stability)
  })
}

check_no_newdata <- function(...) {
  if ("newdata" %in% ...names()) {
    abort("argument", c(
      "This result has no rule for new rows, so there is no argument {.arg newdata}.",
      i = "Use {.fn assign_clusters}, or one of its fits."
    ))
  }
}
