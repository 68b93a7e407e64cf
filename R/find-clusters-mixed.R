# Input of find_clusters() that is not a numeric table: mixed columns, or a `dist`.

is_numeric_analysis <- function(result) {
  !is.data.frame(result$data) && !inherits(result$data, "dist")
}

# Numbers that were read as text are not categories, and remain an error.
find_categorical_columns <- function(values) {
  if (!is.data.frame(values)) {
    return(integer())
  }
  which(vapply(values, function(column) {
    (is.factor(column) || is.character(column)) && NCOL(column) == 1 &&
      startsWith(explain_non_numeric(column), "holds categories")
  }, NA, USE.NAMES = FALSE))
}

# Reports and returns the categorical columns of a table that also has other columns.
exclude_categories <- function(table, excluded) {
  columns <- setdiff(find_categorical_columns(table$values), excluded)
  if (length(columns) == 0 || length(c(columns, excluded)) == ncol(table$values)) {
    return(NULL)
  }
  inform("omitted", c(
    "Left out the categorical {format_indices('column', columns, names(table$values))}.",
    i = "Name categories in `features` to cluster on them, or in `outcomes`."
  ))
  columns
}

# Whether the features, the `columns` of `values`, keep their column types.
uses_gower <- function(values, columns, is_selected, request) {
  if (!"metric" %in% names(formals(args(request$FUN)))) {
    return(is_latent_class_method(request$FUN))
  }
  if (!is.null(request$arguments[["metric"]])) {
    return(identical(get_requested_metric(request$arguments), "gower"))
  }
  is_categorical <- columns %in% find_categorical_columns(values)
  any(is_categorical) && (is_selected || all(is_categorical))
}

# The arguments in `request` that apply only to numeric features.
list_numeric_arguments <- function(request) {
  c(
    setdiff(request$given, c("id", "observations", "assay", "na")),
    if (!isFALSE(request$components %||% FALSE)) "components"
  )
}

prepare_mixed_input <- function(table, columns, is_selected, layout, request) {
  inapplicable <- list_numeric_arguments(request)
  if (length(inapplicable) > 0) {
    abort("argument", paste(
      "{.arg {inapplicable}} cannot apply under the Gower metric or to latent classes."
    ))
  }
  data <- as_plain_frame(take_columns(table$values, columns))
  if (!is_selected && !table$is_literal) check_feature_columns(data)
  if (!is.null(table$id)) check_unique_ids(table)
  if (is_latent_class_method(request$FUN)) {
    return(prepare_item_input(data, table, layout, request))
  }
  request$arguments$metric <- "gower"
  mold <- function(data) mold_points(data, "gower", min_rows = 2)
  build_table_input(data, table, layout, request, mold)
}

# The input of an analysis of the data frame `data`, which `mold` converts to points.
build_table_input <- function(data, table, layout, request, mold) {
  omitted <- if (layout$na == "omit") {
    handle_missing_values(ifelse(is.na(data), NA, 0), "omit", min_rows = 2)
  }
  rows <- omit_input_rows(table$rows, omitted)
  if (length(omitted) > 0) data <- data[-omitted, , drop = FALSE]
  row.names(data) <- rows$row_names
  record <- mold(data)$input
  if (length(record$omitted) > 0) {
    rows <- omit_input_rows(rows, record$omitted)
    data <- data[-record$omitted, , drop = FALSE]
    row.names(data) <- rows$row_names
  }
  record[c("omitted", "name_source")] <- list(rows$omitted, rows$name_source)
  record$blueprint$layout["id"] <- list(table$id)
  list(
    data = data, arguments = request$arguments, record = record,
    parts = list(features = new_described_features(expand_categories(data), record))
  )
}

# The numeric columns, and an indicator for each of a category's most frequent levels, so
# that a cluster's means are shares.
expand_categories <- function(data, max_level_count = 10) {
  columns <- read_gower_columns(data, "x")
  do.call(cbind, unname(Map(function(column, name) {
    if (!is.factor(column) && !is.character(column)) {
      return(matrix(as.double(column), dimnames = list(NULL, name)))
    }
    counts <- table(column)
    is_shown <- counts > 0 & rank(-counts, ties.method = "first") <= max_level_count
    indicators <- outer(as.character(column), names(counts)[is_shown], "==") + 0
    colnames(indicators) <- paste0(name, ": ", names(counts)[is_shown])
    indicators
  }, columns, names(columns))))
}

# Features that describe the clusters of `record`, and were not themselves clustered.
new_described_features <- function(values, record) {
  rownames(values) <- record$row_names
  rows <- list(omitted = record$omitted, name_source = record$name_source)
  new_features(values, new_blueprint(describe_columns(values)), rows)
}

# Principal coordinates take the place of features in descriptions.
prepare_distance_input <- function(x, request) {
  if (!"distances" %in% get_method_definition(request$FUN)$inputs) {
    abort("type", c(
      "{.arg x} is a {.cls dist}, and {.arg FUN} needs features.",
      i = "Use the default {.arg FUN}, {.fn fit_pam} or {.fn fit_hclust}."
    ))
  }
  if (!rlang::quo_is_null(request$features) || !isFALSE(request$components %||% FALSE)) {
    abort("argument", "A {.cls dist} has no {.arg features} or {.arg components}.")
  }
  if (!is.null(request$weights)) {
    abort("argument", "No method for a {.cls dist} takes sampling {.arg weights}.")
  }
  points <- mold_points(x, min_rows = 2)
  landmarks <- get_evenly_spaced_indices(points$n, 256)
  scaling <- cpp_compute_landmark_scaling(points, seq_len(points$n), landmarks, 2L, FALSE)
  coordinates <- scaling$coordinates
  colnames(coordinates) <- paste("Coordinate", 1:2)
  features <- new_described_features(coordinates, points$input)
  input <- list(
    data = x, arguments = request$arguments, parts = list(features = features),
    record = points$input, FUN = request$FUN
  )
  add_outcomes(input, resolve_outcomes(request$outcomes, features, read_table(features)))
}
