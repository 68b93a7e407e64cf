#' Plot density-based clusters, and their settings
#'
#' Neighbour distances are drawn sorted, with a line at the radius: rows under the line
#' would be core points. A fit is drawn as by [plot_clusters()], with its noise in grey. A
#' grid of settings is drawn as tiles that give each one's score, clusters and noise.
#'
#' @param object A result of [knn_distances()], [fit_dbscan()] or [tune_dbscan()].
#' @param data The data that was clustered, a PCA of it, or a `dist`. `NULL` uses the data
#'   that the fit keeps.
#' @param eps Numbers: the radii to mark. `NULL` marks the one that the knee suggests.
#' @param what A string: the column of the grid by which to shade it. `NULL` takes `"ari"`
#'   if there is one, and `"silhouette"` if not.
#' @param ... For a fit, arguments of [plot_clusters()].
#' @inherit autoplot return
#' @examples
#' epicentres <- quakes[c("long", "lat")]
#' autoplot(knn_distances(epicentres, k = 9))
#' autoplot(tune_dbscan(epicentres))
#' autoplot(fit_dbscan(epicentres, eps = 1.5, minPts = 10))
#' @exportS3Method ggplot2::autoplot steady_dbscan
autoplot.steady_dbscan <- function(object, data = NULL, ...) {
  plot_fit_clusters(object, data, ...) + build_density_subtitle(object, paste0(
    "DBSCAN with eps = ", format(object$eps), " and minPts = ",
    format(object$minPts)
  ))
}

build_density_subtitle <- function(fit, method) {
  ggplot2::labs(subtitle = paste0(
    method, ": ", format_count(max(fit$cluster), "cluster"), ", ",
    format_count(sum(fit$cluster == 0), "noise point"), "."
  ))
}

#' @rdname autoplot.steady_dbscan
#' @exportS3Method ggplot2::autoplot steady_knn_distances
autoplot.steady_knn_distances <- function(object, eps = NULL, ...) {
  check_dots_empty(...)
  radii <- if (is.null(eps)) attr(object, "eps") else check_radii(eps)
  sorted <- sort(as.vector(object))
  n <- length(sorted)
  # The tail is where the curve bends, so all of it is kept.
  ranks <- union(get_evenly_spaced_indices(n, 4000), max(1, n - 1000):n)
  data <- data.frame(rank = sort(ranks), distance = sorted[sort(ranks)])
  fractions <- findInterval(radii, sorted) / n
  # A label goes to the end of its line that the curve does not cross.
  is_low <- fractions < 0.5
  marks <- data.frame(rank = ifelse(is_low, n, 1), distance = radii, label = paste0(
    "eps = ", vapply(radii, format, ""), ": ", format_whole_percent(fractions),
    " core points"
  ))
  new_plot(data, x = "rank", y = "distance") +
    build_dashed_line(y = radii, colour = accent_colour) +
    ggplot2::geom_line(colour = ink_colour, linewidth = 0.7) +
    ggplot2::geom_text(
      build_mapping(label = "label"), marks,
      hjust = as.double(is_low), vjust = -0.6, size = 3.2,
      colour = accent_colour, check_overlap = TRUE
    ) +
    ggplot2::scale_x_continuous(
      breaks = compute_integer_breaks, labels = format_integers
    ) +
    build_titles(
      x = "Rows, sorted by that distance",
      y = paste("Distance to neighbour", attr(object, "k")),
      subtitle = paste0(
        "For minPts = ", attr(object, "k") + 1, ".",
        if (is.null(eps)) " The line is at the knee."
      )
    )
}

#' @rdname autoplot.steady_dbscan
#' @exportS3Method ggplot2::autoplot steady_dbscan_grid
autoplot.steady_dbscan_grid <- function(object, what = NULL, ...) {
  check_dots_empty(...)
  check_has_columns(object, c("eps", "minPts", "clusters", "share_scored"))
  names <- c(
    ari = "ARI", silhouette = "Silhouette", ari_with_noise = "ARI with\nnoise",
    share_scored = "Share\nclustered", clusters = "Clusters", noise = "Noise\npoints"
  )
  available <- intersect(names(names), names(object))
  what <- check_plot_choice(what %||% available[[1]], available)
  value <- object[[what]]
  text <- paste0(
    ifelse(is.na(value), "no score", format(round(value, 2), trim = TRUE)), "\n",
    vapply(object$clusters, format_count, "", "cluster"), "\n",
    format_whole_percent(1 - object$share_scored), " noise"
  )
  is_crowded <- length(unique(object$eps)) > 8 || length(unique(object$minPts)) > 6
  data <- data.frame(
    column = factor(object$eps), row = factor(object$minPts), value = value,
    text = if (is_crowded) sub("^no score.*|\n.*", "", text) else text
  )
  limits <- range(0, value, if (!any(value > 0, na.rm = TRUE)) 1, na.rm = TRUE)
  build_tile_chart(data, names[[what]], limits) + build_titles(
    x = "eps", y = "minPts",
    caption = if (what %in% c("ari", "silhouette")) {
      "Scores leave the noise out, which favours a setting that clusters few rows."
    }
  )
}
