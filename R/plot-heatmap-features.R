# Which columns plot_heatmap() draws, and in what order. A selection is a list of
# `columns`, optionally their `blocks` (a factor), and a `note` for the caption.

# `features` is names, indices, a named list of either, or a result of find_markers().
select_given_features <- function(features, x) {
  if (is.data.frame(features)) {
    check_has_columns(features, c("cluster", "feature"))
    features <- split(as.character(features$feature), features$cluster, drop = TRUE)
  }
  if (length(unlist(features)) == 0 || is.list(features) && !is_named_list(features)) {
    abort_argument(features, "names of columns, or a named list of them", "features")
  }
  requested <- unlist(lapply(features, as.vector), use.names = FALSE)
  available <- if (is.character(requested)) colnames(x) else seq_len(ncol(x))
  columns <- match(requested, available)
  if (anyNA(columns)) {
    absent <- requested[is.na(columns)]
    abort("columns", c(
      "{.arg features} has {format_list(absent)}, which {.arg x} lacks.",
      i = if (!is.null(colnames(x))) "Its columns are {format_list(colnames(x))}."
    ))
  }
  list(columns = columns, blocks = if (is.list(features)) {
    factor(rep(names(features), lengths(features)), unique(names(features)))
  })
}

find_variable_columns <- function(x, top) {
  # Rounded, so that columns that were scaled alike keep their order.
  spreads <- signif(compute_column_spreads(x), 10)
  sort(utils::head(order(spreads, decreasing = TRUE), top))
}

select_variable_features <- function(x, columns, scale) {
  if (length(columns) > 2) {
    profiles <- t(impute_column_means(extract_heatmap_values(x, columns, scale)))
    columns <- columns[fit_hclust(new_points(profiles), "ward.D2")$order]
  }
  list(columns = columns, note = format_selection_note(columns, "most variable of", x))
}

format_selection_note <- function(columns, criterion, x) {
  if (length(columns) < ncol(x)) {
    paste(
      "The", length(columns), criterion, paste0(format_count(ncol(x), "feature"), ".")
    )
  }
}

# Each feature marks the cluster for which its AUC is highest, and the clusters take
# their best markers in turn.
select_marker_features <- function(x, labels, top) {
  is_clustered <- !is.na(labels) & labels != "noise"
  clusters <- droplevels(replace(labels, !is_clustered, NA))
  statistics <- cpp_compute_marker_statistics(
    impute_column_means(x), ifelse(is_clustered, as.integer(clusters), 0L),
    nlevels(clusters)
  )
  markers <- new_markers(statistics, levels(clusters), seq_len(ncol(x)), Inf)
  markers <- as.data.frame(markers)[order(-markers$auc, -markers$difference), ]
  markers <- markers[!duplicated(markers$feature), ]
  blocks <- factor(as.character(markers$cluster), levels(labels))
  ranks <- stats::ave(seq_along(blocks), blocks, FUN = seq_along)
  selected <- utils::head(order(ranks), top)
  selected <- selected[order(blocks[selected])]
  list(
    columns = markers$feature[selected],
    blocks = blocks[selected],
    note = format_selection_note(selected, "best markers among", x)
  )
}

extract_heatmap_values <- function(x, columns, scale) {
  values <- as_dense_matrix(take_columns(x, columns), "x")
  if (!scale) {
    return(values)
  }
  spreads <- compute_column_spreads(values)
  standardise_columns(
    values, compute_column_centres(values), ifelse(spreads > 0, spreads, 1)
  )
}

impute_column_means <- function(values) {
  if (!anyNA(values)) {
    return(values)
  }
  means <- compute_column_centres(values)
  standardise_columns(values, fill = replace(means, is.na(means), 0))
}
