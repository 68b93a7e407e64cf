#' Name and order clusters
#'
#' Gives clusters names and an order, which [cluster_labels()] and every table and plot of
#' this package then use.
#'
#' The fit's own fields keep their numbers, and so does `predict()`, since other packages
#' rely on them. `augment(fit, newdata = )` gives new rows their clusters' names.
#'
#' @section Waves:
#' `relabel_clusters(new, old)` gives each cluster the name and position of an old one, by
#' the one-to-one matching that keeps most respondents in their cluster. They are matched
#' by id or row name, and may have dropped out or joined. A cluster with no counterpart
#' gets a name that no old one has. [tabulate_transitions()] shows who moved.
#'
#' @param fit A fit, a tree or a vector of labels.
#' @param names A named vector of the fit's cluster numbers, or of their current names, in
#'   the order requested: `c(Balanced = 2, Stretched = 3)`. Clusters that it leaves out
#'   follow, with the names that they had. Without names it only sets the order, unless it
#'   is text that gives each cluster in turn a new name. Or an earlier clustering of the
#'   same respondents, as a fit or labels: see Waves.
#' @param k A whole number: the cut of a tree or a consensus that is being named. A
#'   consensus of several k needs it. For a tree the default is the fewest clusters that
#'   `names` could describe. The result records it, so it needs no `k` later.
#' @inheritParams rlang::args_dots_empty
#'
#' @return `fit`, with the field `cluster_names`; for a vector of labels, a factor.
#' @examples
#' fit <- fit_kmeans(iris[1:4], iris[c(1, 51, 101), 1:4])
#' fit <- relabel_clusters(fit, c(Large = 3, Medium = 2, Small = 1))
#' table(cluster_labels(fit), iris$Species)
#' @export
relabel_clusters <- function(fit, names, k = NULL, ...) {
  check_dots_empty(...)
  check_supplied(fit, "fit")
  check_supplied(names, "names")
  fit <- upgrade_result(fit)
  old <- if (is_clustering(names)) {
    as_partition(names, if (has_multiple_k(names)) k, arg = "names")
  }
  partition <- as_partition(
    fit, k %||% infer_tree_k(fit, old$levels %||% names), arg = "fit"
  )
  is_fit <- is.list(fit) && !is.data.frame(fit)
  current <- if (is_fit) {
    get_cluster_order(fit, length(partition$levels))
  } else {
    partition$levels
  }
  order <- if (is.null(old)) {
    parse_cluster_order(names, partition$levels, current)
  } else {
    match_cluster_order(partition, old)
  }
  if (!is_fit) {
    partition$id <- match(partition$id, c(0L, order)) - 1L
    partition$levels <- base::names(order)
    return(as_label_factor(partition))
  }
  order[] <- current[order]
  set_cluster_names(fit, order, partition$levels, current)
}

# The fewest clusters that `names` could describe, if `fit` is a tree with no names yet.
infer_tree_k <- function(fit, names) {
  if (is_tree(fit) && is.null(fit[["cluster_names"]])) {
    max(length(names), if (is_integer_in_range(names, 1, Inf)) names, 1)
  }
}

# The fit's own numbers for its `count` clusters, named, in the order to show them.
get_cluster_order <- function(fit, count = length(as_partition(fit)$levels)) {
  order <- fit[["cluster_names"]]
  if (length(order) == count) order else stats::setNames(seq_len(count), seq_len(count))
}

# Labels in the fit's own numbers, such as predictions, as cluster_labels() would give
# them.
apply_cluster_names <- function(fit, labels) {
  order <- get_cluster_order(fit)
  as_label_factor(list(
    id = match(labels, c(0L, order)) - 1L, levels = names(order), names = names(labels)
  ))
}

# Indices into `levels`, in the order requested and under their new names. A number in
# `requested` is looked up in `numbers`.
parse_cluster_order <- function(requested, levels, numbers) {
  check_cluster_order_type(requested)
  is_name_list <- is.character(requested) && is.null(names(requested)) &&
    length(requested) == length(levels) && !setequal(requested, levels)
  known <- if (is.numeric(requested)) numbers else levels
  order <- if (is_name_list) {
    stats::setNames(seq_along(levels), requested)
  } else {
    stats::setNames(match(requested, known), names(requested))
  }
  if (anyNA(order)) {
    abort("argument", c(
      "There is no cluster {format_list(unname(requested[is.na(order)]))}.",
      i = "The clusters are {format_list(known, 10)}.",
      i = "New names go on the left: {.code c(Low = 2, High = 1)}."
    ))
  }
  if (anyDuplicated(order)) {
    abort("argument", "{.arg names} has cluster {requested[anyDuplicated(order)]} twice.")
  }
  order <- c(order, setdiff(seq_along(levels), order))
  given <- names(order) %||% character(length(order))
  names(order) <- ifelse(nzchar(given), given, levels[order])
  check_cluster_names(names(order))
  order
}

check_cluster_order_type <- function(requested) {
  is_valid_type <- is.numeric(requested) || is.character(requested)
  if (!is_valid_type || length(requested) == 0 || anyNA(requested)) {
    abort_argument(
      requested, "cluster numbers with names, such as c(Low = 2, High = 1)", "names"
    )
  }
}

check_cluster_names <- function(names) {
  if (anyNA(names) || anyDuplicated(names)) {
    abort("argument", c(
      "Each cluster needs a name of its own.",
      x = "{.arg names} would call them {format_list(names, 10)}."
    ))
  }
  if ("noise" %in% names) {
    abort("argument", '"noise" marks rows that are in no cluster. Choose another name.')
  }
}

# `levels` and `numbers` are the clusters' names and own numbers until now. A result that
# holds a fit, or a table of its clusters, passes the names on.
set_cluster_names <- function(result, order, levels, numbers) {
  result[["cluster_names"]] <- order
  for (part in intersect(c("fit", "stability"), names(result))) {
    if (is.list(result[[part]]) && !is.data.frame(result[[part]])) {
      result[[part]] <- set_cluster_names(result[[part]], order, levels, numbers)
    }
  }
  table <- result[["summary"]]
  if (is.data.frame(table) && setequal(table[["cluster"]], levels)) {
    table <- table[match(levels[match(order, numbers)], table$cluster), , drop = FALSE]
    table$cluster <- factor(names(order), names(order))
    rownames(table) <- NULL
    result$summary <- table
  }
  if (inherits(result, "steady_bootstrap")) {
    result <- rename_bootstrap_clusters(result, match(order, numbers))
  }
  result
}

# A result and its `stability` call the clusters what its `fit` calls them. A user's
# function may have named them, or have given labels that the fit holds as numbers.
copy_fit_names <- function(result) {
  result$cluster_names <- result$fit[["cluster_names"]]
  stability <- result[["stability"]]
  if (!is.null(stability) && !is.list(stability$fit)) {
    result$stability <- relabel_clusters(stability, get_cluster_order(result$fit))
  }
  result
}
