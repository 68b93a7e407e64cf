# What a report or a methods paragraph is about: a result, and the data and further
# results that the user gave with it.

# An environment, so that the `description` is computed at most once, and only if used.
new_study <- function(result, x = NULL, outcomes = NULL, k = NULL, test = NULL,
                      annotations = NULL, include = NULL, outcome_name = "outcome") {
  result <- check_reportable(result, "result")
  if (is.object(include)) include <- list(include)
  study <- rlang::env(
    result = result, x = x %||% get_stored_features(result), annotations = annotations,
    given_x = x, outcomes = outcomes, test = test,
    include = lapply(include, check_reportable, arg = "include")
  )
  if (is.atomic(outcomes) && !is.null(outcomes) && length(outcomes) > NCOL(study$x)) {
    study$outcomes <- stats::setNames(list(outcomes), outcome_name)
  }
  study$k <- resolve_report_k(result, study, k)
  if (is.null(study$x) && length(c(outcomes, annotations)) > 0) {
    abort("argument", "{.arg outcomes} and {.arg annotations} need the data, {.arg x}.")
  }
  rlang::env_bind_lazy(study, description = describe_study(result, study))
  study
}

check_reportable <- function(result, arg) {
  check_supplied(result, arg)
  is_known <- is_cluster_fit(result) || !is.null(find_analysis_entry(result)) ||
    inherits(result, c("steady_clusters", "steady_consensus", "steady_description"))
  if (!is_known) {
    abort("type", c(
      "{.arg {arg}} must be a result of this package, not a {.cls {class(result)}}.",
      i = "Give a fit, a tree, a consensus, or the result of {.fn find_clusters}."
    ))
  }
  upgrade_result(result)
}

# A fit, as opposed to a test or a measure of one.
is_cluster_fit <- function(result) {
  is.null(find_analysis_entry(result)) && is.list(result) &&
    (inherits(result, "steady_fit") || !is.null(describe_method(result)))
}

describe_fit_method <- function(fit) describe_method(fit) %||% class(fit)[[1]]

get_stored_features <- function(result) {
  is_stored <- is.list(result) && !is.data.frame(result) && !is.null(result[["data"]])
  if (is_stored && !inherits(result$data, "dist")) {
    get_stored_data(result, "x")
  }
}

# The k to describe, for a result that has several. NULL if there is none.
resolve_report_k <- function(result, study, k) UseMethod("resolve_report_k")

#' @export
resolve_report_k.default <- function(result, study, k) {
  if (!is.null(study$test)) {
    abort("argument", c(
      "{.arg test} applies only to a consensus.",
      i = "Give other tests as {.arg include}."
    ))
  }
  if (!is.null(k)) as_partition(result, k, arg = "result")
  named_k <- if (has_multiple_k(result)) length(result[["cluster_names"]])
  k %||% if (isTRUE(named_k > 0)) named_k
}

has_partition <- function(study) !has_multiple_k(study$result) || !is.null(study$k)

describe_study <- function(result, study) UseMethod("describe_study")

#' @export
describe_study.default <- function(result, study) {
  if (!is.null(study$x) && has_partition(study)) {
    describe_clusters(result, study$x, study$outcomes, k = study$k)
  }
}

#' @export
describe_study.steady_description <- function(result, study) result
