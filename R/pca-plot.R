#' Plot principal components
#'
#' Shares are of the total variance, however many components the fit kept.
#'
#' @param object A result of [fit_pca()].
#' @param what A string. `"scree"`: each component's share of the variance.
#'   `"cumulative"`: their running total, with the numbers of components that reach 80%
#'   and 90%. `"scores"`: the rows; [plot_clusters()] colours them.
#' @param components A whole number: how many components to draw. `NULL` draws up to 30 in
#'   a scree plot, and all in a cumulative one.
#' @inheritParams plot_clusters
#' @inherit autoplot return
#' @examples
#' pca <- fit_pca(mtcars, scale. = TRUE)
#' autoplot(pca)
#' autoplot(pca, "cumulative")
#' autoplot(pca, "scores", labels = TRUE)
#' @exportS3Method ggplot2::autoplot steady_pca
autoplot.steady_pca <- function(object, what = "scree", components = NULL, dims = NULL,
                                labels = FALSE, ...) {
  check_dots_empty(...)
  what <- check_plot_choice(what, c("scree", "cumulative", "scores"))
  if (what == "scores") {
    plot <- plot_clusters(rep(1, nrow(object$x)), object, dims, labels = labels)
    return(plot + ggplot2::theme(legend.position = "none"))
  }
  shares <- compute_variance_shares(object)
  if (anyNA(shares)) abort("constant", "The data of {.arg object} has no variance.")
  count <- check_count(components %||% if (what == "scree") 30 else length(shares))
  data <- data.frame(
    component = seq_along(shares), share = shares, cumulative = cumsum(shares)
  )
  shown <- utils::head(data, count)
  plot <- if (what == "scree") {
    build_scree_chart(shown, count_all_components(object))
  } else {
    build_cumulative_chart(shown)
  }
  plot + ggplot2::scale_x_continuous(breaks = compute_integer_breaks)
}

build_scree_chart <- function(data, count) {
  new_plot(data, x = "component", y = "share") +
    ggplot2::geom_col(fill = plain_colour, width = 0.75) +
    ggplot2::scale_y_continuous(
      labels = format_percent_labels, expand = ggplot2::expansion(c(0, 0.05))
    ) +
    remove_theme_elements("panel.grid.major.x") +
    build_titles(
      x = "Component", y = "Share of the total variance",
      subtitle = if (nrow(data) < count) {
        paste0(
          "The first ", nrow(data), " of ", format_count(count, "component"), " hold ",
          format_share(sum(data$share)), " of the variance."
        )
      }
    )
}

build_cumulative_chart <- function(data) {
  targets <- c(0.8, 0.9)
  reached <- vapply(targets, function(share) match(TRUE, data$cumulative >= share), 0L)
  marks <- data.frame(
    component = reached, cumulative = data$cumulative[reached], share = targets
  )
  marks <- marks[!is.na(reached), ]
  new_plot(data, x = "component", y = "cumulative") +
    build_dashed_line(y = targets) +
    list(
      if (nrow(data) > 1) ggplot2::geom_line(colour = ink_colour),
      if (nrow(data) <= 60) ggplot2::geom_point(colour = ink_colour, size = 1.5)
    ) +
    ggplot2::geom_point(data = marks, colour = accent_colour, size = 3) +
    ggplot2::scale_y_continuous(labels = format_percent_labels, breaks = 0:5 / 5) +
    ggplot2::expand_limits(y = 0:1) +
    build_titles(
      x = "Components", y = "Share of the total variance",
      subtitle = sprintf(
        "%s of the variance takes %s.", format_percent_labels(marks$share),
        vapply(marks$component, format_count, "", "component")
      )
    )
}
