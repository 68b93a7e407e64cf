#' From a table to an answer
#'
#' Runs the whole analysis: prepares the features, reduces wide data to principal
#' components, selects the method and the number of groups with [fit_auto()], and tests
#' each cluster with [bootstrap_stability()]. Printing the result says what was decided
#' and why, and [write_report()] puts it in a page to share.
#'
#' **No groups is an answer.** Without evidence of groups, `$k` is 1 and every row has
#' that label. The best split is still described, as segments of a continuum. To work with
#' those segments, run it again with their number as `k`.
#'
#' **Mixed columns.** A categorical column is a feature only if `features` names it, or if
#' `metric = "gower"`. The Gower metric then applies, and values may be missing.
#'
#' **Categorical tables.** If every feature is a factor, text or logical, the default
#' method is [fit_lca()], which uses every observed answer. The number of classes is the
#' one with the lowest BIC. For items coded as numbers, give `FUN = fit_lca`.
#'
#' **Sampling weights.** With `weights`, the default method is [fit_kmeans()], or
#' [fit_lca()] if a feature is categorical. Imputation, scaling, the fit, sizes, shares
#' and descriptions are weighted, so whole-number weights give the estimates of repeated
#' rows. The groups are counted in a subsample drawn in proportion to the weights. A
#' method that takes no weights is an error, as are `top`, `adjust_for` and `components`.
#'
#' **Counts.** For a `counts` assay, a `DGEList` or a sparse matrix of counts, the
#' defaults are `transform = "counts"`, `top = 2000`, `top_by = "trend"` and
#' `scale = FALSE`, and a message says so. `transform = "counts"` brings the other three
#' for any table.
#'
#' **Wide data.** More than 50 features are reduced to principal components: for
#' `fit_auto` those above the noise, at most 30. Other methods get those that hold 90% of
#' the variance, but at most 50 (10 for a mixture) and at most one for every four rows.
#' For `fit_auto`, over 2,000 features of similar spread count as one assay, with the
#' defaults `top = 2000` and `scale = FALSE`.
#' Components keep only Euclidean distances, so another `metric` turns this off. The
#' binary and Canberra metrics also turn off centring and scaling.
#'
#' The result depends on R's random number generator: call [set.seed()] first.
#'
#' @param x A data frame or numeric matrix, a `SummarizedExperiment` or an
#'   `ExpressionSet`, or a `dist` if `FUN` takes one.
#'   A result of [prepare_features()] is not prepared again. One of
#'   [fit_pca()] is clustered as it is, or its first `components`.
#' @param features The features to cluster: names, indices or a
#'   [tidyselect][tidyselect::language] expression. `NULL` takes all but `id` and the
#'   `outcomes`.
#' @param FUN A function: [fit_auto()], [fit_kmeans()], [fit_hclust()], [fit_gmm()],
#'   [fit_lca()], [fit_pam()], or any `function(x, k, ...)` that returns labels or a fit.
#' @param k Whole numbers: the numbers of clusters to choose among. A single one is taken
#'   as given. `NULL` is 1 to 10, and more if the data has more groups.
#' @param ... Arguments for `FUN`, such as `metric`, or the `feature_weights` of
#'   [fit_auto()]. Without `FUN`, an argument of [fit_kmeans()] selects it.
#' @param outcomes What to compare the clusters on, without clustering on it: names or a
#'   tidyselect expression for columns of `x` (or of a container's sample data), or what
#'   [describe_clusters()] takes.
#' @inheritParams prepare_features
#' @param na A string. `"fail"`: a missing value is an error. `"omit"`: leave out
#'   incomplete rows, whose labels are then `NA`. `"impute"`: fill in the feature's mean,
#'   or its median if `center = "median"`. `"fiml"`: use every observed value, by
#'   [fit_gmm()], or by [fit_lca()] if a feature is categorical.
#' @param weights `NULL`, a sampling weight of at least 0 for each row, or the name of the
#'   column that holds them. They are rescaled to sum to the number of rows, and a row of
#'   weight 0 gets a label without affecting the fit.
#' @param components A whole number: cluster this many principal components. `FALSE`
#'   clusters the features themselves, and `NULL` decides as above.
#' @param reps A whole number: how many bootstrap samples test the clusters. With
#'   `fit_auto` they refit the selected method, on at most 3,000 rows. With `fit_lca` they
#'   use 20 starts, unless `nstart` is given. Under `na = "fiml"`, `fit_gmm` refits the
#'   selected model.
#'
#' @return A list of class `steady_clusters`. [cluster_labels()] gives its labels, lined
#'   up with the rows of `x`, and [relabel_clusters()] names them.
#' * `k`: the number of clusters. `fit`: the fit of `FUN` with that many.
#' * `evidence`: `"separated"`, `"overlapping"` or `"none"`, as in [fit_auto()]; `NA` if
#'   `k` was given to another method.
#' * `choice`: the result of `choose_k()`, or `NULL` if `k` was given.
#' * `stability`: the result of `bootstrap_stability()`, or `NULL` if `k` is 1.
#' * `segments`: if no groups were found, the `k`, `fit` and `stability` of the best
#'   split.
#' * `weights`: the rescaled sampling weights, if they differ between rows.
#' * `features`: the prepared features. `pca`: their components, if those were clustered.
#'   `data`: whichever of the two was.
#' @seealso [predict.steady_clusters()] for new rows, tables and plots.
#' @examples
#' set.seed(1)
#' result <- find_clusters(faithful)
#' result
#' table(cluster_labels(result))
#' predict(result, data.frame(eruptions = c(2, 4.5), waiting = c(50, 80)))
#'
#' find_clusters(iris, FUN = fit_hclust, k = 3, method = "ward.D2", outcomes = "Species")
#' @export
find_clusters <- function(x, features = NULL, id = NULL, FUN = fit_auto, k = NULL, ...,
                          outcomes = NULL, observations = "rows", assay = NULL,
                          top = NULL, top_by = "variance", center = TRUE, scale = TRUE,
                          na = "fail", components = NULL, reps = 100,
                          transform = "none", cofactor = 1, adjust_for = NULL,
                          preserve = NULL, weights = NULL) {
  check_supplied(x, "x")
  arguments <- list(...)
  expression <- substitute(FUN)
  is_method_given <- !missing(FUN)
  if (!is_method_given) FUN <- get_default_method(arguments)
  method <- describe_method_call(FUN, expression, arguments)
  FUN <- check_function(FUN)
  check_method_arguments(FUN, arguments, find_clusters)
  call <- match.call(function(...) NULL, sys.call(), envir = parent.frame())
  check_features_position(call, rlang::enquo(features), is.null(k))
  if (!is.null(k)) k <- check_counts(k)
  reps <- check_count(reps)
  request <- list(
    features = rlang::enquo(features), outcomes = rlang::enquo(outcomes),
    id = id, observations = observations, assay = assay, top = top, top_by = top_by,
    center = center, scale = scale,
    na = check_choice(na, c("fail", "omit", "impute", "fiml")),
    transform = transform, cofactor = cofactor, adjust_for = adjust_for,
    preserve = preserve, components = components, FUN = FUN, arguments = arguments,
    is_method_given = is_method_given, weights = weights
  )
  request$given <- intersect(preparation_arguments, names(match.call()))
  input <- prepare_analysis_input(x, request)
  if (!is_method_given) method <- describe_method_call(input$FUN, expression, arguments)
  found <- fit_analysis(input$data, input$FUN, k, input$arguments, reps)
  shown <- found$choice %||% found$fit
  result <- new_result(c(found, input$parts, list(
    data = input$data, method = method, reps = reps,
    software = format_software_versions(),
    metric = shown[["metric"]] %||% as_partition(found$fit)$metric, p = shown[["p"]],
    input = input$record
  )), "steady_clusters")
  result$weights <- input$arguments[["weights"]] %||%
    if (!is.null(arguments[["design"]])) unname(found$fit[["weights"]])
  if (is_numeric_analysis(result)) {
    result$input$cluster_extent <- compute_points_extent(
      get_training_points(result), get_cluster_labels(result)
    )
  }
  result
}

# The `k`, `fit`, `stability`, `evidence`, `choice` and `segments` of an analysis.
fit_analysis <- function(data, FUN, k, arguments, reps) {
  if (length(k) == 1) {
    check_enough_distinct(k, data)
    fit <- if (is_auto_method(FUN) || uses_fiml(FUN, arguments)) {
      bind_arguments(FUN, arguments)(data, k)
    }
    found <- fit_and_bootstrap(data, FUN, k, fit, reps, arguments)
    return(c(found, list(
      evidence = fit$evidence %||% NA_character_, choice = NULL, segments = NULL
    )))
  }
  # The resampling indices have no say in the answer. For fit_auto() they would describe
  # k-means, and under full information they would take nearly all the time.
  index_reps <- if (is_auto_method(FUN) || uses_fiml(FUN, arguments)) list(reps = 0)
  choose <- function(...) choose_k(data, FUN = FUN, k = k, ...)
  choice <- do.call(choose, c(arguments, index_reps), quote = TRUE)
  assess <- function(k) {
    fit <- choice$fits[[as.character(k)]]
    if (k == 1) fit <- fit %||% rep(1L, choice$input$n)
    fit_and_bootstrap(data, FUN, k, fit, reps, arguments)
  }
  has_segments <- choice$k == 1 && isTRUE(choice$best_split > 1)
  c(assess(choice$k), list(
    evidence = choice$evidence, choice = choice,
    segments = if (has_segments) assess(choice$best_split)
  ))
}

# kmeans(x, 4) gives k by position, and find_clusters(x, 4) would select a column.
check_features_position <- function(call, features, lacks_k) {
  value <- rlang::quo_get_expr(features)
  if (is.name(value)) {
    value <- tryCatch(rlang::eval_tidy(features), error = function(error) NULL)
  }
  is_named <- any(startsWith("features", setdiff(as.character(names(call)), "")))
  if (lacks_k && !is_named && is.numeric(value) && isTRUE(value > 0)) {
    abort("argument", c(
      "The second argument is {.arg features}, so {value} would select one column.",
      i = "For {value} cluster{?s}, give {.code k = {value}}.",
      i = "For that column alone, give {.code features = {value}}."
    ))
  }
}

# The call of a function that does not describe itself, for the methods paragraph.
describe_method_call <- function(FUN, expression, arguments) {
  is_named <- is.name(expression) || rlang::is_call(expression, "::")
  name <- if (is_string(FUN)) FUN else if (is_named) deparse(expression)
  definition <- get_method_definition(check_function(FUN))
  if (definition$k == "none") {
    abort("argument", c(
      "{.arg FUN} must take a number of clusters, and a density method finds its own.",
      i = "Fit it directly, and assess it with {.fn bootstrap_stability}."
    ))
  }
  shown <- vapply(arguments, function(value) {
    text <- deparse(value, control = NULL)
    if (length(text) == 1) text else paste0("<", class(value)[[1]], ">")
  }, "")
  names <- names(shown) %||% character(length(shown))
  list(
    kind = if (definition$is_defined) definition$name else "function",
    name = if (is.null(name)) "a custom function" else paste("the function", name),
    arguments = paste0(names, ifelse(nzchar(names), " = ", ""), shown)
  )
}

check_enough_distinct <- function(k, data) {
  if (inherits(data, "dist") || is.data.frame(data)) {
    return(invisible())
  }
  distinct <- cpp_count_distinct_rows(as_features(data, finite = FALSE))
  if (k > distinct) {
    abort("too_many_clusters", c(
      "{.arg k} is {k}, and {.arg x} has only {distinct} distinct row{?s}.",
      i = "Ask for fewer clusters."
    ))
  }
}

format_software_versions <- function() {
  paste0("steadyclust ", getNamespaceVersion(topenv()), " in R ", getRversion())
}

# `k`, its `fit`, which is made here if it is NULL, and the `stability` of its clusters.
fit_and_bootstrap <- function(data, FUN, k, fit, reps, arguments) {
  stability <- NULL
  if (inherits(fit, "steady_auto")) {
    if (k > 1) stability <- bootstrap_selected_method(fit, reps)
  } else if (k > 1 || is.null(fit)) {
    method <- protect_arguments(FUN, get_refit_arguments(FUN, arguments, fit))
    bootstrap <- function(...) {
      bootstrap_stability(data, method$FUN, k, ..., reps = reps, clusters = fit)
    }
    stability <- do.call(bootstrap, method$arguments, quote = TRUE)
    fit <- stability$fit
  }
  if (!is.list(fit)) fit <- list(cluster = as_partition(fit)$id)
  # A tree that has names for its clusters remembers where it is cut.
  if (has_multiple_k(fit)) fit$cluster_names <- get_cluster_order(fit, k)
  copy_fit_names(list(k = k, fit = fit, stability = if (k > 1) stability))
}

# Refits the method that fit_auto() selected on bootstrap samples of the searched rows.
bootstrap_selected_method <- function(fit, reps) {
  rule <- fit$rule
  method <- get_refit_method(fit)$arguments
  x <- rule$reference
  rownames(x) <- fit$input$row_names[rule$rows]
  stability <- bootstrap_stability(
    new_points(x), fit_family, fit$k,
    family = method$family, view = method$view,
    isolates_rare_groups = method$isolates_rare_groups,
    reps = reps, clusters = unname(fit$cluster[rule$rows])
  )
  if (nrow(x) == fit$input$n) stability[c("fit", "input")] <- list(fit, fit$input)
  stability
}

#' @export
get_cluster_labels.steady_clusters <- function(fit, k = NULL, h = NULL, arg = "fit") {
  is_other <- !is.null(k) && is.null(h) && check_count(k) != fit$k
  if (is_other && !is.null(fit$choice)) {
    return(get_cluster_labels(fit$choice, k, h, arg))
  }
  labels <- get_cluster_labels(fit$fit, k %||% if (has_multiple_k(fit$fit)) fit$k, h, arg)
  stats::setNames(labels, fit$input$row_names)
}

#' @export
get_base_fit.steady_clusters <- function(fit, k = NULL, ...) {
  fit <- upgrade_result(fit)
  is_other_k <- isTRUE(k != fit$k) && !is.null(fit[["choice"]])
  get_base_fit(if (is_other_k) fit$choice else fit$fit, k)
}
