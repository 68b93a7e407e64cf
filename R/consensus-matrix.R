#' The consensus at one k
#'
#' `consensus_matrix()` gives the consensus of every pair of rows, and `consensus_tree()`
#' the tree of 1 minus that, whose cut is `cluster_labels(result, k)`. `item_consensus()`
#' gives each row's mean consensus with the other members of each final cluster, and
#' `cluster_consensus()` the mean over the pairs within each.
#'
#' They equal ConsensusClusterPlus's `consensusMatrix`, `consensusTree` and `calcICL()`,
#' except that a pair never drawn together is `NA` in the matrix and is left out of the
#' means. The matrix takes `8 * n^2` bytes and the tree half that while it is built; each
#' is refused at once if it will not fit.
#'
#' Above 5,000 rows the final labels are estimates, and may differ from a cut of the tree.
#' The item and cluster means then weight each pair by how often it was drawn.
#'
#' @param result A result of [consensus_cluster()].
#' @param k A whole number: one of the result's k. It may be left out if there is only
#'   one.
#' @inheritParams rlang::args_dots_empty
#'
#' @return
#' * `consensus_matrix()`: a symmetric matrix, in the order of the rows.
#' * `consensus_tree()`: a plain `hclust`.
#' * `item_consensus()`: a matrix with a row for each row and a column for each cluster.
#' * `cluster_consensus()`: a data frame of `cluster`, `size` and `consensus`, which is
#'   `NA` for a cluster of one.
#' @examples
#' set.seed(1)
#' consensus <- consensus_cluster(scale(USArrests), k = 2:4, reps = 50)
#' consensus_matrix(consensus, 4)[1:4, 1:4]
#' consensus_tree(consensus, 4)
#' head(item_consensus(consensus, 4))
#' cluster_consensus(consensus, 4)
#' @export
consensus_matrix <- function(result, k = NULL, ...) {
  check_dots_empty(...)
  k_index <- find_consensus_index(result, k)
  n <- nrow(result$assignments)
  check_memory(
    8 * as.double(n)^2, paste("The consensus matrix of", format_count(n, "row")),
    "The result's `$summary` and `$cdf` need no matrix."
  )
  ever_drawn <- rowSums(!is.na(result$assignments[, k_index, , drop = FALSE])) > 0
  names <- result$input$row_names
  cpp_compute_consensus_matrix(
    result$assignments, k_index, ever_drawn, if (!is.null(names)) list(names, names)
  )
}

#' @rdname consensus_matrix
#' @export
consensus_tree <- function(result, k = NULL, ...) {
  check_dots_empty(...)
  k_index <- find_consensus_index(result, k)
  check_consensus_tree_memory(nrow(result$assignments))
  tree <- new_hclust(
    cpp_build_consensus_tree(result$assignments, k_index, result$final_linkage),
    result$input$row_names, result$final_linkage, match.call(), "consensus"
  )
  attr(tree, "input") <- as_input_attribute(get_input(result))
  # The names apply to the cut at the k that was relabelled.
  names <- result[["cluster_names"]]
  if (length(names) == result$summary$k[[k_index]]) tree$cluster_names <- names
  tree
}

#' @rdname consensus_matrix
#' @export
item_consensus <- function(result, k = NULL, ...) {
  check_dots_empty(...)
  items <- compute_consensus_sums(result, k)
  means <- items$sums / replace(items$pairs, items$pairs == 0, NA)
  dimnames(means) <- list(items$partition$names, items$partition$levels)
  means
}

#' @rdname consensus_matrix
#' @export
cluster_consensus <- function(result, k = NULL, ...) {
  check_dots_empty(...)
  items <- compute_consensus_sums(result, k)
  id <- items$partition$id
  levels <- items$partition$levels
  sum_within <- function(values) c(rowsum(values[cbind(seq_along(id), id)], id))
  pairs <- sum_within(items$pairs)
  data.frame(
    cluster = factor(levels, levels), size = tabulate(id),
    consensus = sum_within(items$sums) / replace(pairs, pairs == 0, NA)
  )
}

compute_consensus_sums <- function(result, k) {
  k_index <- find_consensus_index(result, k)
  partition <- as_partition(result, result$summary$k[[k_index]], arg = "result")
  sums <- cpp_compute_item_consensus(
    result$assignments, k_index, partition$id, length(partition$levels)
  )
  c(sums, list(partition = partition))
}

check_consensus <- function(result, arg) {
  check_supplied(result, arg)
  shape <- if (inherits(result, "steady_consensus")) dim(result[["assignments"]])
  if (length(shape) != 3 || !identical(shape[[2]], nrow(result[["summary"]]))) {
    abort_argument(result, "a result of `consensus_cluster()`, with all its parts", arg)
  }
  upgrade_result(result)
}

# The index of `k` in `result$summary$k`.
find_consensus_index <- function(result, k, arg = "result") {
  check_consensus(result, arg)
  k_values <- result$summary$k
  named_k <- length(result[["cluster_names"]])
  if (is.null(k) && named_k > 0) k <- named_k
  if (is.null(k) && length(k_values) == 1) k <- k_values
  k_index <- if (!is.null(k)) match(check_count(k), k_values) else NA
  if (is.na(k_index)) {
    abort("argument", "{.arg k} must be one of those tried: {format_list(k_values, 12)}.")
  }
  if (is.na(result$summary$pac[[k_index]]) || k > nrow(result$assignments)) {
    abort("resamples", c(
      "There is no consensus at {.arg k} = {k}, since every fit failed there.",
      i = "See {.code {arg}$failures}."
    ))
  }
  k_index
}

check_consensus_tree_memory <- function(n, concurrent_count = 1) {
  check_memory(
    concurrent_count * estimate_dist_memory(n),
    paste("The consensus tree of", format_count(n, "row")),
    if (concurrent_count > 1) {
      "Each thread builds one: lower `options(steadyclust.threads = )`."
    } else {
      "`cluster_labels()` gives the final labels without a tree."
    }
  )
}

#' @export
get_cluster_labels.steady_consensus <- function(fit, k = NULL, h = NULL, arg = "fit") {
  if (!is.null(h)) {
    abort("argument", c(
      "A consensus has a tree for each {.arg k}, so {.arg h} cannot cut it.",
      i = "Give {.arg k}, or cut one of them from {.fn consensus_tree}."
    ))
  }
  k_index <- find_consensus_index(fit, k, arg)
  k_values <- fit$summary$k
  labels <- fit[["labels"]][[as.character(k_values[[k_index]])]]
  linkage <- fit$final_linkage
  labels <- labels %||%
    cpp_compute_consensus_labels(fit$assignments, k_index, k_values, linkage)[[1]]
  stats::setNames(labels, fit$input$row_names)
}

#' @export
has_multiple_k.steady_consensus <- function(fit, ...) TRUE
