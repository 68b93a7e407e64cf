#' Shared-neighbour graph
#'
#' Joins rows whose nearest neighbours overlap. A row's *neighbourhood* is the row and its
#' `neighbours` nearest others, and the weight of an edge is the Jaccard index of two
#' neighbourhoods. The edges and weights are those of
#' `bluster::makeSNNGraph(type = "jaccard")`. Of equally near rows, the earlier is the
#' neighbour.
#'
#' **Size.** Up to 50,000 distinct rows the neighbours are exact. Above that, with 10 or
#' more columns and the Euclidean, cosine or a correlation metric, they are approximate:
#' each row is compared with the rows of its nearest k-means cells, and the number of
#' cells is calibrated on a sample of the data for a recall of 0.97. Neither search is
#' random. Other metrics compare all pairs, in quadratic time and linear memory.
#'
#' **Edges.** Joining all overlapping neighbourhoods gives several hundred edges per row,
#' and with hundreds of columns an almost complete graph. `edges = "nearest"` keeps the
#' weights, but joins only a row and its neighbours, as PhenoGraph does.
#'
#' **Repeated rows** count once in the search, so that copies cannot fill each other's
#' neighbourhoods and disconnect the graph. Each repeat has one edge, to its first copy,
#' whose weight is the share of the rows that are distinct. Copies always get one label.
#'
#' @param x A numeric matrix or data frame with observations in rows, a result of
#'   [prepare_features()] or [fit_pca()], or a `dist`. Reduce hundreds of columns to a few
#'   dozen principal components first.
#' @param neighbours A whole number: the nearest rows in each neighbourhood. It is capped
#'   at the number of other distinct rows. Fewer resolve smaller clusters.
#' @param metric,p A string, and the power of `"minkowski"`: see [pairwise_distances()].
#' @param edges A string. `"shared"`: every pair with overlapping neighbourhoods.
#'   `"nearest"`: only a row and its neighbours. `"auto"`: `"shared"` up to 50,000
#'   distinct rows, unless that could give more than 100 million edges.
#' @param exact `TRUE` or `FALSE`: whether to search exactly at any size.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A data frame of class `steady_graph` with one row per edge: the row numbers
#'   `from` and `to`, with `from < to`, and the `weight`. [fit_leiden()] and
#'   [fit_spectral()] take it in place of the data, as does
#'   `igraph::graph_from_data_frame(directed = FALSE)`. Edges may be removed or reweighted
#'   before `fit_leiden()`.
#' @references Levine, J. H. et al. (2015). Data-driven phenotypic dissection of AML
#'   reveals progenitor-like cells that correlate with prognosis. *Cell* 162, 184-197.
#' @examples
#' graph <- build_neighbour_graph(scale(USArrests), neighbours = 5)
#' graph
#' fit_leiden(graph[graph$weight > 0.1, ])
#' @export
build_neighbour_graph <- function(x, neighbours = 20, metric = "euclidean", p = 2,
                                  edges = "auto", exact = FALSE, ...) {
  check_dots_empty(...)
  points <- mold_metric_points(x, if (!missing(metric)) metric, p)
  edges <- check_choice(edges, edge_rules)
  lists <- find_neighbours(points, check_count(neighbours), edges, check_flag(exact))
  plan <- cpp_plan_jaccard_graph(lists, edges)
  check_graph_memory(plan$bytes, points$n)
  graph <- list2DF(cpp_list_jaccard_edges(lists, plan$edges))
  if (points$stored) points["values"] <- list(NULL)
  structure(
    graph,
    search = list(
      points = points, lists = lists, edges = plan$edges, format_version = format_version
    ),
    class = c("steady_graph", "data.frame")
  )
}

edge_rules <- c("auto", "shared", "nearest")

find_neighbours <- function(points, neighbour_count, edges = "nearest", exact = FALSE) {
  check_graph_memory(estimate_graph_memory(points, neighbour_count, edges), points$n)
  cpp_find_neighbours(points, neighbour_count, exact)
}

estimate_graph_memory <- function(points, neighbour_count, edges, row_count = points$n) {
  cpp_estimate_graph_memory(
    row_count, if (points$stored) 0 else ncol(points$values),
    min(neighbour_count, row_count), edges
  )
}

check_graph_memory <- function(bytes, row_count) {
  check_memory(
    bytes, paste("The neighbour graph of", format_count(row_count, "row")),
    'Lower `neighbours`, or use `edges = "nearest"`.'
  )
}

# TRUE for a plain table of edges too, so that its columns are not taken for features.
is_edge_table <- function(x) {
  inherits(x, "steady_graph") ||
    (is.data.frame(x) && setequal(names(x), c("from", "to", "weight")))
}

# The `points`, neighbour `lists` and `edges` rule behind a graph. `given` names the
# arguments that the user supplied.
get_graph_search <- function(graph, given = NULL) {
  search <- attr(graph, "search", exact = TRUE)
  if (is.null(search) || !all(c("from", "to", "weight") %in% names(graph))) {
    abort("type", c(
      "{.arg x} has edges, but is not a whole result of {.fn build_neighbour_graph}.",
      i = "Keep its class, and its columns {.val from}, {.val to} and {.val weight}."
    ))
  }
  fixed <- intersect(given, c("neighbours", "metric", "p", "edges"))
  if (length(fixed) > 0) {
    abort("argument", c(
      "{.arg x} is a graph, so {.arg {fixed}} cannot change it.",
      i = "Set that in {.fn build_neighbour_graph}, or give the data itself."
    ))
  }
  search
}

# The extremes decide for an integer vector, which spares copies of millions of edges.
are_row_numbers <- function(values, row_count) {
  if (is.integer(values)) values <- c(min(values, 1L), max(values, 1L))
  is_integer_in_range(values, 1, row_count)
}

# The columns of `graph`, which the user may have edited, as the core reads them.
check_edges <- function(graph, row_count) {
  if (!are_row_numbers(graph$from, row_count) || !are_row_numbers(graph$to, row_count)) {
    abort("type", "The edges of {.arg x} must join row numbers from 1 to {row_count}.")
  }
  weights <- if (is.numeric(graph$weight)) as.double(graph$weight) else NA_real_
  extent <- cpp_compute_range(weights)
  if (extent$has_missing || extent$lowest < 0 || extent$highest > 1e20) {
    abort("type", "The edge weights of {.arg x} must be numbers from 0 to 1e20.")
  }
  list(from = as.integer(graph$from), to = as.integer(graph$to), weight = weights)
}

# The data frame method drops the search whenever it selects columns, as subset() does.
#' @export
`[.steady_graph` <- function(x, ...) {
  edges <- NextMethod()
  if (is.data.frame(edges)) attr(edges, "search") <- attr(x, "search", exact = TRUE)
  edges
}

#' @export
print.steady_graph <- function(x, ...) {
  search <- attr(x, "search", exact = TRUE)
  if (is.null(search) || is.null(x[["weight"]])) {
    return(NextMethod())
  }
  print_lines(
    paste0(
      "Shared-neighbour graph with ", format_count(nrow(x), "edge"), ", from ",
      describe_neighbours(nrow(search$lists$indices), search$lists$exact)
    ),
    paste("Data:", format_input(search$points$input))
  )
  print(list2DF(lapply(x, utils::head)), digits = 3, row.names = FALSE)
  if (nrow(x) > 6) print_lines(paste("and", format_count(nrow(x) - 6, "more edge")))
  invisible(x)
}

describe_neighbours <- function(count, is_exact = TRUE) {
  format_count(count, paste0(if (!is_exact) "approximate ", "nearest neighbour"))
}
