#' Plot the choice of k
#'
#' Draws a panel for each measure, by the number of clusters. The recommended number is
#' the large red point. A measure that is undefined, as the silhouette is for one cluster,
#' is left out rather than drawn as 0.
#'
#' The choice rests on the separation of the groups that were found, which is a diamond.
#' That of a fit can be lower, where its clusters cut across those groups.
#'
#' @param object A result of [choose_k()].
#' @param what Strings: the columns of `object$summary` to draw, such as `"wss"` for the
#'   elbow plot. `NULL` draws `separation`, `wss`, `silhouette`, `gap`, `stability`, and
#'   `bic` or else `calinski_harabasz`.
#' @inheritParams rlang::args_dots_empty
#' @inherit autoplot return
#' @examples
#' set.seed(1)
#' choice <- choose_k(faithful, k = 1:5)
#' autoplot(choice)
#' autoplot(choice, c("wss", "silhouette"))
#' @exportS3Method ggplot2::autoplot steady_k_choice
autoplot.steady_k_choice <- function(object, what = NULL, ...) {
  object <- upgrade_result(object)
  check_dots_empty(...)
  table <- object$summary
  offered <- intersect(names(k_measures), names(table))
  known <- Filter(function(name) any(is.finite(table[[name]])), offered)
  if (length(what) == 0) what <- utils::head(known, 6)
  what <- unique(vapply(what, check_plot_choice, "", offered, USE.NAMES = FALSE))
  data <- pivot_scores(table, k_measures[what], drop = FALSE)
  data$k <- table$k
  in_panel <- function(name) data$panel == k_measures[[name]]
  if ("gap" %in% what) {
    data$lower <- data$value - ifelse(in_panel("gap"), table$gap_se, NA)
    data$upper <- 2 * data$value - data$lower
  }
  has_separation <- "separation" %in% what
  build_curve_chart(data, object$k) +
    list(if (has_separation) build_separation_layers(object, levels(data$panel))) +
    ggplot2::facet_wrap(
      "panel", scales = "free_y", ncol = if (length(what) == 4) 2 else 3
    ) +
    build_titles(x = "Clusters", y = NULL, subtitle = object$reason, caption = c(
      if (has_separation) "Separation above the dashed line is evidence of groups.",
      if (has_separation && object$search$count > 1) {
        "The diamond is that of the groups found, and the points are those of the fits."
      }
    ))
}

build_separation_layers <- function(choice, panels) {
  marks <- data.frame(
    panel = factor(k_measures[["separation"]], panels), threshold = choice$threshold,
    k = choice$search$count, value = choice$search$separation
  )
  list(
    ggplot2::geom_hline(
      build_mapping(yintercept = "threshold"), marks, colour = guide_colour,
      linetype = "dashed"
    ),
    ggplot2::geom_point(
      data = marks[is.finite(marks$value), ],
      shape = 5, size = 3, stroke = 0.9, colour = accent_colour
    )
  )
}

k_measures <- c(
  separation = "Separation", wss = "Sum of squares within", silhouette = "Silhouette",
  gap = "Gap", stability = "Stability", bic = "BIC",
  calinski_harabasz = "Calinski-Harabasz",
  davies_bouldin = "Davies-Bouldin", smallest = "Smallest cluster"
)
