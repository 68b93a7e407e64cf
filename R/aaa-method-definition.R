# Methods call define_method() when the package is built, so this file is collated first.

#' Add a clustering method
#'
#' Any `function(x, k, ...)` that returns labels works as the `FUN` of [find_clusters()]
#' and the stability functions. A complete method also has `predict()`, plots, tidiers and
#' a description in reports. To write one:
#'
#' 1. In the fitting function, convert the data with [mold_features()], and return
#'    [new_cluster_fit()].
#' 2. Pass that function through `define_method()`.
#' 3. Add methods for the [generics][predict_clusters] that apply.
#'
#' `define_method()` returns the function with a definition attached. `FUN` and `...`
#' resolve to a *method specification*: that definition, the parsed options and the data.
#' The fitting function should call `parse_options` itself, so that direct fits and
#' resamples have one parser. The defaults are those of the fitting function.
#'
#' @param FUN A function: `function(x, k, ...)`, or `function(x, ...)` if `k` is `"cut"`
#'   or `"none"`.
#' @param name A string: the method's name in printouts.
#' @param parse_options A function of the result of `mold_features()` and of any arguments
#'   of `FUN`, which checks them and returns a list. `NULL` passes them on unchecked.
#' @param inputs A character vector: `"features"`, `"distances"` or both. A method that
#'   accepts distances, and has the arguments `metric` and `p`, is given any metric.
#' @param k A string. `"required"`: the second argument is the number of clusters.
#'   `"optional"`: the method can select it too. `"cut"`: the fit is a tree. `"none"`: the
#'   method finds its own number.
#' @param describe `NULL`, or a `function(options, points)` that returns a string.
#' @param estimate_memory `NULL`, or a `function(options, points, row_count, k)` that
#'   returns the bytes needed to fit a sample of `row_count` rows at each of `k`.
#' @param adapter `NULL`, or a string: the name of a resampling adapter in this package's
#'   C++ core, which then runs the method on threads.
#' @param mold `NULL`, or a function of `x` and of any arguments of `FUN`, in place of
#'   `mold_features()`.
#' @param is_rotation_invariant `TRUE` or `FALSE`: whether, under the Euclidean metric,
#'   rotating and shifting the data leaves the clusters unchanged.
#' @param max_components A whole number: the most principal components to which
#'   `find_clusters()` reduces wide data.
#' @return `FUN`, with the attribute `method`.
#' @examples
#' # Splits the rows at the quantiles of one column.
#' fit_slices <- define_method(function(x, k, column = 1) {
#'   points <- mold_features(x)
#'   values <- points$values[, column]
#'   breaks <- quantile(values, seq_len(k - 1) / k)
#'   labels <- findInterval(values, breaks) + 1L
#'   fields <- list(cluster = labels, breaks = breaks, column = column)
#'   new_cluster_fit(fields, points, "slices")
#' }, name = "quantile slices")
#' .S3method("predict_clusters", "slices", function(fit, x, ...) {
#'   findInterval(x[, fit$column], fit$breaks) + 1L
#' })
#'
#' result <- find_clusters(faithful, FUN = fit_slices, k = 2, reps = 10)
#' predict(result, faithful[1:3, ])
#' @export
define_method <- function(FUN, name, parse_options = NULL, inputs = "features",
                          k = "required", describe = NULL, estimate_memory = NULL,
                          adapter = NULL, mold = NULL, is_rotation_invariant = FALSE,
                          max_components = 50) {
  is_optional_function <- function(value) is.null(value) || is.function(value)
  is_valid <- c(
    FUN = is.function(FUN), name = rlang::is_string(name),
    parse_options = is_optional_function(parse_options),
    inputs = length(inputs) > 0 && all(inputs %in% c("features", "distances")),
    k = rlang::is_string(k, c("required", "optional", "cut", "none")),
    describe = is_optional_function(describe),
    estimate_memory = is_optional_function(estimate_memory),
    adapter = is.null(adapter) || rlang::is_string(adapter),
    mold = is_optional_function(mold),
    is_rotation_invariant = rlang::is_bool(is_rotation_invariant),
    max_components = rlang::is_scalar_integerish(max_components, finite = TRUE)
  )
  if (!all(is_valid)) {
    abort(
      "argument", "{.arg {names(which(!is_valid))}} {?is/are} invalid: see the help page."
    )
  }
  # An environment prints as one line under the function's source.
  structure(FUN, method = list2env(mget(names(is_valid)[-1]), parent = emptyenv()))
}
