#' k-means clustering
#'
#' Gives the labels that [stats::kmeans()] gives for the same seed and arguments, and
#' leaves the random number generator in the same state. Starts run in parallel.
#'
#' k-means finds a local optimum, so it is run from several starts and the best is kept.
#' Printing a fit shows how many starts reached that optimum, and how far the partitions
#' of the others agree with it. If only one or two reached it, raise `nstart`.
#'
#' Every column counts in its own units: see [prepare_features()]. k-means always returns
#' as many clusters as it is asked for; [choose_k()] says whether the data has any.
#'
#' @section Differences from `kmeans()`:
#' * `iter.max` and `nstart` default to 100 and 25, not 10 and 1.
#' * Where `kmeans()` stops with "Quick-TRANSfer stage steps exceeded maximum", as it does
#'   on large data, the start continues until its objective no longer decreases. `ifault`
#'   is never 4.
#' * Hartigan-Wong accepts as many clusters as rows.
#' * Given centres with the same column names as `x` are matched to it by name.
#' * There is at most one warning of each kind, not one for each start.
#'
#' @section Sampling weights:
#' With `weights`, the centres are weighted means, and every sum of squares is weighted.
#' The weights are rescaled to sum to the number of rows. Whole-number weights have the
#' objective and the optimum of repeated rows. Lloyd's algorithm also takes their steps;
#' the other two move all copies of a row at once, so a single start can end at another
#' local optimum. Starts are drawn without regard to the weights. A row of weight 0 does
#' not affect the fit, and goes to its nearest centre.
#'
#' [describe_clusters()] and [bootstrap_stability()] use the fit's weights.
#'
#' @inheritParams pairwise_distances
#' @param centers A whole number of clusters, at most the number of distinct rows. Or a
#'   numeric matrix or data frame with a distinct initial centre in each row, which makes
#'   one start.
#' @param iter.max A whole number: the iteration limit of each start.
#' @param nstart A whole number: the number of random starts.
#' @param algorithm A string: `"Hartigan-Wong"`, `"Lloyd"` (also called `"Forgy"`) or
#'   `"MacQueen"`. The first can improve on any partition at which the others stop.
#' @param init A string. `"random"` starts from distinct rows drawn uniformly.
#'   `"kmeans++"` draws each further centre in proportion to its squared distance from the
#'   nearest so far, which helps when there are many well separated groups.
#' @param weights `NULL`, a sampling weight for each row, or the name of the column of `x`
#'   that holds them.
#'
#' @return A `steady_kmeans`, which is also a `kmeans` with the same fields (`cluster`,
#'   `centers`, `totss`, `withinss`, `tot.withinss`, `betweenss`, `size`, `iter`,
#'   `ifault`), and:
#'   * `starts`: a data frame with a row for each start. `objective` is its total
#'     within-cluster sum of squares, and `ari` the adjusted Rand index between its
#'     partition and the best. When rows times starts exceed four million, `ari` is taken
#'     from evenly spaced rows.
#'   * `algorithm`, `init` and `iter.max`, as used.
#'   * With weights, the rescaled `weights` and each cluster's total, `weighted_size`.
#'     `size` still counts rows.
#'
#'   `summary()` gives a data frame with a row for each cluster: `cluster`, `size`,
#'   `share` of the rows, `withinss`, and `radius`, the root mean square distance of its
#'   rows from its centre. The last three are weighted if the fit is.
#' @references Hartigan, J. A. and Wong, M. A. (1979). A k-means clustering algorithm.
#'   *Applied Statistics*, 28, 100-108.
#'
#'   Arthur, D. and Vassilvitskii, S. (2007). k-means++: the advantages of careful
#'   seeding. *Proceedings of the ACM-SIAM Symposium on Discrete Algorithms*, 1027-1035.
#' @seealso [predict.steady_kmeans()], [cluster_labels()].
#' @examples
#' set.seed(1)
#' fit <- fit_kmeans(iris[1:4], 3)
#' fit
#' summary(fit)
#'
#' set.seed(1)
#' identical(fit$cluster, kmeans(iris[1:4], 3, iter.max = 100, nstart = 25)$cluster)
#' @export
fit_kmeans <- function(x, centers, iter.max = 100, nstart = 25,
                       algorithm = "Hartigan-Wong", init = "random", ...,
                       weights = NULL) {
  check_dots_empty(...)
  points <- mold_kmeans(x, weights)
  settings <- parse_kmeans_options(points, iter.max, nstart, algorithm, init)
  x <- points$values
  check_supplied(centers, "centers")
  is_matrix_input <- length(centers) > 1 || is.data.frame(centers)
  initial <- if (is_matrix_input) check_initial_centres(centers, x)
  k <- nrow(initial) %||% check_count(centers)
  if (!is.null(initial)) settings[c("nstart", "init")] <- list(1L, "given")
  check_memory(
    cpp_estimate_kmeans_memory(nrow(x), ncol(x), k, settings, get_thread_count()),
    paste("k-means of", format_count(nrow(x), "row"), "with nstart =", settings$nstart),
    "Use fewer rows, columns or starts."
  )
  core <- cpp_fit_kmeans(x, initial, k, settings)
  fit <- new_kmeans(core, points, settings)
  warn_kmeans_failures(fit, core$unconverged)
  fit
}

mold_kmeans <- function(x, weights = NULL) {
  if (is.null(weights)) {
    return(mold_features(x))
  }
  split <- split_weight_column(x, weights)
  points <- mold_features(split$x)
  points$sampling <- resolve_mixture_sampling(split$weights, NULL, points$input)
  points
}

parse_kmeans_options <- function(points, iter.max, nstart, algorithm, init) {
  algorithm <- check_choice(algorithm, c("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"))
  settings <- list(
    # A start that does not converge reports one iteration more.
    iter.max = min(check_count(iter.max), .Machine$integer.max - 1L),
    nstart = check_count(nstart),
    algorithm = if (algorithm == "Forgy") "Lloyd" else algorithm,
    init = check_choice(init, c("random", "kmeans++"))
  )
  settings$weights <- points$sampling$weights
  settings
}

check_initial_centres <- function(centers, x) {
  is_vector <- is.null(dim(centers))
  centers <- as_features(centers, arg = "centers", is_literal = TRUE)
  if (ncol(centers) != ncol(x)) {
    abort("columns", c(
      "{.arg centers} has {ncol(centers)} column{?s}, and {.arg x} has {ncol(x)}.",
      i = "Supply one cluster count, or a matrix with one centre per row.",
      i = if (is_vector) "To compare several numbers of clusters, use {.fn choose_k}."
    ))
  }
  column_indices <- match(colnames(x), colnames(centers))
  if (setequal(column_indices, seq_len(ncol(x)))) {
    centers <- centers[, column_indices, drop = FALSE]
  }
  duplicate_rows <- which(duplicated(centers))
  if (length(duplicate_rows) > 0) {
    abort("argument", c(
      "The rows of {.arg centers} must be distinct.",
      x = "It has duplicates in {format_indices('row', duplicate_rows)}."
    ))
  }
  if (nrow(centers) > nrow(x)) {
    abort("too_many_clusters", c(
      "{.arg centers} has {nrow(centers)} rows, and {.arg x} has only {nrow(x)}.",
      i = "Supply at most {nrow(x)} centres."
    ))
  }
  centers
}

new_kmeans <- function(core, points, settings) {
  input <- points$input
  names(core$cluster) <- input$row_names
  dimnames(core$centers) <- list(seq_along(core$size), input$features)
  reports_success <- settings$algorithm == "Hartigan-Wong" && length(core$size) > 1
  fields <- list(
    cluster = core$cluster, centers = core$centers, totss = core$totss,
    withinss = core$withinss, tot.withinss = core$objective,
    betweenss = if (length(core$size) == 1) 0 else core$totss - core$objective,
    size = core$size, iter = core$iter,
    ifault = if (core$iter > settings$iter.max) 2L else if (reports_success) 0L,
    starts = list2DF(list(objective = core$start_objectives, ari = core$start_agreement)),
    algorithm = settings$algorithm, init = settings$init, iter.max = settings$iter.max
  )
  if (!is.null(settings$weights)) {
    fields$weights <- settings$weights
    fields$weighted_size <- sum_by_code(settings$weights, core$cluster, length(core$size))
  }
  new_cluster_fit(fields, points, "steady_kmeans", "kmeans")
}

warn_kmeans_failures <- function(fit, unconverged) {
  if (unconverged > 0) {
    starts <- nrow(fit$starts)
    warn("convergence", c(
      "k-means did not converge in {fit$iter.max} iteration{?s}.",
      x = if (starts > 1) {
        paste(
          "{unconverged} of {starts} starts reached `iter.max`,",
          if (fit$iter > fit$iter.max) "including the best." else "but not the best."
        )
      },
      i = "Increase `iter.max`. If that fails, tied rows are cycling between clusters."
    ))
  }
  empty_clusters <- which(fit$size == 0)
  if (length(empty_clusters) > 0) {
    warn("empty_cluster", c(
      "No rows are assigned to {format_indices('cluster', empty_clusters)}.",
      i = 'Try other starts, or `algorithm = "Hartigan-Wong"`.'
    ))
  }
}

fit_kmeans <- define_method(
  fit_kmeans, "k-means", parse_kmeans_options,
  adapter = "kmeans", mold = mold_kmeans, is_rotation_invariant = TRUE,
  describe = function(options, points) {
    paste0(
      "k-means (", options$algorithm, ", ", format_count(options$nstart, "start"),
      if (options$init != "random") paste(" by", options$init),
      ", at most ", format_count(options$iter.max, "iteration"),
      if (!is.null(options$weights)) ", with sampling weights", ")"
    )
  },
  estimate_memory = function(options, points, row_count, k) {
    # Each k has its own draws, and a resample runs on one thread.
    cpp_estimate_kmeans_memory(row_count, points$input$n_features, sum(k), options, 1L)
  }
)
