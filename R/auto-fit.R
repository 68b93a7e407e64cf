#' Select the method and the number of clusters
#'
#' Fits several families of methods over a range of k, returns the partition that the data
#' supports best, and grades the evidence that it consists of groups. It is the default
#' method of [find_clusters()], which also scales the columns and tests stability.
#'
#' The candidates come from k-means, Ward's method, two Gaussian mixtures, spectral
#' clustering, Leiden, and two density methods. Each is scored by its agreement with the
#' other families, its silhouette and its modularity. Of nearly equal partitions, the one
#' with the widest gaps between its clusters is preferred. The evidence has three grades:
#'
#' | `$evidence` | meaning | labels |
#' |---|---|---|
#' | `"separated"` | the density falls between the groups | the groups |
#' | `"overlapping"` | more structure than matched data without groups | the groups |
#' | `"none"` | neither | one cluster; `$segments` has the best split |
#'
#' Data with more than 50 columns is searched on its principal components above the noise.
#' Above 3,000 rows the candidates are fitted to a random 3,000, distinct populations down
#' to 0.2% are found in a random 20,000, and every row is then labelled as by `predict()`:
#' by the nearest centre for k-means, and otherwise by its nearest searched rows.
#'
#' The search is Euclidean. It uses the columns themselves under the Euclidean, Manhattan,
#' maximum and Minkowski metrics, and principal coordinates for a `dist` or another
#' metric. Under `"gower"`, numeric columns are standardised, a categorical or binary
#' column has half their weight, and values may be missing. A rating scale's codes or a
#' single categorical column are no evidence of groups.
#'
#' The result depends on R's random number generator: call [set.seed()] first.
#'
#' @param x A numeric vector, matrix or data frame with observations in rows, a PCA, or a
#'   `dist`. With `metric = "gower"`, a data frame of any columns.
#' @param k `NULL` selects the number of clusters. One whole number fixes it, and the
#'   method is still selected. Several restrict it; the answer can then still be 1.
#' @param metric A string: one of the metrics of [pairwise_distances()].
#' @inheritParams pairwise_distances
#' @param feature_weights `NULL`, or numbers of at least 0 that multiply the columns: one
#'   for each column, or named by column, with 1 for the others.
#' @param ... Must be empty.
#'
#' @return A list of class `steady_auto`, with `predict()`, `augment()`, `tidy()`,
#'   `glance()` and `autoplot()` methods:
#' * `cluster`, `k` and `size`: the labels, by decreasing cluster size, and their counts.
#' * `evidence`: the grade. `tests`: the statistics that it rests on.
#' * `uncertainty`: the share of each row's ten nearest rows that are in another cluster.
#' * `method`: the selected family, or `NA` for one cluster.
#' * `candidates`: a data frame of the partitions and their scores, best first. `gap` is
#'   the mean distance between neighbouring clusters in standard deviations, where nearly
#'   equal partitions were compared.
#' * `segments`: if the evidence is `"none"`, the `k` and `fit` of the best split.
#' @references Chazal, Guibas, Oudot and Skraba (2013), "Persistence-based clustering in
#'   Riemannian manifolds". Helgeson, Vock and Bair (2021), "Nonparametric cluster
#'   significance testing with reference to a unimodal null distribution". Magland and
#'   Barnett (2015), "Unimodal clustering using isotonic regression: ISO-SPLIT".
#' @seealso [choose_k()] for a table of indices by k.
#' @examples
#' set.seed(1)
#' fit <- fit_auto(scale(faithful))
#' fit
#' head(fit$candidates)
#'
#' fit_auto(matrix(rexp(400), ncol = 2))$evidence
#' @export
fit_auto <- function(x, k = NULL, metric = "euclidean", p = 2, feature_weights = NULL,
                     ...) {
  check_dots_empty(...)
  if (!is.null(k)) k <- check_counts(k, max = 1000)
  points <- mold_metric_points(x, if (!missing(metric)) metric, p)
  options <- parse_auto_options(points, feature_weights)
  select_auto_fit(search_partitions(points, k, options$feature_weights), points, k)
}

parse_auto_options <- function(points, feature_weights) {
  weights <- feature_weights
  if (is.null(weights)) {
    return(list())
  }
  if (!has_own_axes(points)) {
    abort(
      "argument", "{.arg feature_weights} needs columns, and a Minkowski or Gower metric."
    )
  }
  features <- points$input$features
  if (is.numeric(weights) && rlang::is_named(weights)) {
    columns <- vapply(names(weights), function(name) {
      find_index(name, features, length(features), "feature_weights", "x")
    }, 0L)
    weights <- replace(rep(1, length(features)), columns, weights)
  }
  count <- points$input$n_features
  if (length(weights) != count || !are_valid_weights(weights)) {
    expected <- "of at least 0, or numbers named by column, and not all 0"
    abort_argument(
      weights, paste(format_count(count, "number"), expected), "feature_weights"
    )
  }
  list(feature_weights = as.double(weights))
}

fit_auto <- define_method(
  fit_auto, "automatic selection", parse_auto_options,
  inputs = c("features", "distances"), k = "optional", max_components = 30
)

is_auto_method <- function(FUN) identical(FUN, fit_auto)

# The method of a call without `FUN`. An argument of k-means, such as `nstart`, selects
# it.
get_default_method <- function(arguments) {
  kmeans_names <- setdiff(names(formals(fit_kmeans)), names(formals(fit_auto)))
  if (any(names(arguments) %in% kmeans_names)) fit_kmeans else fit_auto
}

# One family of fit_auto(), for resampling. `view` is as in compute_view().
fit_family <- function(x, k, family, view = 1L, isolates_rare_groups = FALSE,
                       metric = "euclidean", p = 2, feature_weights = NULL) {
  points <- mold_family_points(x, view, metric, p, feature_weights)
  options <- parse_family_options(points, family, isolates_rare_groups)
  labels <- cpp_fit_family(points$values, check_count(k), options)
  new_cluster_fit(list(cluster = labels), points, "steady_family")
}

mold_family_points <- function(x, view, metric, p, feature_weights) {
  points <- mold_points(x, metric %||% "euclidean", p %||% 2, min_rows = 2)
  search <- build_search_space(points, seq_len(points$n), feature_weights)
  space <- list(angular = learn_angular_view(search$search))
  new_points(compute_view(search$search, space, view), points$input)
}

parse_family_options <- function(points, family, isolates_rare_groups) {
  list(family = family, isolates_rare_groups = isolates_rare_groups)
}

fit_family <- define_method(
  fit_family, "the selected method", parse_family_options,
  inputs = c("features", "distances"), adapter = "family", mold = mold_family_points,
  describe = function(options, points) family_descriptions[[options$family]]
)
