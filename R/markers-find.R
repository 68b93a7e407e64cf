#' Features that mark each cluster
#'
#' Compares each cluster with all other rows, feature by feature, and ranks the features
#' by effect size. A sparse matrix stays sparse.
#'
#' The rank is by `auc`, then by `difference`, so the markers are the features that are
#' highest in the cluster. Rows labelled as noise or `NA` are left out, and so are a
#' feature's missing values.
#'
#' **There are no p-values.** The clusters were chosen to differ in these same features,
#' so a test on them rejects even when the data has no groups (Gao, Bien and Witten 2024).
#' To test a marker, use samples that took no part in the clustering.
#'
#' @param clusters A clustering or a vector of labels: see [cluster_labels()].
#' @param x A numeric matrix, data frame or sparse matrix, or a container that
#'   [prepare_features()] takes. It may have more features than were clustered.
#' @param top A whole number of features for each cluster, or `Inf` for all.
#' @param transform A string, as in [prepare_features()]. `NULL` uses the values as they
#'   are, except that raw counts are normalised and logged, with a message, if they are a
#'   `DGEList`, an assay named `"counts"`, or the counts that `clusters` was made from.
#' @param observations A string: `"rows"`, or `"columns"` for a genes-by-cells matrix.
#'   `NULL` reads `x` as the data of `clusters` was read, and otherwise by rows.
#' @param assay A string or an index: the assay of a container. The default is
#'   `"logcounts"` if there is one, and otherwise the one that was clustered.
#' @inheritParams silhouette_widths
#'
#' @return A data frame of class `steady_markers`, with a row for each `cluster` and
#'   `feature`, best first:
#'   * `difference`: the mean in the cluster less the mean outside it. On logged counts it
#'     is a log2 fold change.
#'   * `auc`: the probability that a row in the cluster has a higher value than one
#'     outside it, with ties as a half.
#'   * `share_in`, `share_out`: the shares of the rows with a value above 0.
#'
#'   `autoplot()` draws a dot plot of every cluster by these features, or by any
#'   `features` of `x`.
#' @references Gao, L. L., Bien, J. and Witten, D. (2024). Selective inference for
#'   hierarchical clustering. *Journal of the American Statistical Association* 119,
#'   332-342.
#' @examples
#' markers <- find_markers(iris$Species, iris[1:4], top = 2)
#' markers
#' autoplot(markers)
#' @export
find_markers <- function(clusters, x, top = 10, k = NULL, h = NULL, noise = NULL,
                         transform = NULL, observations = NULL, assay = NULL, ...) {
  check_dots_empty(...)
  if (!identical(top, Inf)) top <- check_count(top)
  partition <- as_partition(clusters, k, h, noise)
  data <- read_marker_data(clusters, x, transform, observations, assay)
  labels <- align_partition(partition, data$rows)$id
  labels[is.na(labels)] <- 0L
  present <- which(tabulate(labels, length(partition$levels)) > 0)
  if (length(present) < 2) {
    abort("size", "Markers need two clusters, and {.arg clusters} has {length(present)}.")
  }
  statistics <- cpp_compute_marker_statistics(
    data$values, match(labels, present, 0L), length(present)
  )
  new_markers(
    statistics, partition$levels[present],
    get_display_names(colnames(data$values), ncol(data$values)), top
  )
}

new_markers <- function(statistics, levels, features, top) {
  difference <- statistics$mean_in - statistics$mean_out
  ranked <- lapply(seq_along(levels), function(cluster) {
    order <- order(-statistics$auc[cluster, ], -difference[cluster, ])
    order[seq_len(min(top, length(features)))]
  })
  cells <- cbind(rep(seq_along(levels), lengths(ranked)), unlist(ranked))
  take_cells <- function(table) replace(table[cells], is.nan(table[cells]), NA)
  markers <- data.frame(
    cluster = new_factor(cells[, 1], levels), feature = features[cells[, 2]],
    lapply(
      c(list(difference = difference), statistics[c("auc", "share_in", "share_out")]),
      take_cells
    )
  )
  profiles <- lapply(
    statistics[c("mean_in", "share_in")], `dimnames<-`, list(levels, features)
  )
  structure(markers, profiles = profiles, class = c("steady_markers", "data.frame"))
}

# The `values`, a double matrix or sparse features without offsets, and their `rows`.
read_marker_data <- function(clusters, x, transform, observations, assay) {
  check_supplied(x, "x")
  if (!is.null(transform)) transform <- check_choice(transform, transform_names)
  input <- get_input(clusters)
  if (is_assay_container(x) && is.null(assay)) {
    assay <- if ("logcounts" %in% names(list_assays(x))) {
      "logcounts"
    } else {
      input$blueprint$layout$assay
    }
  }
  table <- if (is.null(observations)) {
    orient_table(x, input$blueprint, "x", list(assay = assay))
  } else {
    read_table(x, NULL, check_choice(observations, c("rows", "columns")), assay)
  }
  points <- restore_table(table, input, TRUE, normalises = is.null(transform))
  values <- if (is.null(transform)) {
    normalise_declared_counts(points, table, x, assay)
  } else {
    transform_table_values(points, table, transform)
  }
  list(values = values, rows = points$input)
}

# The values of `points`, which restore_table() made from `table`. If the container `x`
# declares them to be counts, they are normalised and logged.
normalise_declared_counts <- function(points, table, x, assay) {
  if (points$is_normalised || !is_assay_container(x) || !is_count_data(x, assay)) {
    return(points$values)
  }
  report_normalised_counts()
  transform_table_values(points, table, "counts")
}

transform_table_values <- function(points, table, transform) {
  state <- list(
    x = points$values, blueprint = points$input$blueprint, row_data = table$row_data
  )
  learn_transform(state, transform, 1)$x
}
