# Converts a fit, a tree with a cut, or labels of any type to a partition.

# `id`: 1 to k, 0 for noise, NA for no label. `levels`: the k names. `names`: the row
# names. A fit adds the other fields that match_rows() reads, and its `metric` and `p`.
as_partition <- function(clusters, k = NULL, h = NULL, noise = NULL, arg = "clusters") {
  check_supplied(clusters, arg)
  if (is.data.frame(clusters)) {
    column <- if (inherits(clusters, "steady_assignment")) ".cluster" else 1
    if (ncol(clusters) == 1 || column %in% names(clusters)) {
      partition <- as_partition(clusters[[column]], k, h, noise, arg)
      partition$names <- get_explicit_row_names(clusters)
      partition$name_source <- get_name_source(clusters)
      return(partition)
    }
  }
  if (is.list(clusters) || is.null(clusters) || !is.atomic(clusters)) {
    return(get_fit_partition(clusters, k, h, arg))
  }
  partition <- parse_labels(clusters, noise, arg)
  check_not_cut(k, h, length(partition$levels), arg)
  partition
}

# relabel_clusters() sets `$cluster_names`: the fit's numbers, named, in the new order.
get_fit_partition <- function(fit, k, h, arg) {
  fit <- if (is.list(fit)) upgrade_result(fit) else list()
  order <- fit[["cluster_names"]]
  if (is.null(k %||% h) && !is.null(order) && has_multiple_k(fit)) k <- length(order)
  labels <- get_cluster_labels(fit, k, h, arg)
  id <- as.integer(labels)
  count <- as.integer(get_cluster_count(fit, id))
  input <- get_input(fit)
  if (length(order) != count) order <- NULL
  if (!is.null(order)) id <- match(id, c(0L, order)) - 1L
  list(
    id = id, levels = names(order) %||% as.character(seq_len(count)),
    names = names(labels), omitted = input$omitted, hashes = input$hashes,
    name_source = input$name_source,
    metric = get_metric(fit), p = fit[["p"]] %||% 2
  )
}

check_noise_label <- function(noise) {
  if (!is.null(noise) && (!is.atomic(noise) || length(noise) != 1 || is.na(noise))) {
    abort_argument(noise, "the one label that marks noise", "noise")
  }
}

parse_labels <- function(labels, noise, arg) {
  if (NCOL(labels) > 1 || inherits(labels, "dist")) {
    abort("type", "{.arg {arg}} must be a vector, not a {.cls {class(labels)}}.")
  }
  check_noise_label(noise)
  noise <- as.character(noise)
  row_names <- names(labels) %||% rownames(labels)
  if (!is.factor(labels)) {
    labels <- as_sorted_factor(labels)
  } else if (identical(levels(labels)[nlevels(labels)], "noise")) {
    # As cluster_labels() marks it.
    noise <- c(noise, "noise")
  }
  levels <- levels(labels)
  id <- as.integer(labels)
  is_noise <- levels %in% noise
  is_cluster <- tabulate(id, length(levels)) > 0 & !is.na(levels) & !is_noise
  codes <- ifelse(is_cluster, cumsum(is_cluster), ifelse(is_noise, 0L, NA_integer_))
  list(id = as.integer(codes[id]), levels = levels[is_cluster], names = row_names)
}

# The levels are in the same order in every locale, and digits are ordered as numbers.
as_sorted_factor <- function(labels) {
  load_column_methods(labels)
  is_missing <- is.na(labels)
  if (inherits(labels, "haven_labelled")) labels <- get_labelled_codes(labels)
  if (is.object(labels) || is.complex(labels) || is.raw(labels)) {
    labels <- as.character(labels)
  }
  values <- unique(as.vector(if (any(is_missing)) labels[!is_missing] else labels))
  # The radix order needs text of a declared encoding.
  keys <- if (is.character(values)) enc2utf8(values) else values
  if (is.character(keys) && all(grepl("^-?[0-9]+$", keys))) keys <- as.double(keys)
  values <- values[order(keys, method = "radix")]
  new_factor(match(labels, values), make.unique(as.character(values)))
}

# Reorders `partition` to the rows of `input`, with NA for rows that it lacks.
align_partition <- function(partition, input, arg = "clusters", data_arg = "x",
                            given = "to", from = get_partition_rows(partition)) {
  rows <- match_rows(from, input, c(arg, data_arg), given)
  partition$id <- partition$id[rows]
  if (is.null(input$row_names) && !anyNA(rows) && !is.null(partition$names)) {
    partition$names <- partition$names[rows]
  } else {
    partition[c("names", "name_source")] <- list(input$row_names, input$name_source)
  }
  partition[c("omitted", "hashes")] <- list(input$omitted, input$hashes)
  partition
}

get_partition_rows <- function(partition) {
  list(
    n = length(partition$id), row_names = partition$names, omitted = partition$omitted,
    hashes = partition$hashes, name_source = partition$name_source
  )
}

# A partition of `values` that the user gave beside the clustering `fit`, such as known
# classes, for the rows `to`.
align_labels <- function(values, fit, to, arg) {
  if (is.data.frame(values) && !inherits(values, "steady_assignment")) {
    values <- align_columns(values, fit, to, arg)
    if (length(values) != 1) abort_argument(values, "one column of labels", arg)
    return(as_partition(values[[1]], arg = arg))
  }
  partition <- as_partition(values, arg = arg)
  rows <- resolve_value_rows(get_partition_rows(partition), fit, to)
  align_partition(partition, to, arg, given = "from", from = rows)
}

# `rows` with the rows that `fit` omitted, if it has only those that were clustered.
add_fit_omissions <- function(rows, fit) {
  input <- get_input(fit)
  if (identical(input$n, rows$n)) rows$omitted <- rows$omitted %||% input$omitted
  rows
}
