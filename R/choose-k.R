#' How many groups are there, if any?
#'
#' Counts the groups in the data, answers 1 if there is no evidence of any, and sets the
#' usual indices for each k beside that answer.
#'
#' The count and its grade are those of [fit_auto()], whose help gives the rule. They
#' describe the data, in the metric of `FUN`, and do not otherwise depend on `FUN`. If
#' `FUN`'s own clusters at that k are not those groups, as when k-means cuts across
#' elongated ones, printing says so. The indices in the table do not vote: silhouette and
#' stability cannot say "no groups", and the gap statistic and BIC find groups in skewed
#' data.
#'
#' With [fit_lca()], the count is the one with the lowest BIC, and there are no resampling
#' indices.
#'
#' Above 3,000 rows, the indices use a random 3,000; `fits` and `smallest` use all rows,
#' and `wss` does under the Euclidean metric. If `FUN` is given sampling `weights`, the
#' count and the indices use a subsample drawn in proportion to them.
#'
#' @param x A numeric vector, matrix or data frame with observations in rows, a PCA, or a
#'   `dist` if `FUN` takes one.
#' @param FUN [fit_auto()], which selects a method at each k; [fit_kmeans()],
#'   [fit_hclust()], [fit_gmm()], [fit_lca()] or [fit_pam()]; or any `function(x, k, ...)`
#'   that returns labels or a fit.
#' @param k Whole numbers: the numbers of clusters to fit. The answer can be 1 even if 1
#'   is not among them. `NULL` is 1 to 10, and more if the data has more groups.
#' @param ... Passed to `FUN`. Without `FUN`, an argument of [fit_kmeans()] selects it.
#' @param reps A whole number: how many reference sets to use for the gap statistic, and
#'   pairs of subsamples for stability. They take most of the time and have no say in the
#'   answer; 0 leaves them out. With `fit_auto`, both are those of k-means.
#'
#' @return A `steady_k_choice`, from which [cluster_labels()] takes the labels at any k:
#' * `k`: the recommended number, where 1 is no evidence of groups. `evidence` is the
#'   grade, as in [fit_auto()], and `reason` says what it rests on.
#' * `best_split`: the same if there are groups. Otherwise the best division of the
#'   data into segments.
#' * `runners_up`: up to two other k. Best first.
#' * `at_edge`: `TRUE` if the groups reach the end of the range, so that it should be
#'   widened.
#' * `summary`: a data frame with a row for each `k`. It has `wss`, `silhouette`,
#'   `calinski_harabasz` and `davies_bouldin` as in [cluster_quality()]; `gap` and
#'   `gap_se` from [gap_statistic()]; `stability`, the mean of [subsample_stability()];
#'   the size of the `smallest` cluster; the `separation` of the two least separate
#'   clusters, to compare with `threshold`; and for mixtures `bic`. A k that cannot be
#'   fitted has `NA`.
#' * `fits`: `FUN`'s result for each k, named by k, or `NULL`.
#' * `search`: the `count` of groups found, their weakest `separation`, each row's group
#'   in `labels`, the count of each of the `attempts` to split at density valleys, and the
#'   adjusted Rand index `ari` between the groups and the fit at `k`.
#' @seealso [autoplot.steady_k_choice()].
#' @examples
#' set.seed(1)
#' choice <- choose_k(scale(faithful), k = 1:5)
#' choice
#' table(cluster_labels(choice))
#'
#' skewed <- matrix(rexp(400), ncol = 2)
#' choose_k(skewed, k = 1:5, reps = 0)$reason
#' @export
choose_k <- function(x, FUN = fit_auto, k = NULL, ..., reps = 20) {
  check_supplied(x, "x")
  FUN <- if (missing(FUN)) get_default_method(list(...)) else check_function(FUN)
  check_method_arguments(FUN, list(...), choose_k)
  if (!is.null(k)) k <- check_counts(k, max = 1000)
  reps <- check_count(reps, min = 0)
  if (reps == 1) abort_argument(reps, "0, or a whole number of at least 2", "reps")
  sweep_k <- if (is_auto_method(FUN)) sweep_auto else sweep_method
  sweep <- sweep_k(x, FUN, k, list(...))
  points <- sweep$points
  summary <- build_k_table(sweep)
  if (reps > 0 && !is.null(sweep$refit)) {
    resampled <- compute_resampling_indices(sweep, reps)
    summary[sweep$is_fitted, names(resampled)] <- resampled
  }
  select <- if (is.null(sweep$criterion)) select_k else select_k_by_criterion
  verdict <- select(sweep, summary, is_range_given = !is.null(k))
  for (held in sweep$warnings[[as.character(verdict$best_split)]]) warning(held)

  new_result(c(verdict, list(
    summary = summary, fits = sweep$fits, threshold = sweep$search$tests$threshold,
    tests = sweep$search$tests, search = summarise_search(sweep, verdict$k),
    reps = reps, method = sweep$description, input = points$input, metric = points$metric,
    p = points$p
  )), "steady_k_choice")
}

select_k <- function(sweep, summary, is_range_given) {
  tests <- sweep$search$tests
  count <- sweep$groups$k
  fitted <- summary[!is.na(summary$smallest), ]
  ranked <- rank_splits(sweep, fitted[fitted$k > 1, ])
  has_groups <- count > 1 && length(ranked) > 0
  best <- if (has_groups) ranked[[which.min(abs(ranked - count))]] else ranked[1]
  k <- if (has_groups) best else 1L
  evidence <- if (k > 1 && sweep$is_auto) {
    sweep$fits[[paste(k)]]$evidence
  } else {
    tests$evidence
  }
  list(
    k = k, evidence = evidence, best_split = best,
    reason = explain_k(tests, count, k, best),
    runners_up = utils::head(setdiff(ranked, k), 2),
    at_edge = count > 1 && is_range_given &&
      (count >= max(fitted$k) || count < min(fitted$k))
  )
}

# The classes are "separated" only if the search finds as many separated groups.
select_k_by_criterion <- function(sweep, summary, is_range_given) {
  ranked <- summary$k[order(summary[[sweep$criterion]], na.last = NA)]
  k <- ranked[[1]]
  is_separated <- sweep$groups$k == k && sweep$groups$evidence == "separated"
  evidence <- if (k == 1) "none" else if (is_separated) "separated" else "overlapping"
  list(
    k = k, evidence = evidence,
    best_split = ranked[ranked > 1][1], criterion = sweep$criterion,
    reason = paste0(
      "The BIC is lowest with ", k, " latent class", if (k > 1) "es", ".",
      switch(evidence,
        separated = " The density falls between them.",
        overlapping = " A continuous trait could also cause the items' associations."
      )
    ),
    runners_up = utils::head(setdiff(ranked, c(1L, k)), 2),
    at_edge = is_range_given && k > 1 && k == max(ranked)
  )
}

# The k of `splits`, best first: by fit_auto()'s ranking, or for another method by
# separation, by having no tiny cluster, and by silhouette.
rank_splits <- function(sweep, splits) {
  tests <- sweep$search$tests
  if (sweep$is_auto) {
    return(splits$k[order(match_candidates(sweep$search, splits$k))])
  }
  splits$k[order(
    !(splits$separation >= tests$threshold & sweep$groups$k > 1),
    splits$smallest < tests$min_size * sweep$points$n / tests$row_count,
    -splits$silhouette
  )]
}

explain_k <- function(tests, count, k, best_split) {
  paste0(
    if (count == 1) {
      "There is no evidence of groups. "
    } else {
      paste0("There are ", count, " ", tests$evidence, " groups. ")
    },
    explain_evidence(tests),
    if (count == 1 && !is.na(best_split)) {
      paste0(" The best split gives ", best_split, " segments of one continuum.")
    },
    if (count > 1 && k != count) paste0(" The nearest number fitted is k = ", k, ".")
  )
}

summarise_search <- function(sweep, k) {
  groups <- sweep$groups
  labels <- sweep$labels[[as.character(k)]]
  has_groups <- groups$k > 1
  list(
    count = groups$k,
    separation = if (has_groups) sweep$search$tests$separation else NA_real_,
    labels = groups$cluster, attempts = sweep$search$tests$attempts,
    ari = if (has_groups && !is.null(labels)) {
      cpp_compute_adjusted_rand(groups$cluster, labels)
    } else {
      NA_real_
    }
  )
}
