# Survey input of find_clusters(): sampling weights, missing values and categorical items.

# `request$FUN`, or for a call without `FUN` the method that suits the features. `values`
# is the table, and `columns` the indices of its features.
select_analysis_method <- function(values, columns, is_selected, request) {
  if (request$is_method_given) {
    return(request$FUN)
  }
  needs_model <- !is.null(request$weights) || request$na == "fiml"
  is_item <- find_item_columns(values)[columns]
  if (suits_latent_classes(is_item, needs_model && is_selected, request)) {
    fit_lca
  } else if (request$na == "fiml") {
    fit_gmm
  } else if (needs_model && is.null(request$arguments[["metric"]])) {
    fit_kmeans
  } else {
    request$FUN
  }
}

# `is_item` marks the categorical features. With `allows_mixed`, one of them suffices.
suits_latent_classes <- function(is_item, allows_mixed, request) {
  any(is_item) && (all(is_item) || allows_mixed) &&
    all(names(request$arguments) %in% names(formals(fit_lca))) &&
    length(list_numeric_arguments(request)) == 0
}

is_latent_class_method <- function(FUN) identical(FUN, fit_lca)

uses_fiml <- function(FUN, arguments) {
  is_latent_class_method(FUN) ||
    (identical(FUN, fit_gmm) && identical(arguments[["na"]], "fiml"))
}

# The `arguments` of the resamples of `fit`. A full-information fit searches many starts
# and models to a tight tolerance, and a resample needs only the selected model's labels.
get_refit_arguments <- function(FUN, arguments, fit) {
  if (!uses_fiml(FUN, arguments)) {
    return(arguments)
  }
  defaults <- if (is_latent_class_method(FUN)) {
    list(nstart = 20, tol = 1e-8)
  } else if (!has_model_arguments(arguments) && fit$G > 1) {
    list(modelNames = fit$modelName)
  }
  utils::modifyList(as.list(defaults), arguments)
}

has_model_arguments <- function(arguments) {
  any(c("modelNames", "variances", "covariances") %in% names(arguments))
}

# For each column of `values`, whether it is a factor, text or logical.
find_item_columns <- function(values) {
  if (!is.data.frame(values)) {
    return(logical(ncol(values)))
  }
  is_logical <- vapply(values, function(column) {
    is.logical(column) && is.null(dim(column))
  }, NA, USE.NAMES = FALSE)
  replace(is_logical, find_categorical_columns(values), TRUE)
}

# The missing values stay in the features, and `FUN` handles them.
request_fiml <- function(request) {
  if (is_latent_class_method(request$FUN)) {
    return(request)
  }
  if (!"na" %in% names(formals(args(request$FUN)))) {
    abort("argument", c(
      '{.code na = "fiml"} needs a model with a likelihood.',
      i = 'Use {.fn fit_gmm} or {.fn fit_lca} as {.arg FUN}, or {.code na = "impute"}.'
    ))
  }
  request$arguments$na <- "fiml"
  request$components <- request$components %||% FALSE
  request
}

# Only a native method subsets its weights with the rows of each resample.
check_weighted_method <- function(FUN) {
  is_native_method <- !is.null(get_method_definition(FUN)$adapter)
  if (!is_native_method || !"weights" %in% names(formals(args(FUN)))) {
    abort("argument", c(
      "{.arg FUN} cannot take sampling {.arg weights}.",
      i = "Use {.fn fit_kmeans}, {.fn fit_gmm} or {.fn fit_lca}, or omit {.arg FUN}.",
      i = "To weight the columns in {.fn fit_auto}, give {.arg feature_weights}."
    ))
  }
}

check_weighted_steps <- function(request) {
  steps <- c(
    if (!is.null(request[["top"]])) "top",
    if (!is.null(request$adjust_for)) "adjust_for",
    if (!isFALSE(request$components %||% FALSE)) "components"
  )
  if (length(steps) > 0) {
    abort("argument", c(
      "{.arg {steps}} cannot be estimated with sampling {.arg weights}.",
      i = "To apply the step unweighted, give the result of {.fn prepare_features} or
           {.fn fit_pca} as {.arg x}."
    ))
  }
}

# The `values` of `weights`, and the index of the `column` of `table` that holds them.
resolve_analysis_weights <- function(weights, x, table) {
  if (is_string(weights) && is_assay_container(x)) {
    sample_data <- as.data.frame(get_sample_data(x))
    return(list(values = split_weight_column(sample_data, weights)$weights))
  }
  resolve_weight_column(weights, table)
}

# The weight of each row of the input record `rows`, or NULL if the weights are equal.
align_analysis_weights <- function(weights, rows) {
  resolve_mixture_sampling(weights, NULL, rows)$weights
}

# The input of fit_lca(). `data` has the features of `table`.
prepare_item_input <- function(data, table, layout, request) {
  is_constant <- vapply(data, function(column) {
    length(unique(column[!is.na(column)])) < 2
  }, NA)
  if (any(is_constant) && !all(is_constant)) {
    warn("constant", paste(
      "Dropped {format_count(sum(is_constant), 'feature')} with fewer than two distinct",
      "answers: {format_indices('column', which(is_constant), names(data))}."
    ))
    data <- data[!is_constant]
  }
  if (!request$is_method_given && !all(find_item_columns(data))) {
    request$arguments$continuous <- request$arguments[["continuous"]] %||%
      names(data)[!find_item_columns(data)]
  }
  mold <- function(data) mold_lca(data, request$arguments[["continuous"]])
  build_table_input(data, table, layout, request, mold)
}
