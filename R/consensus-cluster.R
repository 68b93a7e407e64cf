#' Consensus clustering
#'
#' Clusters many subsamples at each k, and asks of every pair of rows how often it is put
#' together when both are drawn (Monti et al. 2003). Where the groups are stable, that
#' consensus is near 0 or 1 for most pairs.
#'
#' PAC is the proportion of ambiguous pairs (Senbabaoglu et al. 2014). A low PAC does not
#' show that there are groups: it dips for a single correlated Gaussian too, tends to fall
#' as k rises, and is lowest of all when one outlier is split off. Read it beside
#' `smallest`, and use [test_consensus()] to compare it with data that has no groups.
#'
#' @section Matching ConsensusClusterPlus:
#' That package takes observations in columns and has other defaults. With `seed = s`
#' there and `set.seed(s)` here, these give the same matrices, trees and labels:
#'
#' | `ConsensusClusterPlus(t(x), 6, 100, ...)` | `consensus_cluster(x, ...)` |
#' |---|---|
#' | its defaults | `fit_hclust, 2:6, method = "average", metric = "pearson"` |
#' | `clusterAlg = "km"` | `fit_kmeans, 2:6, nstart = 1, iter.max = 10` |
#'
#' A pair that was never drawn together is 0 there. Here it is `NA`, and is left out of
#' PAC and the CDF; only the final tree counts it as 0.
#'
#' @section Size:
#' The result keeps each resample's labels, 4 bytes for each row, k and resample, and no
#' matrix. Up to 5,000 rows everything is exact. Above that, time and memory grow linearly
#' in the rows, and `is_estimate` is `TRUE`:
#' * The summary counts each row's pairs with about 1,000 others, in a fixed pseudo-random
#'   order.
#' * The final tree is that of 4,000 to 5,000 landmark rows, which include a member of
#'   every resample's clusters. Each other row joins the cluster with which its consensus
#'   is highest.
#'
#' [consensus_matrix()] and [consensus_tree()] are exact at any size that fits in memory.
#'
#' @section Methods, failures and workers:
#' Our `fit_*()` functions run wholly in C++, on threads, or on the workers of a
#' [future::plan()] if one is set. The result, and the state of the generator afterwards,
#' are the same either way. A tree is built once a resample and cut at every k. On data
#' with many tied distances, a mixture's start may break a tie differently than
#' [fit_gmm()]'s does, since that rests on LAPACK's rounding.
#'
#' Any other function is called as `FUN(sample, k, ...)`, in this process, with a matrix,
#' or with a `dist` if `x` is one. It returns labels, a fit or a tree.
#'
#' A fit that fails, such as one with more clusters than distinct rows, is left out with
#' a warning and listed in `$failures`. A k at which all fail is `NA` in the summary.
#'
#' @param x A numeric vector, matrix or data frame with observations in rows, a PCA, whose
#'   scores are used, or a `dist` if the method takes one.
#' @param FUN A function: [fit_kmeans()], [fit_hclust()], [fit_gmm()], [fit_pam()], or
#'   your own.
#' @param k Whole numbers of at least 2: the numbers of clusters to try.
#' @param ... Further arguments of `FUN`.
#' @param reps A whole number: how many resamples to draw.
#' @param p_item,p_feature Numbers above 0 and up to 1: the shares of rows and of columns
#'   in each resample.
#' @param pac_bounds Two numbers: a pair is ambiguous if its consensus is strictly
#'   between.
#' @param final_linkage A string: the linkage of the tree of 1 minus consensus that gives
#'   the final labels; see [fit_hclust()].
#' @param noise A single label that marks noise, where your `FUN` returns plain labels.
#' @param streams `TRUE` or `FALSE`: whether to give each resample a random stream of its
#'   own, which lets your own `FUN` run on workers. The result is then the same for any
#'   number of them, but not the reference's. Our own methods need no streams.
#'
#' @return A list of class `steady_consensus`, for [cluster_labels()],
#'   [consensus_matrix()] and [predict()][predict.steady_consensus]:
#' * `summary`: a data frame of `k`; `pac`; the `area` under the CDF of consensus;
#'   `delta_area`, its relative change from the row above (in the first row, the area);
#'   and the size of the `smallest` final cluster.
#' * `cdf`: a data frame of `k`, `consensus` (0.01 to 1), and the `cdf` there.
#' * `assignments`: an array of labels, rows by k by resamples, `NA` where not drawn.
#' * `is_estimate`: whether the summary and the labels are estimates.
#' * `failures`: a data frame of the `rep`, `k` and `reason` of each failed fit.
#' @references
#' Monti, Tamayo, Mesirov and Golub (2003). Consensus clustering. *Machine Learning* 52,
#' 91-118.
#'
#' Senbabaoglu, Michailidis and Li (2014). Critical limitations of consensus clustering in
#' class discovery. *Scientific Reports* 4, 6207.
#' @family stability analyses
#' @examples
#' set.seed(1)
#' consensus <- consensus_cluster(iris[1:4], fit_hclust, 2:5, method = "ward.D2")
#' consensus
#' table(cluster_labels(consensus, k = 3), iris$Species)
#' @export
consensus_cluster <- function(x, FUN = fit_kmeans, k = 2:10, ..., reps = 100,
                              p_item = 0.8, p_feature = 1, pac_bounds = c(0.1, 0.9),
                              final_linkage = "average", noise = NULL, streams = FALSE) {
  method <- specify_method(x, FUN, list(...), noise)
  k <- check_counts(k, min = 2)
  reps <- check_count(reps)
  pac_bounds <- check_bounds(pac_bounds)
  final_linkage <- check_linkage(final_linkage, "final_linkage")
  n <- method$points$n
  scheme <- new_sorted_scheme(method$points, p_item, p_feature)
  check_memory(
    6 * as.double(n) * length(k) * reps,
    paste(
      "The labels of", format_count(reps, "resample"), "at", length(k), "values of k"
    ),
    "Use fewer resamples or values of k."
  )
  exact_limit <- cpp_get_consensus_exact_limit()
  check_consensus_tree_memory(min(n, exact_limit), min(get_thread_count(), length(k)))

  job <- list(method = method, k = k, scheme = scheme)
  run <- run_resamples(cpp_run_consensus_batch, job, reps, streams)
  report_failures(run$failures, as.double(reps) * length(k))
  result <- c(summarise_consensus(run$scores, k, pac_bounds), list(
    assignments = run$scores, p_item = p_item, p_feature = p_feature,
    pac_bounds = pac_bounds, final_linkage = final_linkage, is_estimate = n > exact_limit,
    refit = record_refit_method(method$FUN, list(...)), noise = noise
  ), get_run_fields(run, method, reps))
  new_result(add_final_labels(result, method$points), "steady_consensus")
}

summarise_consensus <- function(assignments, k, bounds) {
  counts <- cpp_count_consensus_bins(assignments, bounds[[1]], bounds[[2]])
  bins <- nrow(counts) - 1
  cumulative_counts <- apply(counts[seq_len(bins), , drop = FALSE], 2, cumsum)
  pairs <- replace(cumulative_counts[bins, ], cumulative_counts[bins, ] == 0, NA)
  cdf <- cumulative_counts / rep(pairs, each = bins)
  area <- colMeans(cdf)
  fitted_areas <- area[!is.na(area)]
  changes <- c(fitted_areas[1], diff(fitted_areas) / fitted_areas[-length(fitted_areas)])
  delta_area <- replace(area, !is.na(area), changes)
  list(
    summary = list2DF(list(
      k = k, pac = counts[bins + 1, ] / pairs, area = area, delta_area = delta_area,
      smallest = rep(NA_integer_, length(k))
    )),
    cdf = list2DF(list(
      k = rep(k, each = bins), consensus = rep(seq_len(bins) / bins, length(k)),
      cdf = c(cdf)
    ))
  )
}

add_final_labels <- function(result, points) {
  summary <- result$summary
  fitted <- which(!is.na(summary$pac) & summary$k <= result$input$n)
  labels <- cpp_compute_consensus_labels(
    result$assignments, fitted, summary$k, result$final_linkage
  )
  result$labels <- stats::setNames(labels, summary$k[fitted])
  result$summary$smallest[fitted] <- vapply(labels, function(id) min(tabulate(id)), 0L)
  if (!points$stored) {
    result$centroids <- lapply(result$labels, summarise_centroids, points)
  }
  result
}

# The `name` and `arguments` of this package's function `FUN`. A result is plain data, so
# it stores no other function.
record_refit_method <- function(FUN, arguments) {
  exports <- grep("^fit_", getNamespaceExports(topenv()), value = TRUE)
  name <- Find(function(name) identical(get(name, topenv()), FUN), sort(exports))
  is_plain <- !any(rapply(arguments, is.function, how = "unlist"))
  if (!is.null(name) && is_plain) list(name = name, arguments = arguments)
}

#' @export
get_refit_method.steady_consensus <- function(fit, ...) {
  refit <- fit[["refit"]]
  if (!is.null(refit)) list(FUN = get(refit$name, topenv()), arguments = refit$arguments)
}
