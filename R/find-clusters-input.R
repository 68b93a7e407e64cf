# Converts the table given to find_clusters() to prepared features and aligned outcomes.

preparation_arguments <- c(
  "id", "observations", "assay", "top", "top_by", "center", "scale", "na", "transform",
  "cofactor", "adjust_for", "preserve"
)

# `request` has the arguments of find_clusters(), with `features` and `outcomes` as
# quosures, and `given`: the preparation arguments that the user supplied. Returns:
# - `FUN`, and the `data` and `arguments` that it is given.
# - `parts`: the result's `features`, `outcomes` and `pca`.
# - `record`: the result's input record.
prepare_analysis_input <- function(x, request) {
  if (is_prepared_input(x) && length(request$given) > 0) {
    abort("argument", c(
      "{.arg x} has already been prepared, so {.arg {request$given}} cannot apply.",
      i = "Give the raw table, or omit {cli::qty(request$given)}{?it/them}."
    ))
  }
  if (inherits(x, "dist")) {
    return(prepare_distance_input(x, request))
  }
  components <- request$components
  if (inherits(x, "prcomp") && !isFALSE(components %||% FALSE)) {
    x <- truncate_components(x, check_count(components, max = ncol(as_features(x))))
  }
  na <- if (request$na == "fiml") "keep" else request$na
  layout <- parse_layout(
    x, request$id, request$observations, request$assay, na, request$given
  )
  table <- read_table(x, layout$id, layout$observations, layout$assay)
  outcomes <- resolve_outcomes(request$outcomes, x, table)
  columns <- select_features(request$features, table, x)
  weights <- resolve_analysis_weights(request$weights, x, table)
  request["weights"] <- list(weights$values)
  excluded <- c(outcomes$columns, weights$column)
  if (!is.null(columns)) columns <- setdiff(columns, weights$column)
  features <- columns %||% setdiff(seq_len(ncol(table$values)), excluded)
  is_selected <- !is.null(columns)
  request$FUN <- select_analysis_method(table$values, features, is_selected, request)
  if (request$na == "fiml") request <- request_fiml(request)
  if (!is.null(request$weights)) check_weighted_method(request$FUN)
  input <- if (uses_gower(table$values, features, is_selected, request)) {
    prepare_mixed_input(table, features, is_selected, layout, request)
  } else {
    prepare_numeric_input(x, table, columns, excluded, layout, request)
  }
  input$arguments$weights <- align_analysis_weights(request$weights, input$record)
  c(add_outcomes(input, outcomes), list(FUN = request$FUN))
}

is_prepared_input <- function(x) {
  inherits(x, c("prcomp", "dist")) || (is_prepared(x) && !is.null(get_mark(x)))
}

add_outcomes <- function(input, outcomes) {
  if (!is.null(outcomes$values)) {
    record <- describe_input(input$parts$features)
    input$parts$outcomes <- align_outcomes(outcomes, list(input = record), record)
  }
  input
}

# `columns` is NULL for all but the `excluded` ones.
prepare_numeric_input <- function(x, table, columns, excluded, layout, request) {
  if (!is.null(request$weights) && !inherits(x, "prcomp")) {
    check_weighted_steps(request)
    request$components <- FALSE
  }
  features <- if (is_prepared_input(x)) {
    select_prepared_features(
      x, table, columns %||% setdiff(seq_len(ncol(table$values)), excluded)
    )
  } else {
    learn_analysis_features(x, table, columns, excluded, layout, request)
  }
  parts <- list(features = features)
  parts$pca <- if (!inherits(x, "prcomp")) {
    reduce_features(features, request$components, request$FUN, request$arguments)
  } else if (is.null(columns)) {
    x
  }
  data <- parts[["pca"]] %||% features
  list(
    data = data, arguments = request$arguments, parts = parts,
    record = describe_analysis_input(features, data)
  )
}

# The record of the prepared features, with the blueprint and hashes of the clustered
# data.
describe_analysis_input <- function(features, data) {
  input <- describe_input(features)
  if (inherits(data, "prcomp")) {
    input[c("blueprint", "hashes")] <- mold_features(data)$input[c("blueprint", "hashes")]
  }
  input
}

get_requested_metric <- function(arguments) {
  metric <- arguments[["metric"]] %||% "euclidean"
  if (is_string(metric)) metric_names[pmatch(metric, metric_names)]
}

learn_analysis_features <- function(x, table, columns, excluded, layout, request) {
  # These metrics read zeros and signs, which centring would destroy.
  if (isTRUE(get_requested_metric(request$arguments) %in% c("binary", "canberra"))) {
    request <- replace_defaults(request, list(center = FALSE, scale = FALSE))
  }
  if (!"transform" %in% request$given) {
    request <- apply_count_defaults(x, table, request)
  } else if (identical(request$transform, "counts")) {
    request <- replace_defaults(request, count_defaults)
  }
  if (is.null(columns) && is_auto_method(request$FUN) && is_single_assay(table$values)) {
    request <- replace_defaults(request, list(top = max_assay_features, scale = FALSE))
  }
  if (is.null(columns)) excluded <- c(excluded, exclude_categories(table, excluded))
  if (!is.null(request$weights)) check_weighted_steps(request)
  withCallingHandlers(
    learn_features(
      table, columns, layout, request[["top"]], request$top_by, request$center,
      request$scale, excluded,
      transform = request$transform, cofactor = request$cofactor,
      adjust_for = request$adjust_for, preserve = request$preserve,
      weights = align_analysis_weights(request$weights, table$rows)
    ),
    steadyclust_error = add_analysis_remedy
  )
}

# Data that is declared as counts gets the usual steps. Data that only resembles counts
# gets a message, since its values alone cannot decide.
apply_count_defaults <- function(x, table, request) {
  if (!is_count_data(x, request$assay)) {
    if (resembles_counts(table$values)) {
      inform("counts", c(
        "The values look like raw counts, and are clustered untransformed.",
        i = 'For sequencing counts, give `transform = "counts"`.'
      ))
    }
    return(request)
  }
  defaults <- count_defaults[!names(count_defaults) %in% request$given]
  settings <- paste(names(defaults), "=", vapply(defaults, deparse, ""), collapse = ", ")
  inform("counts", c(
    "Treating the values as counts: {settings}.",
    i = 'To cluster them as they are, give `transform = "none"`.'
  ))
  replace_defaults(request, defaults)
}

# The usual number of variable genes.
max_assay_features <- 2000

# Thousands of features with similar spreads share one unit. Most of them are noise, which
# scaling would inflate.
is_single_assay <- function(values) {
  if (!is.matrix(values) || !is.double(values) || ncol(values) <= max_assay_features) {
    return(FALSE)
  }
  spreads <- compute_column_spreads(values)
  spreads <- spreads[is.finite(spreads) & spreads > 0]
  length(spreads) > 0 && max(spreads) < 30 * stats::median(spreads)
}

count_defaults <- list(
  transform = "counts", top = max_assay_features, top_by = "trend", scale = FALSE
)

replace_defaults <- function(request, defaults) {
  names <- setdiff(names(defaults), request$given)
  replace(request, names, defaults[names])
}

# Many features of whole numbers, with a range beyond that of ratings.
resembles_counts <- function(values) {
  if (is_sparse(values) || ncol(values) <= max_search_columns) {
    return(FALSE)
  }
  sample <- as.matrix(
    values[, get_evenly_spaced_indices(ncol(values), 200), drop = FALSE]
  )
  is.numeric(sample) && has_count_values(as.double(sample)) && max(sample) > 255
}

select_prepared_features <- function(x, table, columns) {
  if (is_sparse(table$values) && length(columns) == ncol(table$values)) {
    return(x)
  }
  values <- as_features(take_columns(drop_blueprint(table$values), columns), min_rows = 2)
  new_features(values, add_select_step(table$mark$blueprint, columns), table$rows)
}

# The remedies of prepare_features() are arguments of find_clusters() too.
add_analysis_remedy <- function(error) {
  remedy <- if (inherits(error, "steadyclust_error_type") && !is.null(error$columns)) {
    "find_clusters() takes `features` to choose columns, and `id` and `outcomes` too."
  } else if (isTRUE(grepl("missing", error$what))) {
    "find_clusters() takes `na` too."
  }
  if (!is.null(remedy)) {
    error$body <- c(error$body, i = remedy)
    stop(error)
  }
}

# NULL if the features are to be clustered as they are.
reduce_features <- function(features, components, FUN, arguments) {
  is_euclidean <- identical(get_requested_metric(arguments), "euclidean")
  # fit_auto() must weight the columns before it reduces them.
  is_weighted <- is_auto_method(FUN) && !is.null(arguments[["feature_weights"]])
  is_wide <- ncol(features) > max_search_columns
  if (isFALSE(components %||% (is_wide && is_euclidean && !is_weighted))) {
    return(NULL)
  }
  if (!is.null(components)) {
    return(fit_pca(features, rank. = check_count(components, max = min(dim(features)))))
  }
  if (is_auto_method(FUN)) {
    pca <- fit_pca(features, rank. = max_search_components)
    return(truncate_components(pca, count_signal_components(pca)))
  }
  max_count <- min(
    get_method_definition(FUN)$max_components, max(2, nrow(features) %/% 4)
  )
  pca <- fit_pca(features, rank. = max_count)
  count <- sum(cumsum(compute_variance_shares(pca)) < 0.9) + 1
  truncate_components(pca, min(max(count, 2), ncol(pca$x)))
}

truncate_components <- function(pca, count) {
  kept <- seq_len(count)
  pca$x <- pca$x[, kept, drop = FALSE]
  pca$rotation <- pca$rotation[, kept, drop = FALSE]
  pca
}
