#' Use the result of find_clusters()
#'
#' `predict()` prepares raw rows as the analysis prepared its own, and labels them by the
#' method's rule. For a tree that is the nearest row under single linkage, and otherwise
#' the nearest cluster mean. The clustered rows keep their own labels. For a function that
#' returns only labels, new rows are an error: use [assign_clusters()], or
#' [define_method()].
#'
#' @param object,x A result of [find_clusters()].
#' @param newdata A table of new rows: see [steadyclust-data]. `NULL` is the clustered
#'   rows.
#' @param na A string: `"fail"`, `"omit"` or `"impute"`. `NULL` does as the analysis
#'   did, except that a mixture uses the likelihood of each row's observed features.
#' @param data `NULL`, or the table that was clustered, to add the labels to.
#' @param what A string: the plot. `"clusters"`, as by [plot_clusters()]; `"k"`, the
#'   choice of k; `"stability"`; `"silhouette"`; or `"profiles"`, `"heatmap"`,
#'   `"outcomes"` or `"survival"`, as for [describe_clusters()]. Where there are no
#'   groups, they show the best split.
#' @param ... For `autoplot()`, arguments of that plot.
#'
#' @return
#' * `predict()`: a factor like that of [cluster_labels()].
#' * `summary()`: the result of [describe_clusters()] for the features and `outcomes`.
#'   Where there are no groups, it and `tidy()` describe the segments, as the plots do.
#' * `tidy()`: a tibble with each `cluster`'s means in the original units, its `size`, and
#'   its mean `jaccard` similarity with itself over the bootstrap samples. Under sampling
#'   weights, `size` is the sum of the rescaled weights.
#' * `glance()`: one row of `k`, `evidence`, `best_split`,
#'   `nobs`, `n.features`, `n.components` and
#'   `min.jaccard`.
#' * `augment()`: the table with the column `.cluster`.
#' * `autoplot()`: a ggplot.
#' @examples
#' set.seed(1)
#' result <- find_clusters(iris, k = 3, outcomes = "Species")
#' predict(result, iris[c(1, 51, 101), ])
#' tidy(result)
#' summary(result)
#' autoplot(result)
#' autoplot(result, "profiles")
#' @export
predict.steady_clusters <- function(object, newdata = NULL, na = NULL, ...) {
  object <- upgrade_result(object)
  check_dots_empty(...)
  if (is.null(newdata)) {
    return(cluster_labels(object))
  }
  na <- if (is.null(na)) {
    get_default_na(object)
  } else {
    check_choice(na, c("fail", "omit", "impute"))
  }
  points <- get_new_points(object, newdata, na)
  pad_omitted(predict_analysis(object, points), points$input$omitted)
}

# A model classifies an incomplete row by the likelihood of its observed features, unless
# they are first combined into components.
get_default_na <- function(result) {
  is_model <- !is.null(get_class_probabilities(result$fit))
  if (is_model && !has_step(result$input$blueprint, "project")) "keep"
}

# Some methods have no rule that reproduces their own labels, so hashes find those rows.
predict_analysis <- function(result, points) {
  labels <- rep(1L, points$n)
  if (result$k > 1) {
    hashes <- hash_rows(points$values, result$input$blueprint)
    labels <- unname(get_cluster_labels(result))[match(hashes, result$input$hashes)]
    new <- omit_rows(points, which(!is.na(labels)))
    labels[is.na(labels)] <- predict_points(result$fit, new, get_training_points(result))
  }
  apply_cluster_names(result, stats::setNames(labels, points$input$row_names))
}

get_training_points <- function(result) {
  if (is.data.frame(result$data)) {
    return(mold_points(result$data, "gower"))
  }
  metric <- c(intersect(result[["metric"]], metric_names), "euclidean")[[1]]
  new_points(as_numeric_matrix(result$data, "object"), NULL, metric, result[["p"]] %||% 2)
}

# The `k`, `fit` and `stability` to describe: the groups, or else the best split.
get_displayed_split <- function(result) result[["segments"]] %||% result

describe_split <- function(result, split = get_displayed_split(result)) {
  describe_clusters(split$fit, result$features, result[["outcomes"]])
}

#' @rdname predict.steady_clusters
#' @export
summary.steady_clusters <- function(object, ...) {
  object <- upgrade_result(object)
  check_dots_empty(...)
  describe_split(object)
}

#' @rdname predict.steady_clusters
#' @export
tidy.steady_clusters <- function(x, ...) {
  x <- upgrade_result(x)
  split <- get_displayed_split(x)
  described <- describe_clusters(split$fit, x$features)
  clusters <- described$sizes$cluster
  sizes <- described$sizes$size
  if (!is.null(x[["weights"]])) sizes <- described$sizes$share * x$input$n
  unit <- if (is.null(x[["segments"]])) "cluster" else "segment"
  reserved <- c(unit, "size", "jaccard")
  names <- make.unique(c(reserved, colnames(described$means)))[-seq_along(reserved)]
  new_tibble(
    as_column_list(described$means, names),
    stats::setNames(list(
      sizes, get_cluster_stability(split, clusters)$jaccard, clusters
    ), c("size", "jaccard", unit))
  )
}

# NA for a cluster that was not assessed.
get_cluster_stability <- function(split, clusters) {
  table <- split[["stability"]]$summary
  rows <- match(as.character(clusters), as.character(table$cluster))
  list(
    jaccard = as.double(table$jaccard)[rows], reading = as.character(table$reading)[rows]
  )
}

#' @rdname predict.steady_clusters
#' @export
glance.steady_clusters <- function(x, ...) {
  x <- upgrade_result(x)
  new_tibble(list(
    k = x$k, evidence = x$choice$evidence %||% x[["evidence"]] %||% NA_character_,
    best_split = get_displayed_split(x)$k, nobs = x$input$n,
    n.features = x$input$n_features,
    n.components = ncol(x[["pca"]]$x) %||% NA_integer_,
    min.jaccard = min(x[["stability"]]$summary$jaccard %||% NA_real_)
  ))
}

#' @rdname predict.steady_clusters
#' @export
augment.steady_clusters <- function(x, data = NULL, newdata = NULL, ...) {
  x <- upgrade_result(x)
  restored <- x
  if (is.null(data %||% newdata)) {
    restored$data <- if (is_numeric_analysis(x)) {
      apply_blueprint(x, x$features, "original")$values
    } else {
      drop_blueprint(x$features)
    }
  }
  augment_rows(restored, data, newdata, function(points) {
    labels <- if (is.null(points)) {
      get_or_predict_labels(x, NULL)
    } else {
      predict_analysis(x, points)
    }
    c(
      list(.cluster = labels), if (x$k > 1) get_probability_columns(x, points),
      get_uncertainty_column(x$fit, points)
    )
  }, na = get_default_na(x))
}

#' @rdname predict.steady_clusters
#' @exportS3Method ggplot2::autoplot steady_clusters
autoplot.steady_clusters <- function(object, what = "clusters", ...) {
  object <- upgrade_result(object)
  check_aliases(...)
  what <- check_plot_choice(what, c(
    "clusters", "k", "stability", "silhouette", "profiles", "heatmap", "outcomes",
    "survival"
  ))
  split <- get_displayed_split(object)
  part <- function(value, reason) {
    value %||% abort("argument", "There is no such plot: {reason}.")
  }
  plot <- switch(what,
    k = return(
      ggplot2::autoplot(part(object[["choice"]], "`k` was given, not chosen"), ...)
    ),
    clusters = plot_clusters(split$fit, get_plot_data(object), ...),
    stability = ggplot2::autoplot(
      part(split[["stability"]], "there is only one cluster"), ...
    ),
    silhouette = ggplot2::autoplot(silhouette_widths(split$fit, object$data), ...),
    ggplot2::autoplot(describe_split(object), what, ...)
  )
  label_plot_as_segments(plot, object)
}

# A table with categories has no coordinates, so its indicators' components are drawn.
get_plot_data <- function(result) {
  if (!is.data.frame(result$data) || !any(find_item_columns(result$data))) {
    return(result$data)
  }
  x <- drop_blueprint(result$features)
  x <- take_columns(x, setdiff(seq_len(ncol(x)), find_constant_columns(x)))
  means <- compute_column_centres(x)
  x <- standardise_columns(x, means, compute_column_spreads(x), means)
  fit_pca(new_points(x), rank. = min(dim(x), 10))
}

label_plot_as_segments <- function(plot, result) {
  if (is.null(result[["segments"]])) {
    return(plot)
  }
  title <- paste("No groups:", result$segments$k, "segments of a continuum")
  renamed <- Filter(function(label) identical(label, "Cluster"), c(plot$labels))
  renamed[] <- list("Segment")
  plot + do.call(ggplot2::labs, c(renamed, title = title))
}
