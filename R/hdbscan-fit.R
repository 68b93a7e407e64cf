#' Density-based clustering with HDBSCAN
#'
#' Follows the clusters of DBSCAN through every radius, and selects the most stable ones,
#' so that clusters may differ in density. The labels, membership probabilities, outlier
#' scores and tree are those of [dbscan::hdbscan()], except on equal rows, and no distance
#' matrix is made.
#'
#' Merges often tie, because many share one row's core distance, and their order can move
#' rows between clusters: a few, or many in rating-scale data. No order is more right than
#' another, and the dbscan package has had two, which `ties` names. Both follow Prim's
#' algorithm from the first row, so sorting the rows differently can change the result.
#'
#' By default the whole data is never a cluster, as in the reference. If it never splits,
#' every row is noise with an outlier score of 1, and `membership_prob` ranks the rows as
#' if they were one cluster. With `allow_single_cluster = TRUE` it is one cluster, and the
#' outlier scores rank the rows.
#'
#' @section Equal rows:
#' These differ from the reference:
#' * Equal rows share a label. In the reference, the order of tied merges can separate
#'   them.
#' * `minPts` equal rows have an infinite density. The reference then has `NaN`
#'   stabilities, merges distant clusters, and gives ordinary rows an outlier score of 1.
#'   Here such rows leave the tree at its smallest positive radius, which for rounded data
#'   is the rounding step. If fewer than `minPts` rows have a finite density, each set of
#'   equal rows is a cluster.
#' * In a cluster of equal rows alone, their membership is 1, not `NaN`.
#'
#' @inheritParams fit_dbscan
#' @param minPts A whole number from 2 to the number of rows: the size of the smallest
#'   cluster, and of the neighbourhood, the row included, that measures a row's density.
#' @param ties A string: the order of merges at one height. `"row"`, by row number, gives
#'   the fit of dbscan 1.2.1 and later. `"reached"`, as Prim's algorithm reaches their
#'   rows, gives that of earlier versions.
#' @param cluster_selection_epsilon A number of at least 0, in the units of `metric`. A
#'   cluster is not split at a smaller radius (Malzer and Baum 2020), which stops dense
#'   regions from fragmenting.
#' @param allow_single_cluster `TRUE` or `FALSE`: whether the whole data may be selected
#'   as one cluster. It then contains every row, unless `cluster_selection_epsilon` is
#'   positive: rows that leave it at a larger radius are noise.
#'
#' @return An `hdbscan` of class `steady_hdbscan`, with the reference's fields (`cluster`,
#'   in which 0 is noise, `minPts`, `coredist`, `cluster_scores`, `membership_prob`,
#'   `outlier_scores` and the tree `hc`) and these (lambda is one over the radius):
#'   * `condensed`: a data frame of the candidate clusters, parents first: `cluster`,
#'     `parent` (0 for the whole data), `size`, `lambda_birth`, `lambda_death`,
#'     `stability`, and `label` (0 unless it was selected).
#'   * `exits`: a data frame that gives, for each row, the last candidate `cluster` that
#'     contains it and the `lambda` at which it leaves.
#'   * The options, and the `data` that [predict()][predict.steady_hdbscan] needs.
#' @references Campello, Moulavi, Zimek and Sander (2015). Hierarchical density estimates
#'   for data clustering, visualization, and outlier detection. *ACM Transactions on
#'   Knowledge Discovery from Data*, 10(1).
#'
#'   Malzer and Baum (2020). A hybrid approach to hierarchical density-based cluster
#'   selection. *IEEE Conference on Multisensor Fusion and Integration*.
#' @examples
#' fit <- fit_hdbscan(quakes[c("long", "lat")], minPts = 30)
#' fit
#' quakes[head(order(fit$outlier_scores, decreasing = TRUE), 3), ]
#'
#' # Great-circle distances, with no split below 100 km.
#' fit_hdbscan(
#'   quakes[c("long", "lat")], 5, cluster_selection_epsilon = 100, metric = "haversine"
#' )
#' @export
fit_hdbscan <- function(x, minPts, ties = "row", cluster_selection_epsilon = 0,
                        allow_single_cluster = FALSE, metric = "euclidean", p = 2, ...) {
  check_dots_empty(...)
  points <- mold_metric_points(x, if (!missing(metric)) metric, p)
  settings <- parse_hdbscan_options(
    points, minPts, ties, cluster_selection_epsilon, allow_single_cluster
  )
  check_density_memory(cpp_estimate_hdbscan_memory(points, points$n), points, "HDBSCAN")
  core <- cpp_fit_hdbscan(points, settings)
  condensed <- list2DF(c(list(cluster = seq_along(core$condensed$label)), core$condensed))
  labels <- seq_len(max(condensed$label))
  scores <- stats::setNames(condensed$stability[match(labels, condensed$label)], labels)
  new_result(c(
    list(
      cluster = core$cluster, minPts = as.double(settings$minPts),
      coredist = stats::setNames(core$coredist, points$input$row_names),
      cluster_scores = scores, membership_prob = core$membership_prob,
      outlier_scores = core$outlier_scores,
      hc = new_hclust(
        core$tree, NULL, "robust single", quote(fit_hdbscan()), "mutual reachability"
      ),
      condensed = condensed,
      exits = list2DF(list(cluster = core$last_cluster, lambda = 1 / core$exit_radius))
    ),
    get_density_input_fields(points), settings[names(settings) != "minPts"]
  ), c("steady_hdbscan", "hdbscan"))
}

parse_hdbscan_options <- function(points, minPts, ties, cluster_selection_epsilon,
                                  allow_single_cluster) {
  list(
    minPts = check_count(minPts, min = 2, max = points$n),
    ties = check_choice(ties, c("row", "reached")),
    cluster_selection_epsilon = check_number(cluster_selection_epsilon, min = 0),
    allow_single_cluster = check_flag(allow_single_cluster)
  )
}

# `points` is a list with the `metric` and `p`.
format_hdbscan_options <- function(options, points) {
  epsilon <- options$cluster_selection_epsilon
  paste0(
    sprintf("minPts = %.0f", options$minPts),
    if (epsilon > 0) paste(", cluster_selection_epsilon =", format(epsilon)),
    if (options$allow_single_cluster) ", single cluster allowed",
    format_metric_option(points)
  )
}

describe_hdbscan <- function(options, points) {
  paste0("HDBSCAN (", format_hdbscan_options(options, points), ")")
}

#' @export
print.steady_hdbscan <- function(x, ...) {
  fit <- upgrade_result(x)
  print_density_fit(fit, "HDBSCAN", format_hdbscan_options(fit, fit))
  if (length(fit$cluster_scores) == 0) {
    print_lines(paste(
      "Every row is noise: the data never splits into two groups of minPts rows.",
      "Try a smaller minPts, or allow_single_cluster = TRUE."
    ))
  }
  invisible(x)
}

fit_hdbscan <- define_method(
  fit_hdbscan, "HDBSCAN", parse_hdbscan_options,
  inputs = c("features", "distances"), k = "none", adapter = "hdbscan",
  describe = describe_hdbscan,
  estimate_memory = function(options, points, row_count, k) {
    cpp_estimate_hdbscan_memory(points, row_count)
  }
)

#' @export
get_refit_method.hdbscan <- function(fit, ...) {
  fit <- unclass(upgrade_result(fit))
  option_names <- intersect(names(formals(parse_hdbscan_options)), names(fit))
  list(FUN = fit_hdbscan, arguments = fit[option_names])
}

#' @export
describe_method.steady_hdbscan <- function(fit, ...) {
  describe_hdbscan(upgrade_result(fit), fit)
}
