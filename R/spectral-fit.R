#' Spectral clustering on the neighbour graph
#'
#' Finds clusters of any shape, such as rings and spirals, by k-means on the leading
#' eigenvectors of the normalised affinity matrix (Ng, Jordan and Weiss 2002). No matrix
#' of all pairs is formed.
#'
#' Each row is joined to its nearest neighbours, which are those of
#' [build_neighbour_graph()]. The affinity of rows `i` and `j` at distance `d` is
#' `exp(-d^2 / (s[i] * s[j]))`, and at least `exp(-10)`, where `s` is a row's distance to
#' its 7th neighbour. This local scaling (Zelnik-Manor and Perona 2004) needs no
#' bandwidth, and suits clusters of different densities.
#'
#' If the graph has `k` connected components, they are the clusters. If it has more, they
#' are joined by single linkage. `predict()` takes a vote of the neighbours, as for
#' [fit_leiden()].
#'
#' @inheritParams build_neighbour_graph
#' @param x What [build_neighbour_graph()] takes, or its result, whose neighbours are
#'   used.
#' @param k A whole number of clusters.
#' @param nstart A whole number of k-means++ starts.
#'
#' @return A list of class `steady_spectral`, with:
#'   * `cluster`: the labels, numbered by decreasing size; `k`; and `size`.
#'   * `eigenvalues`: the `k + 1` largest. A gap after the k-th supports `k` clusters.
#'   * `components`: the number of connected components of the graph.
#' @references Ng, A. Y., Jordan, M. I. and Weiss, Y. (2002). On spectral clustering:
#'   analysis and an algorithm. *NIPS* 14.
#'
#'   Zelnik-Manor, L. and Perona, P. (2004). Self-tuning spectral clustering. *NIPS* 17.
#' @seealso [Plots][autoplot.steady_leiden].
#' @examples
#' set.seed(1)
#' angle <- runif(400, 0, 2 * pi)
#' radius <- rep(1:2, each = 200) + rnorm(400, sd = 0.1)
#' fit <- fit_spectral(cbind(x = radius * cos(angle), y = radius * sin(angle)), k = 2)
#' fit
#' table(fit$cluster, round(radius))
#' @export
fit_spectral <- function(x, k, neighbours = 15, metric = "euclidean", p = 2, nstart = 10,
                         ...) {
  check_dots_empty(...)
  check_supplied(x, "x")
  k <- check_count(k)
  settings <- parse_spectral_options(NULL, neighbours, nstart)
  if (is_edge_table(x)) {
    search <- get_graph_search(x, names(match.call()))
    settings$neighbours <- max(nrow(search$lists$indices), 1L)
  } else {
    search <- list(points = mold_metric_points(x, if (!missing(metric)) metric, p))
  }
  points <- search$points
  check_memory(
    estimate_spectral_memory(settings, points, points$n, k),
    paste("The spectral embedding of", format_count(points$n, "row")),
    "Lower `k` or `neighbours`."
  )
  search$lists <- search$lists %||% find_neighbours(points, settings$neighbours)
  fields <- cpp_fit_spectral(
    search$lists, if (!is.null(points$values)) points, k, settings
  )
  new_graph_fit(fields, search, settings, "steady_spectral")
}

parse_spectral_options <- function(points, neighbours, nstart) {
  list(neighbours = check_count(neighbours), nstart = check_count(nstart, max = 1e4))
}

estimate_spectral_memory <- function(options, points, row_count, k) {
  estimate_graph_memory(points, options$neighbours, "nearest", row_count) +
    cpp_estimate_spectral_memory(
      row_count, min(options$neighbours, row_count), min(max(k), row_count)
    )
}

fit_spectral <- define_method(
  fit_spectral, "spectral clustering", parse_spectral_options,
  inputs = c("features", "distances"), adapter = "spectral", is_rotation_invariant = TRUE,
  max_components = 30, estimate_memory = estimate_spectral_memory,
  describe = function(options, points) {
    paste(
      "spectral clustering with", describe_neighbours(options$neighbours), "on",
      describe_metric(points)
    )
  }
)

#' @export
get_refit_method.steady_spectral <- function(fit, ...) {
  list(FUN = fit_spectral, arguments = fit$settings)
}

#' @export
describe_method.steady_spectral <- function(fit, ...) {
  paste(
    "normalised spectral clustering on the locally scaled graph of",
    describe_fit_neighbours(fit)
  )
}

# NA where `k` is the number of distinct rows.
compute_eigengap <- function(fit) fit$eigenvalues[fit$k] - fit$eigenvalues[fit$k + 1]

#' @export
glance.steady_spectral <- function(x, ...) {
  new_tibble(
    as.list(NextMethod()), list(eigengap = compute_eigengap(x)),
    unclass(x)[c("components", "neighbours")]
  )
}

#' @export
print.steady_spectral <- function(x, ...) {
  print_graph_fit(x, "Spectral clustering", paste0(
    "Connected components: ", x$components, "; gap after eigenvalue ", x$k, ": ",
    format(compute_eigengap(x), digits = 3)
  ))
}

#' @rdname autoplot.steady_leiden
#' @exportS3Method ggplot2::autoplot steady_spectral
autoplot.steady_spectral <- function(object, what = "clusters", data = NULL, ...) {
  if (check_plot_choice(what, c("clusters", "eigenvalues")) == "clusters") {
    return(plot_fit_clusters(object, data, ...))
  }
  check_dots_empty(...)
  data <- data.frame(
    rank = seq_along(object$eigenvalues), eigenvalue = object$eigenvalues
  )
  new_plot(data, x = "rank", y = "eigenvalue") +
    build_dashed_line(x = object$k + 0.5) +
    ggplot2::geom_point(colour = ink_colour, size = 2.5) +
    ggplot2::scale_x_continuous(breaks = compute_integer_breaks) +
    build_titles(
      x = "Rank", y = "Eigenvalue of the normalised affinities",
      subtitle = paste0(
        "A gap at the dashed line supports ", format_count(object$k, "cluster"), "."
      )
    )
}
