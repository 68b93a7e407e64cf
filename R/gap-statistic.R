#' The gap statistic
#'
#' Compares the spread within clusters, at each k, with what the same method leaves in
#' reference data that is uniform in a box around the rows (Tibshirani et al. 2001).
#'
#' After the same `set.seed()`, `gap_statistic(x, fit_kmeans, 1:8, nstart = 10)` equals
#' `cluster::clusGap(x, kmeans, 8, nstart = 10, iter.max = 100)`. As there, the spread is
#' measured by Euclidean distances whatever the method's metric, and one cluster takes no
#' fit. The default `rule` is the paper's, whereas `cluster::maxSE()`'s is `"firstSEmax"`.
#'
#' Once rows x columns x the smaller of the two exceeds 1e9, the principal axes can differ
#' in sign from those of `clusGap()`. Under a non-Euclidean metric the reference sets then
#' have the same distribution, but other values.
#'
#' With `d.power = 1` the time grows with the square of the number of rows; with 2, the
#' paper's choice, in proportion to it. Neither needs a matrix of distances.
#'
#' @inheritSection consensus_cluster Methods, failures and workers
#' @inheritParams consensus_cluster
#' @param x A numeric vector, matrix or data frame with observations in rows, or a PCA,
#'   whose scores are used.
#' @param k Whole numbers, at least two of them: the numbers of clusters to try.
#' @param reps A whole number of at least 2: how many reference sets to draw.
#' @param d.power A positive number: the power to which distances are raised.
#' @param spaceH0 A string: whether the box lies along the principal axes (`"scaledPCA"`)
#'   or the `"original"` ones.
#' @param rule A string: how to choose k. `"Tibs2001SEmax"` takes the first k whose gap is
#'   within a standard error of the next one's, or above it. `"firstmax"` and
#'   `"globalmax"` take those maxima, and `"firstSEmax"` and `"globalSEmax"` the first k
#'   within a standard error of them.
#' @param SE.factor A number of at least 0: how many standard errors the rule allows.
#'
#' @return A `clusGap` of class `steady_gap`, whose `FUNcluster` is a description of the
#'   method. Row k of `Tab` is for k clusters, as `factoextra::fviz_gap_stat()` and
#'   `cluster::maxSE()` assume, and is `NA` for a k above 1 that was not tried. It
#'   also has:
#' * `k`: the rule's choice.
#' * `summary`: a data frame of each given `k` and its row of `Tab`.
#' * `failures`: a data frame of the `rep` (0 for the data itself), `k` and `reason` of
#'   each failed fit.
#' @references Tibshirani, Walther and Hastie (2001). Estimating the number of clusters in
#'   a data set via the gap statistic. *Journal of the Royal Statistical Society B* 63,
#'   411-423.
#' @family stability analyses
#' @examples
#' set.seed(1)
#' gap_statistic(scale(faithful), k = 1:5, nstart = 10, reps = 20)
#' @export
gap_statistic <- function(x, FUN = fit_kmeans, k = 1:10, ..., reps = 100, d.power = 1,
                          spaceH0 = "scaledPCA", rule = "Tibs2001SEmax", SE.factor = 1,
                          noise = NULL, streams = FALSE) {
  method <- specify_method(x, FUN, list(...), noise = noise)
  k <- check_counts(k)
  if (length(k) < 2) {
    abort("argument", "{.arg k} needs several numbers to compare, such as {.code 1:8}.")
  }
  reps <- check_count(reps, min = 2)
  d.power <- check_number(d.power, above = 0)
  spaceH0 <- check_choice(spaceH0, c("scaledPCA", "original"))
  rule <- check_choice(rule, gap_rules)
  SE.factor <- check_number(SE.factor, min = 0)
  check_flag(streams)
  check_score_memory(length(k) + 1, reps)
  box <- new_box_scheme(method$points, spaceH0, is_rotation_invariant(method))
  if (all(box$lower == box$upper)) abort("constant", "All rows of {.arg x} are equal.")

  job <- list(method = method, k = k[k > 1], scheme = new_whole_scheme(), power = d.power)
  observed <- run_resamples(cpp_run_gap_batch, job, 1L)
  observed$failures$rep[] <- 0L
  if (nrow(observed$failures) == length(job$k)) report_failures(observed$failures, 0)
  if (!is.finite(log(observed$scores[[1]]))) {
    abort("scale", c(
      "The distances in {.arg x}, to the power {d.power}, are outside R's range.",
      i = "Scale the data, or lower {.arg d.power}."
    ))
  }
  job$scheme <- box
  run <- run_resamples(cpp_run_gap_batch, job, reps, streams)
  run$failures <- list2DF(Map(c, observed$failures, run$failures))
  run$unconverged <- run$unconverged + observed$unconverged
  report_failures(run$failures, (reps + 1) * length(job$k))

  table <- build_gap_table(log(c(observed$scores)), t(log(run$scores)))
  # Other packages read the row number of `Tab` as k.
  table <- table[match(seq_len(max(k)), c(1L, job$k)), , drop = FALSE]
  summary <- data.frame(k = k, table[k, , drop = FALSE])
  new_result(c(list(
    Tab = table, call = match.call(), spaceH0 = spaceH0, n = method$points$n, B = reps,
    FUNcluster = method$description, k = apply_gap_rule(summary, rule, SE.factor),
    summary = summary, rule = rule, SE.factor = SE.factor, d.power = d.power
  ), get_run_fields(run, method, reps)), c("steady_gap", "clusGap"))
}

# `references` has a row for each reference set. A spread of 0 has no logarithm to
# compare.
build_gap_table <- function(observed, references) {
  observed[!is.finite(observed)] <- NA
  references[!is.finite(references)] <- NA
  expected <- compute_column_moments(references)
  cbind(
    logW = observed, E.logW = expected$mean, gap = expected$mean - observed,
    SE.sim = expected$sd * sqrt(1 + 1 / colSums(!is.na(references)))
  )
}

gap_rules <- c("Tibs2001SEmax", "firstSEmax", "globalSEmax", "firstmax", "globalmax")

apply_gap_rule <- function(summary, rule, SE.factor = 1) {
  summary <- summary[!is.na(summary$gap + summary$SE.sim), ]
  gap <- summary$gap
  margins <- if (grepl("SE", rule, fixed = TRUE)) SE.factor * summary$SE.sim else 0
  lower_bounds <- gap - margins
  find_first_above_next <- function(bounds) match(TRUE, gap >= c(bounds[-1], -Inf))
  if (rule == "Tibs2001SEmax") {
    return(summary$k[find_first_above_next(lower_bounds)])
  }
  peak <- if (startsWith(rule, "first")) find_first_above_next(gap) else which.max(gap)[1]
  summary$k[match(TRUE, gap >= lower_bounds[peak])]
}

build_gap_sections <- function(x) {
  summary <- x$summary
  cells <- vapply(summary[-1], format_fixed, character(nrow(summary)))
  list(new_section(
    c(
      paste("Gap statistic of", format_input(x$input)),
      paste0(
        format_count(x$B, "reference set"), ' ("', x$spaceH0, '"), by ', x$method, "."
      )
    ),
    new_text_table("k", paste("k =", summary$k), cells),
    c(
      paste0('The rule "', x$rule, '" chooses k = ', x$k, "."),
      format_edge_note(summary$k, x$k, "The gap is still rising"),
      format_run_notes(x)
    )
  ))
}

#' @export
print.steady_gap <- function(x, ...) {
  print_sections(build_gap_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_gap <- function(x, ...) knit_sections(x, build_gap_sections(x))
