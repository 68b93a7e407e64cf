#' Carry a clustering to new samples
#'
#' Gives each new row the cluster whose centroid is nearest, on the features that both
#' data sets have. It takes any clustering, so it can carry a cut tree or a consensus to a
#' validation cohort that was measured on another platform.
#'
#' A centroid is the mean of a cluster's rows of `x`; noise has none. Missing values are
#' skipped as in [pairwise_distances()]. A new row that is farther from every centroid
#' than the rows of `x` are from their own resembles no cluster, and is left unassigned.
#'
#' If the fit's data or `x` came from [prepare_features()] or [scale()], the centroids are
#' of those features and on that scale, even if `x` is the raw table. Give `newdata` raw,
#' and it is prepared in the same way. A cohort from another platform is better prepared
#' on its own, which assumes that it has about the same mix of groups. That draws a
#' warning, unless it is wrapped in [I()] to say that it is on the scale of the centroids.
#'
#' Labels have no record of a scale: give `x` as it was clustered. There is a warning if
#' more than a quarter of the rows of `x` are nearest to another cluster's centroid.
#'
#' @param clusters A fit, a tree with `k` or `h`, or a vector of labels of any type.
#' @param x The clustered rows: a numeric matrix or data frame, a `SummarizedExperiment`
#'   or an `ExpressionSet`. If the fit used principal components, give the features behind
#'   them. `I(x)` is used as it is, whatever the fit's scale.
#' @param newdata The new rows, in any of those forms. Features are matched by name.
#' @param metric A string, as in [pairwise_distances()], other than `"gower"`. `NULL` is
#'   the fit's own metric, or `"pearson"` for plain labels.
#' @param min_overlap A number from 0 to 1: the least share of the features of `x` that
#'   `newdata` must have. The correlation metrics also need three.
#' @param assay A string or an index: which assay of a Bioconductor container to use.
#' @inheritParams silhouette_widths
#' @inheritParams pairwise_distances
#' @inheritParams rlang::args_dots_empty
#'
#' @return A data frame of class `steady_assignment` with a row for each new row:
#' * `.cluster`: a factor, `NA` if unassigned.
#' * `distance`: to the nearest centroid. `margin`: how much farther the second one is.
#' * `confidence`: the margin as a share of the distance to the second centroid. It is 0
#'   midway between two centroids and 1 on one. It is not a probability.
#' * `similarity_<cluster>`, for each centroid: the correlation or the cosine under those
#'   metrics, and otherwise `1 / (1 + distance)`.
#'
#' Its attribute `overlap` lists the `shared` and the `absent` features.
#' @examples
#' x <- prepare_features(iris[c(TRUE, FALSE), 1:4])
#' new <- iris[c(FALSE, TRUE), -2]
#' assigned <- assign_clusters(fit_hclust(x, "ward.D2"), x, new, "euclidean", k = 3)
#' table(assigned$.cluster, new$Species)
#' @export
assign_clusters <- function(clusters, x, newdata, metric = NULL, min_overlap = 0.5,
                            assay = NULL, p = NULL, noise = NULL, k = NULL, h = NULL,
                            ...) {
  check_dots_empty(...)
  partition <- as_partition(clusters, k, h, noise)
  choices <- setdiff(metric_names, "gower")
  is_fit <- is.list(clusters) && !is.data.frame(clusters)
  fit_metric <- if (is_fit) partition$metric %||% "euclidean"
  metric <- check_choice(
    metric %||% c(intersect(fit_metric, choices), "pearson")[[1]], choices, "metric"
  )
  p <- check_number(p %||% partition$p %||% 2, above = 0, arg = "p")
  min_overlap <- check_number(min_overlap, min = 0, max = 1)
  training <- get_centroid_points(clusters, x, assay)
  check_all_rows(partition, training$input)
  report_undeclared_noise(clusters, noise)
  aligned <- align_partition(partition, training$input)
  table <- orient_table(
    newdata, training$input$blueprint, "newdata",
    list(assay = if (is_assay_container(newdata)) assay)
  )
  shared <- find_shared_features(training$input, table$values, metric, min_overlap)
  points <- get_cohort_points(table, training$input, shared)
  values <- take_columns(training$values, shared)
  centroids <- compute_centroids(aligned, values)
  centroid_ids <- match(rownames(centroids), partition$levels)
  centroid_indices <- match(aligned$id, centroid_ids)
  nearest <- find_nearest_centroids(centroids, points$values, metric, p)
  check_centroids_fit(centroids, values, centroid_indices, metric, p)
  is_outlier <- find_outlying_rows(
    points, nearest$distance, values, centroid_indices, metric
  )
  id <- centroid_ids[replace(nearest$slot, is_outlier, NA)]
  features <- training$input$features
  row_names <- points$input$row_names
  structure(
    c(
      list(
        .cluster = new_factor(id, partition$levels), margin = nearest$margin,
        distance = nearest$distance,
        confidence = nearest$margin / pmax(nearest$distance + nearest$margin, 1e-300)
      ),
      compute_centroid_similarities(centroids, new_points(points$values, NULL, metric, p))
    ),
    row.names = if (is.null(row_names)) {
      .set_row_names(points$n)
    } else {
      make.unique(paste(row_names))
    },
    overlap = list(shared = features[shared] %||% shared, absent = features[-shared]),
    format_version = format_version, class = c("steady_assignment", "data.frame")
  )
}

# A column for each centroid, named `similarity_<cluster>`.
compute_centroid_similarities <- function(centroids, points) {
  distances <- cpp_compute_centroid_distances(centroids, points)
  is_angular <- points$metric %in% direction_metrics
  columns <- lapply(distances, function(d) if (is_angular) 1 - d else 1 / (1 + d))
  stats::setNames(columns, paste0("similarity_", rownames(centroids)))
}

# For each row, the `slot` of the nearest centroid, its `distance`, and the `margin`.
find_nearest_centroids <- function(centroids, x, metric, p) {
  points <- mold_points(
    new_points(x), metric, p, finite = FALSE, min_rows = 0, arg = "newdata"
  )
  check_directions(centroids, metric, "the centroids of x")
  nearest <- cpp_find_nearest_prototypes(centroids, points)
  if (anyNA(nearest$slot)) {
    rows <- format_indices("row", which(is.na(nearest$slot)), rownames(x))
    warn("missing", "Too many values are missing to assign {rows} of `newdata`.")
  }
  nearest
}

# Which of `points`, at `distances` from the nearest centroid, resemble no cluster of the
# training `values`. A correlation ignores a shift that preprocessing has introduced, so
# preprocessed rows are checked by their Euclidean distances too.
find_outlying_rows <- function(points, distances, values, centroid_indices, metric) {
  is_outlier <- logical(points$n)
  if (!metric %in% direction_metrics || points$is_preprocessed) {
    extent <- compute_cluster_extent(values, centroid_indices)
    if (!is.null(extent) && points$n > 0) {
      is_outlier <- is_outside_extent(extent, points$values)
    }
  }
  if (metric %in% direction_metrics) {
    limit <- compute_direction_limit(values, centroid_indices, metric)
    is_beyond <- !is.na(distances) & distances > limit
    # Members pass the limit now and then, so a single row must be uncorrelated too.
    if (points$n < 5 || mean(is_beyond) <= 0.5) is_beyond <- is_beyond & distances >= 1
    is_outlier <- is_outlier | is_beyond
  }
  if (any(is_outlier)) {
    training_hashes <- cpp_hash_rows(values, ncol(values))
    hashes <- cpp_hash_rows(points$values, ncol(values))
    is_outlier <- is_outlier & !hashes %in% training_hashes
  }
  if (any(is_outlier)) {
    inform("unassigned", c(
      "{sum(is_outlier)} of {points$n} row{?s} resemble no cluster, and are unassigned.",
      i = if (mean(is_outlier) > 0.5) {
        "If `newdata` is on another scale, give `I(prepare_features(newdata))`; if it is
         already on the scale of the centroids, `I(newdata)`."
      }
    ))
  }
  is_outlier
}

# Halfway from the largest distance of a held-out training row to 1, which is no
# correlation. A row's distance to a centroid that it contributed to would be too small.
compute_direction_limit <- function(values, centroid_indices, metric) {
  member_numbers <- stats::ave(centroid_indices, centroid_indices, FUN = seq_along)
  is_held_out <- !is.na(centroid_indices) & member_numbers %% 2 == 0
  partition <- list(
    id = replace(centroid_indices, is_held_out, NA),
    levels = paste(seq_len(max(centroid_indices, na.rm = TRUE)))
  )
  held_out <- new_points(values[is_held_out, , drop = FALSE], metric = metric)
  centroids <- compute_centroids(partition, values)
  distances <- cpp_find_nearest_prototypes(centroids, held_out)$distance
  largest <- if (sum(is.finite(distances)) >= min_extent_rows / 2) {
    max(distances, na.rm = TRUE)
  } else {
    Inf
  }
  max(largest, (largest + 1) / 2)
}

# The share of a sample of `values` whose nearest centroid is that of `centroid_indices`.
compute_centroid_agreement <- function(centroids, values, centroid_indices, metric, p) {
  rows <- which(!is.na(centroid_indices))
  rows <- rows[get_evenly_spaced_indices(length(rows), 300)]
  points <- new_points(values[rows, , drop = FALSE], metric = metric, p = p)
  nearest <- cpp_find_nearest_prototypes(centroids, points)$slot
  mean(nearest == centroid_indices[rows], na.rm = TRUE)
}

# Centroids that do not reproduce the labels of `x` are in other units than the clusters
# were found in, or do not describe them.
check_centroids_fit <- function(...) {
  share <- compute_centroid_agreement(...)
  if (isTRUE(share < 0.75)) {
    warn("centroids", c(
      "Only {format_share(share)} of the rows of `x` are nearest to their own centroid.",
      i = "Give `x` on the scale that was clustered, and a `metric` that suits the fit."
    ))
  }
}

compute_centroids <- function(partition, x) {
  check_some_clustered(partition$id)
  labels <- new_factor(partition$id, partition$levels)
  is_present <- tabulate(partition$id, length(partition$levels)) > 0
  compute_level_moments(x, labels)$mean[is_present, , drop = FALSE]
}

#' @export
print.steady_assignment <- function(x, digits = 3, ...) {
  overlap <- attr(x, "overlap")
  if (is.null(overlap) || !is.factor(x[[".cluster"]])) {
    return(NextMethod())
  }
  sizes <- table(x$.cluster)
  print_lines(
    paste(
      format_count(nrow(x), "row"), "assigned to the nearest centroid, on",
      format_integers(length(overlap$shared)), "of",
      format_count(sum(lengths(overlap)), "feature")
    ),
    paste("Sizes:", paste(names(sizes), "=", sizes, collapse = ", "))
  )
  is_shown <- !startsWith(names(x), "similarity_")
  print(utils::head(as.data.frame(x)[is_shown], 10), digits = digits, ...)
  if (nrow(x) > 10 || !all(is_shown)) {
    print_lines(paste0(
      "Use as.data.frame() to see every row", if (!all(is_shown)) " and its similarities",
      "."
    ))
  }
  invisible(x)
}
