#' Generics that a clustering method implements
#'
#' After a fit, this package's functions reach a method only through these generics. They
#' are for authors of methods: see [define_method()]. Users call [cluster_labels()],
#' `predict()` and `augment()`.
#'
#' | generic | returns | by default |
#' |---|---|---|
#' | `get_cluster_labels()` | an integer for each row, 0 for noise | the field `cluster` |
#' | `get_cluster_count()` | the number of clusters, empty ones included | the top label |
#' | `predict_clusters()` | an integer label for each row of `x` | an error |
#' | `get_class_probabilities()` | a matrix of rows by classes | `NULL` |
#' | `get_k_criterion()` | a named number that compares values of k | `NULL` |
#' | `describe_method()` | a noun phrase for a methods section | `NULL` |
#' | `get_refit_method()` | a list of the `FUN` and `arguments` of the fit | `NULL` |
#' | `has_multiple_k()` | whether `k` must select among its partitions | `FALSE` |
#' | `get_base_fit()` | the fit that a result's labels at `k` come from | the result |
#'
#' Labels and probabilities use the fit's own cluster numbers, whatever
#' [relabel_clusters()] has done.
#'
#' @param fit A fit, or for `get_base_fit()` any result.
#' @param x A double matrix of new rows, with the columns and the scale that were
#'   clustered. For `get_class_probabilities()`, `NULL` means the fitted rows.
#' @param training `NULL`, or the result of [mold_features()] for the fitted rows, for a
#'   fit that does not store them.
#' @param k,h `NULL`, or a whole number of clusters or a height at which to cut a tree.
#' @param labels An integer vector: the fit's labels.
#' @param arg A string: the name of `fit` in error messages.
#' @param ... Unused, and reserved for later arguments.
#' @return See the table.
#' @examples
#' result <- find_clusters(faithful, FUN = fit_gmm, k = 2, reps = 5)
#' describe_method(get_base_fit(result))
#' @export
predict_clusters <- function(fit, x, training = NULL, ...) UseMethod("predict_clusters")

#' @export
predict_clusters.default <- function(fit, x, training = NULL, ...) {
  abort("type", c(
    "The clustering method has no rule for new rows.",
    i = "{.fn assign_clusters} assigns them to the nearest centroid.",
    i = "A method can define its rule with {.fn predict_clusters}."
  ))
}

#' @rdname predict_clusters
#' @export
get_cluster_labels <- function(fit, k = NULL, h = NULL, arg = "fit") {
  UseMethod("get_cluster_labels")
}

#' @export
get_cluster_labels.default <- function(fit, k = NULL, h = NULL, arg = "fit") {
  field <- c("cluster", "classification", "clustering")
  field <- field[field %in% names(fit)]
  labels <- if (length(field) > 0) fit[[field[[1]]]]
  if (is.data.frame(fit) || !is_integer_in_range(labels, 0, .Machine$integer.max)) {
    abort("type", paste(
      "{.arg {arg}} must be a clustering or a vector of labels,",
      "not of class {.cls {class(fit)}}."
    ))
  }
  check_not_cut(k, h, get_cluster_count(fit, labels), arg)
  stats::setNames(as.integer(labels), names(labels) %||% get_input(fit)$row_names)
}

#' @rdname predict_clusters
#' @export
get_cluster_count <- function(fit, labels = get_cluster_labels(fit), ...) {
  UseMethod("get_cluster_count")
}

#' @export
get_cluster_count.default <- function(fit, labels = get_cluster_labels(fit), ...) {
  max(labels, 0L, na.rm = TRUE)
}

#' @rdname predict_clusters
#' @export
get_class_probabilities <- function(fit, x = NULL, ...) {
  UseMethod("get_class_probabilities")
}

#' @export
get_class_probabilities.default <- function(fit, x = NULL, ...) NULL

#' @rdname predict_clusters
#' @export
get_k_criterion <- function(fit, ...) UseMethod("get_k_criterion")

#' @export
get_k_criterion.default <- function(fit, ...) NULL

#' @rdname predict_clusters
#' @export
describe_method <- function(fit, ...) UseMethod("describe_method")

#' @export
describe_method.default <- function(fit, ...) NULL

#' @rdname predict_clusters
#' @export
get_refit_method <- function(fit, ...) UseMethod("get_refit_method")

#' @export
get_refit_method.default <- function(fit, ...) NULL

#' @rdname predict_clusters
#' @export
has_multiple_k <- function(fit, ...) UseMethod("has_multiple_k")

#' @export
has_multiple_k.default <- function(fit, ...) FALSE

#' @rdname predict_clusters
#' @export
get_base_fit <- function(fit, k = NULL, ...) UseMethod("get_base_fit")

#' @export
get_base_fit.default <- function(fit, k = NULL, ...) upgrade_result(fit)

describe_distance <- function(metric, p) {
  paste0(
    "the ", metric, " distance", if (identical(metric, "minkowski")) paste(" with p =", p)
  )
}
