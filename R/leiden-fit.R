#' Leiden communities of the neighbour graph
#'
#' Partitions the [shared-neighbour graph][build_neighbour_graph] into connected
#' communities of high modularity, by the Leiden algorithm. It is the usual clustering of
#' single cells, and suits any data with many rows and clusters of unequal size or shape.
#'
#' Modularity splits even one Gaussian group into communities, and more of them the more
#' rows there are. Check the clusters with [bootstrap_stability()] and [find_markers()].
#'
#' **Given `k`**, the resolution is bisected until there are `k` communities. If the count
#' skips `k`, the most strongly linked communities of the next finer partition are merged.
#' A `k` below the number of connected components of the graph is an error.
#'
#' **Several resolutions** share one graph. The fit is then the one of highest modularity,
#' and `autoplot()` shows how the clusters split. Under the same seed, each resolution
#' gives the labels that it gives alone.
#'
#' `predict()` gives a new row the label that wins among its `neighbours` nearest fitted
#' rows, whose votes are weighted by inverse distance.
#'
#' @inheritParams build_neighbour_graph
#' @param x What [build_neighbour_graph()] takes, or its result.
#' @param k A whole number of clusters, or `NULL` to let `resolution` decide.
#' @param resolution One or more numbers of at least 0. Higher gives more clusters.
#' @param nstart A whole number: the best of this many runs is kept. `NULL` makes 4 on a
#'   small graph, falling to 1 at half a million edges.
#'
#' @return A list of class `steady_leiden`, with:
#'   * `cluster`: the labels, numbered by decreasing size; `k`; and `size`.
#'   * `modularity`: that of the labels at resolution 1, as `igraph::modularity()` gives
#'     it with the edge weights.
#'   * `resolution`: the one given, selected or found.
#'   * For several resolutions, `sweep`, a data frame of `resolution`, `k` and
#'     `modularity`, and `clusters`, a matrix with a column of labels for each.
#' @references Traag, V. A., Waltman, L. and van Eck, N. J. (2019). From Louvain to
#'   Leiden: guaranteeing well-connected communities. *Scientific Reports* 9, 5233.
#' @seealso `vignette("single-cell")`; [plots][autoplot.steady_leiden].
#' @examples
#' set.seed(1)
#' fit <- fit_leiden(iris[1:4], k = 3)
#' fit
#' table(fit$cluster, iris$Species)
#' predict(fit, iris[c(1, 51, 101), ])
#'
#' fit_leiden(iris[1:4], resolution = c(0.1, 0.5, 1, 2))$sweep
#' @export
fit_leiden <- function(x, k = NULL, resolution = 1, neighbours = 20, metric = "euclidean",
                       p = 2, edges = "auto", nstart = NULL, ...) {
  check_dots_empty(...)
  check_supplied(x, "x")
  if (!is.null(k)) k <- check_count(k)
  if (!is.null(k) && !missing(resolution)) {
    abort("argument", "{.arg k} determines {.arg resolution}. Give one or the other.")
  }
  settings <- parse_leiden_options(NULL, resolution, neighbours, edges, nstart, TRUE)
  if (is_edge_table(x)) {
    search <- get_graph_search(x, names(match.call()))
    settings$neighbours <- max(nrow(search$lists$indices), 1L)
    edge_list <- check_edges(x, search$points$n)
  } else {
    points <- mold_metric_points(x, if (!missing(metric)) metric, p)
    lists <- find_neighbours(points, settings$neighbours, settings$edges)
    plan <- cpp_plan_jaccard_graph(lists, settings$edges)
    check_graph_memory(plan$bytes, points$n)
    search <- list(points = points, lists = lists, edges = plan$edges)
    edge_list <- NULL
  }
  settings$edges <- search$edges
  new_leiden(
    cpp_fit_leiden(search$lists, edge_list, k %||% 0L, settings), search, settings, k
  )
}

# An `nstart` of 0 lets the core choose.
parse_leiden_options <- function(points, resolution, neighbours, edges, nstart,
                                 allows_sweep = FALSE) {
  is_valid <- is.numeric(resolution) && length(resolution) > 0 &&
    all(is.finite(resolution) & resolution >= 0) &&
    (allows_sweep || length(resolution) == 1)
  if (!is_valid) {
    expected <- paste(if (allows_sweep) "numbers" else "one number", "of at least 0")
    abort_argument(resolution, expected, "resolution")
  }
  list(
    resolution = sort(unique(as.double(resolution))),
    neighbours = check_count(neighbours),
    edges = check_choice(edges, edge_rules),
    nstart = if (is.null(nstart)) 0L else check_count(nstart, max = 1000)
  )
}

new_leiden <- function(fits, search, settings, k) {
  modularities <- vapply(fits, `[[`, 0, "modularity")
  fields <- fits[[which.max(modularities)]]
  if (length(fits) > 1) {
    clusters <- vapply(fits, `[[`, fields$cluster, "cluster")
    dimnames(clusters) <- list(search$points$input$row_names, settings$resolution)
    fields$clusters <- clusters
    fields$sweep <- data.frame(
      resolution = settings$resolution, k = unname(apply(clusters, 2, max)),
      modularity = modularities
    )
  }
  settings$resolution <- if (is.null(k)) fields$resolution
  if (settings$nstart == 0) settings$nstart <- NULL
  new_graph_fit(fields, search, settings, "steady_leiden")
}

fit_leiden <- define_method(
  fit_leiden, "Leiden", parse_leiden_options,
  inputs = c("features", "distances"), k = "optional", adapter = "leiden",
  is_rotation_invariant = TRUE, max_components = 30,
  describe = function(options, points) {
    paste(
      "Leiden with", describe_neighbours(options$neighbours), "on",
      describe_metric(points)
    )
  },
  estimate_memory = function(options, points, row_count, k) {
    estimate_graph_memory(points, options$neighbours, options$edges, row_count)
  }
)

#' @export
get_refit_method.steady_leiden <- function(fit, ...) {
  list(FUN = fit_leiden, arguments = fit$settings)
}

#' @export
describe_method.steady_leiden <- function(fit, ...) {
  paste0(
    "the Leiden algorithm at resolution ", format(fit$resolution, digits = 3),
    " on the Jaccard-weighted graph of ", describe_fit_neighbours(fit)
  )
}

#' @export
glance.steady_leiden <- function(x, ...) {
  new_tibble(
    as.list(NextMethod()), unclass(x)[c("modularity", "resolution", "neighbours")]
  )
}

#' @export
print.steady_leiden <- function(x, ...) {
  print_graph_fit(x, "Leiden clustering", paste0(
    "Modularity: ", format_fixed(x$modularity), " at resolution ",
    format(x$resolution, digits = 3), if (!is.null(x$sweep)) ", the highest of the sweep"
  ))
  if (!is.null(x$sweep)) print(x$sweep, digits = 3, row.names = FALSE)
  invisible(x)
}
