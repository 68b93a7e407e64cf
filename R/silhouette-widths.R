#' Silhouette widths
#'
#' Says for each row how much nearer it is to its own cluster than to the next, from -1 to
#' 1. The widths are those of [cluster::silhouette()], and need no matrix of distances
#' when `x` is the data.
#'
#' Unlike there, noise is not a cluster: it is left out, and printing says how much. With
#' one cluster, or one for each row, the widths are `NA`. A row alone in its cluster has
#' width 0.
#'
#' @param clusters A fit, a tree with `k` or `h`, or a vector of labels of any type. Named
#'   labels are matched to named rows.
#' @param x The data that was clustered (a numeric vector, matrix or data frame, or a
#'   PCA), or a `dist`.
#' @param metric A string: any `method` of [pairwise_distances()]. By default the fit's
#'   own metric, and Euclidean for plain labels.
#' @param p A positive number: the power of the Minkowski distance. By default the fit's.
#' @param noise The label that marks noise in a plain vector, such as `0`. A density fit
#'   needs none.
#' @inheritParams cluster_labels
#'
#' @return A `silhouette`: a matrix with columns `cluster`, `neighbor` and `sil_width`,
#'   and a row for each row of `x` that is in a cluster, in input order. Its attributes
#'   give those `rows`, the count of `noise`, and the `cluster_names` of the numbers in
#'   the first two columns.
#' @seealso [cluster_quality()] for the mean width beside other indices.
#' @references Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation
#'   and validation of cluster analysis. *Journal of Computational and Applied
#'   Mathematics*, 20, 53-65.
#' @examples
#' x <- scale(USArrests)
#' widths <- silhouette_widths(fit_hclust(x, "ward.D2"), x, k = 4)
#' widths
#' widths[widths[, "sil_width"] < 0, ]
#' @export
silhouette_widths <- function(clusters, x, metric = NULL, p = NULL, noise = NULL,
                              k = NULL, h = NULL, ...) {
  check_dots_empty(...)
  scored <- get_evaluation_data(clusters, x, metric, p, noise, k, h)
  check_some_clustered(scored$id)
  found <- cpp_compute_silhouette(scored$points, scored$rows, scored$id)
  numbers <- parse_cluster_numbers(scored$levels)[scored$codes]
  widths <- cbind(
    cluster = numbers[scored$id], neighbor = numbers[found$neighbour],
    sil_width = found$width
  )
  left_out <- length(scored$rows) < scored$points$n
  rownames(widths) <- scored$names[scored$rows] %||% if (left_out) scored$rows
  structure(
    widths,
    Ordered = FALSE, call = match.call(), rows = scored$rows, noise = scored$noise,
    cluster_names = stats::setNames(numbers, scored$levels[scored$codes]),
    format_version = format_version, class = c("steady_silhouette", "silhouette")
  )
}

# Labels that are whole numbers keep them, as in the reference.
parse_cluster_numbers <- function(levels) {
  numbers <- suppressWarnings(as.integer(levels))
  if (identical(as.character(numbers), levels)) numbers else seq_along(levels)
}

# The mean width under each of a list of labelings (1 to k; 0 or NA to leave a row out),
# in one pass over the distances. NA unless there are from 2 to n - 1 clusters.
compute_mean_silhouettes <- function(labelings, points) {
  means <- stats::setNames(rep(NA_real_, length(labelings)), names(labelings))
  defined <- vapply(labelings, function(id) sum(tabulate(id) > 0) > 1, NA)
  if (any(defined)) {
    rows <- which(Reduce(`|`, lapply(labelings[defined], `>`, 0)))
    scored <- lapply(labelings[defined], function(id) as.integer(id[rows]))
    means[defined] <- cpp_compute_mean_silhouettes(points, rows, scored)
  }
  means
}

#' @export
print.steady_silhouette <- function(x, digits = 3, ...) {
  numbers <- attr(x, "cluster_names")
  widths <- split(unname(x[, "sil_width"]), factor(x[, "cluster"], numbers))
  noise <- attr(x, "noise")
  print_lines(
    paste0(
      "Silhouettes of ", format_input(list(n = nrow(x), row_names = rownames(x))), " in ",
      format_count(length(numbers), "cluster")
    ),
    if (noise > 0) {
      sprintf(
        "Left out as noise: %s (%.0f%%)", format_count(noise, "row"),
        100 * noise / (noise + nrow(x))
      )
    },
    paste("Mean width:", format(mean(x[, "sil_width"]), digits = digits))
  )
  by_cluster <- data.frame(
    cluster = names(numbers), size = lengths(widths),
    mean_width = vapply(widths, mean, 0),
    negative = vapply(widths, function(width) sum(width < 0), 0L)
  )
  print_first_clusters(by_cluster, digits)
  invisible(x)
}

# The reference's summary, whose methods are registered when its package loads.
#' @export
summary.steady_silhouette <- function(object, ...) {
  check_installed("cluster", "to summarise silhouettes")
  NextMethod()
}
