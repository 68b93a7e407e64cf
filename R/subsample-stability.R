#' Agreement between paired subsamples
#'
#' Draws two subsamples, clusters each, and scores their agreement on the rows that they
#' share; then does so many times, at each k (Ben-Hur et al. 2002). At a k that suits the
#' data, the scores crowd near 1.
#'
#' The same pairs of subsamples serve every k. Like any measure of stability, this can be
#' high where there are no groups; [choose_k()] tests for them.
#'
#' @inheritSection consensus_cluster Methods, failures and workers
#' @inheritParams consensus_cluster
#' @param reps A whole number: how many pairs of subsamples to draw.
#' @param p_item A number above 0 and up to 1: the share of rows in each subsample.
#' @param index A string: `"ari"`, the adjusted Rand index; `"fowlkes_mallows"`; or
#'   `"jaccard"`, on pairs of rows. The last two are not adjusted for chance, and so
#'   favour a small k.
#'
#' @return A list of class `steady_subsample`:
#' * `summary`: a data frame of `k` and the `mean` and `sd` of the scores.
#' * `agreement`: the scores, in a matrix of pairs by k. One is `NA` if either fit failed
#'   or the pair shares fewer than two rows.
#' * `failures`: a data frame of the `rep`, `k` and `reason` of each failed fit.
#' @references Ben-Hur, Elisseeff and Guyon (2002). A stability based method for
#'   discovering structure in clustered data. *Pacific Symposium on Biocomputing* 7, 6-17.
#' @family stability analyses
#' @examples
#' set.seed(1)
#' subsample_stability(scale(USArrests), k = 2:6, reps = 50)
#' @export
subsample_stability <- function(x, FUN = fit_kmeans, k = 2:10, ..., reps = 100,
                                p_item = 0.8, index = "ari", noise = NULL,
                                streams = FALSE) {
  method <- specify_method(x, FUN, list(...), noise)
  k <- check_counts(k, min = 2)
  reps <- check_count(reps)
  index <- check_choice(index, names(agreement_indices))
  check_score_memory(length(k), reps)
  job <- list(
    method = method, k = k, scheme = new_sorted_scheme(method$points, p_item),
    index = index
  )
  run <- run_resamples(cpp_run_subsample_batch, job, reps, streams)
  report_failures(run$failures, as.double(reps) * length(k))
  agreement <- t(run$scores)
  summary <- list2DF(c(list(k = k), compute_column_moments(agreement)))
  colnames(agreement) <- k
  new_result(c(
    list(summary = summary, agreement = agreement, index = index, p_item = p_item),
    get_run_fields(run, method, reps)
  ), "steady_subsample")
}

agreement_indices <- c(
  ari = "adjusted Rand index", fowlkes_mallows = "Fowlkes-Mallows index",
  jaccard = "Jaccard index"
)

# Over the values that are not missing.
compute_column_moments <- function(values) {
  means <- colMeans(values, na.rm = TRUE)
  list(
    mean = replace(means, is.nan(means), NA),
    sd = apply(values, 2, stats::sd, na.rm = TRUE)
  )
}

build_subsample_sections <- function(x) {
  summary <- x$summary
  unscored <- sum(is.na(x$agreement)) - nrow(x$failures)
  list(new_section(
    c(
      paste("Subsample stability of", format_input(x$input)),
      paste0(
        format_count(x$reps, "pair"), " of subsamples of ", 100 * x$p_item,
        "% of the rows, by ", x$method, ", scored by the ",
        agreement_indices[[x$index]], "."
      )
    ),
    new_text_table(
      "k", paste("k =", summary$k),
      cbind(mean = format_fixed(summary$mean), sd = format_fixed(summary$sd))
    ),
    c(
      format_edge_note(
        summary$k, summary$k[which.max(summary$mean)], "Agreement is highest"
      ),
      if (unscored > 0) {
        paste(
          format_count(unscored, "comparison"), "had too few shared rows. Raise p_item."
        )
      },
      format_run_notes(x)
    )
  ))
}

#' @export
print.steady_subsample <- function(x, ...) {
  print_sections(build_subsample_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_subsample <- function(x, ...) {
  knit_sections(x, build_subsample_sections(x))
}
