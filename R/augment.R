#' Add each row's cluster to a table
#'
#' Adds the fit's result for each row to a table, under broom's column names.
#' Clusters are a factor as [cluster_labels()] gives it, with the names from
#' [relabel_clusters()].
#'
#' @param x A fit of this package.
#' @param data A table with the rows that were clustered, in any order, and any columns.
#'   Rows that [prepare_features()] omitted get `NA`. By default it is the data that the
#'   fit stores, if any.
#' @param newdata A table of new rows, in place of `data`. [steadyclust-data] describes
#'   both.
#' @param ... Ignored, as the generic requires.
#'
#' @return A tibble: `.rownames` if the rows have names, the table's columns, and then
#' * `.cluster`, for most fits;
#' * `.class`, `.uncertainty` and a `.prob_<class>` for each class, for a mixture;
#' * `.cluster` and `noise`, for DBSCAN and HDBSCAN, and for the rows that HDBSCAN
#'   clustered, `.coredist`, `.membership_prob` and `.outlier_scores`;
#' * `.fittedPC1`, `.fittedPC2` and so on, for a PCA.
#'
#' A Bioconductor container comes back as itself, with those columns in its sample data.
#' @seealso [tidiers] for a row for each cluster.
#' @examples
#' air <- airquality[1:4]
#' fit <- fit_kmeans(prepare_features(air, na = "omit"), 2)
#' head(augment(fit, airquality))
#' augment(fit, newdata = air[1:2, ])
#' @export
augment.steady_kmeans <- function(x, data = NULL, newdata = NULL, ...) {
  augment.steady_fit(x, data, newdata)
}

# A factor for new `points`, or for the fitted rows if that is NULL.
get_or_predict_labels <- function(fit, points) {
  if (is.null(points)) {
    return(as_label_factor(as_partition(fit)))
  }
  apply_cluster_names(fit, predict_points(fit, points))
}

# One column per class, in the order and under the names of cluster_labels().
get_probability_columns <- function(result, points = NULL) {
  probabilities <- get_class_probabilities(get_base_fit(result), points$values)
  if (!is.null(probabilities)) {
    order <- get_cluster_order(result, ncol(probabilities))
    as_column_list(probabilities[, order, drop = FALSE], paste0(".prob_", names(order)))
  }
}

# `compute_columns(points)` returns the new columns for new points, or for the fitted rows
# if that is NULL.
augment_rows <- function(fit, data, newdata, compute_columns, na = NULL) {
  if (!is.null(data) && !is.null(newdata)) {
    abort("argument", "Give {.arg data} or {.arg newdata}, not both.")
  }
  input <- get_input(fit)
  if (!is.null(newdata)) {
    points <- get_new_points(fit, newdata, na)
    added <- lapply(compute_columns(points), pad_omitted, points$dropped)
    data <- newdata
    oriented <- orient_table(newdata, input$blueprint, "newdata")
  } else if (!is.null(data)) {
    oriented <- orient_table(data, input$blueprint, "data")
    rows <- match_rows(input, describe_table_rows(oriented, input), c("x", "data"))
    added <- lapply(compute_columns(NULL), `[`, rows)
  } else {
    rows <- get_table_rows(input)
    added <- lapply(compute_columns(NULL), `[`, rows)
    stored <- fit[["data"]]
    columns <- if (is.matrix(stored)) {
      as_column_list(stored, get_column_names(stored, "X"))
    }
    table <- list(columns = lapply(columns, `[`, rows), row_names = names(rows))
  }
  if (is_assay_container(data)) {
    return(add_sample_columns(data, added))
  }
  if (!is.null(data)) table <- get_table_columns(data, oriented)
  # The columns of an earlier call are replaced, and the user's own columns never are.
  replaced <- names(added)[startsWith(names(added), ".")]
  new_tibble(
    if (!is.null(table$row_names)) list(.rownames = table$row_names),
    table$columns[!names(table$columns) %in% replaced], added
  )
}

# The `columns` and `row_names` to return: those of `data`, id included, with observations
# in rows.
get_table_columns <- function(data, oriented) {
  table <- if (is.null(oriented$untransposed)) {
    as_table(data, oriented$arg)
  } else {
    as_numeric_matrix(oriented$values, oriented$arg)
  }
  if (is.data.frame(table)) {
    return(list(columns = as.list(table), row_names = get_explicit_row_names(table)))
  }
  list(
    columns = as_column_list(table, get_column_names(table, "X")),
    row_names = rownames(table)
  )
}
