# The table that describe_clusters() profiles, and the labels of its variables.

# The columns of `table`, less those `excluded`, in their original units. Where the
# clustering took categories, each is a column of codes into its element of `levels`.
get_description_points <- function(table, clusters, excluded) {
  input <- get_input(clusters)
  columns <- setdiff(seq_len(ncol(table$values)), excluded)
  table$values <- take_columns(table$values, columns)
  if (!is.null(table$mark)) {
    table$mark$blueprint <- add_select_step(table$mark$blueprint, columns)
  }
  levels <- NULL
  if (is.data.frame(table$values) && identical(get_metric(clusters), "gower")) {
    table$rows <- describe_table_rows(table, input)
    rules <- if (has_step(input$blueprint, "gower")) get_gower_rules(input$blueprint)
    values <- Map(as_profile_column, table$values, as.list(rules)[names(table$values)])
    levels <- lapply(unname(values), levels)
    table$values[] <- lapply(values, function(column) {
      if (is.factor(column)) as.integer(column) else column
    })
    input <- NULL
  }
  points <- restore_table(table, input, keeps_sparse = TRUE)
  points$levels <- levels %||% vector("list", ncol(points$values))
  names <- make.unique(get_column_names(points$values))
  if (!identical(names, colnames(points$values))) colnames(points$values) <- names
  points
}

# A factor or a number, as the fit's `rule` for `column` took it. The mean of 0s and 1s is
# already a share.
as_profile_column <- function(column, rule) {
  if (inherits(column, "haven_labelled")) {
    is_number <- identical(rule$kind, "interval") && is.null(rule$levels)
    column <- if (is_number) get_labelled_codes(column) else read_labelled(column)
  }
  if (isTRUE(rule$is_blank_missing)) column <- replace_blank_text(column)
  is_coded <- identical(rule$kind, "category") && is.numeric(column) &&
    !all(column %in% c(0, 1, NA))
  if (is.character(column) || is_coded) column <- factor(column)
  if (is.factor(column)) drop_unused_levels(column) else column
}

get_description_labels <- function(aligned, partition) {
  if (anyNA(aligned$id)) {
    if (all(is.na(aligned$id))) abort("size", "No row of {.arg clusters} has a label.")
    warn_unlabelled(partition)
  }
  aligned$names <- NULL
  as_label_factor(aligned)
}

# `weights`, or the column of `table` that it names, with the index of that `column`.
resolve_weight_column <- function(weights, table) {
  if (!is_string(weights)) {
    return(list(values = weights))
  }
  x <- table$values
  column <- find_index(weights, colnames(x), ncol(x), "weights", table$arg, "column")
  list(values = unname(x[, column, drop = TRUE]), column = column)
}

# The SPSS or Stata variable labels of a list of `columns`, by name.
collect_variable_labels <- function(columns) {
  if (is.list(columns)) {
    labels <- lapply(columns, attr, "label", exact = TRUE)
    unlist(
      lapply(Filter(function(label) is_string(label) && nzchar(label), labels), unname)
    )
  }
}

# `names`, with those that have a variable label in `result` replaced by it.
get_variable_labels <- function(result, names) {
  labels <- result[["variable_labels"]]
  indices <- match(names, names(labels))
  replace(names, !is.na(indices), labels[indices[!is.na(indices)]])
}

# As get_variable_labels(), for features that may be levels of a variable.
get_feature_labels <- function(description, features) {
  rows <- description$overall[match(features, description$overall$feature), ]
  labels <- get_variable_labels(description, rows$variable)
  labelled <- ifelse(is.na(rows$level), labels, paste0(labels, ": ", rows$level))
  ifelse(labels == rows$variable, features, labelled)
}

# The words for a result's groups and columns: a latent model has classes and indicators.
get_result_terms <- function(result) {
  if (isTRUE(result[["is_latent"]])) {
    list(group = "class", groups = "classes", heading = "Class", feature = "indicator")
  } else {
    list(group = "cluster", groups = "clusters", heading = "Cluster", feature = "feature")
  }
}
