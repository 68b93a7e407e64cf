#' Plot a k-means or PAM fit
#'
#' With `data`, draws the rows by cluster, as [plot_clusters()] does. A k-means fit does
#' not keep its data, so without it the centres are drawn, on the scale that was
#' clustered. PAM's medoids are ringed.
#'
#' @param object A result of [fit_kmeans()] or [fit_pam()].
#' @param data The data that was clustered, a PCA of it, or a `dist`.
#' @param what A string. `"clusters"`: the rows. `"centres"`: each centre across the
#'   features. `"starts"`, for k-means: the sum of squares that each start reached.
#'   `"silhouette"`, for PAM: its widths. `NULL` draws the rows if there is data, and
#'   otherwise the centres of k-means or the silhouettes of PAM.
#' @param top A whole number: draw at most this many features, those that differ most.
#' @param ... For `"clusters"`, arguments of [plot_clusters()].
#' @inherit autoplot return
#' @examples
#' set.seed(1)
#' x <- scale(USArrests)
#' fit <- fit_kmeans(x, 4)
#' autoplot(fit)
#' autoplot(fit, x, ellipse = TRUE)
#' autoplot(fit, what = "starts")
#' @exportS3Method ggplot2::autoplot steady_kmeans
autoplot.steady_kmeans <- function(object, data = NULL, what = NULL, top = 20, ...) {
  object <- upgrade_result(object)
  request <- resolve_plot_request(data, what, c("centres", "clusters", "starts"))
  if (request$what == "clusters") {
    return(plot_fit_clusters(object, request$data, ...))
  }
  check_dots_empty(...)
  switch(request$what,
    centres = build_centres_chart(object, object$centers, top),
    starts = build_starts_chart(object$starts)
  )
}

build_starts_chart <- function(starts) {
  starts <- starts[order(starts$objective), ]
  starts$rank <- seq_len(nrow(starts))
  best <- starts[starts$objective <= starts$objective[[1]] * (1 + 1e-10), ]
  new_plot(starts, x = "rank", y = "objective") +
    ggplot2::geom_point(colour = plain_colour, size = 2) +
    ggplot2::geom_point(data = best, colour = accent_colour, size = 2) +
    ggplot2::scale_x_continuous(breaks = compute_integer_breaks) +
    build_titles(
      x = "Starts, best first", y = "Within-cluster sum of squares",
      subtitle = paste(
        nrow(best), "of", format_count(nrow(starts), "start"), "reached the best."
      )
    )
}
