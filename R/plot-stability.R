#' Plot stability and the gap statistic
#'
#' A bootstrap is drawn as each cluster's mean Jaccard similarity, over the spread of its
#' resamples, between the thresholds for dissolved and stable. Paired subsamples are drawn
#' as the spread of their agreement at each k. The gap statistic has bars of one standard
#' error, and its rule's choice in red.
#'
#' @param object A result of [bootstrap_stability()], [subsample_stability()] or
#'   [gap_statistic()].
#' @inheritParams rlang::args_dots_empty
#' @inherit autoplot return
#' @examples
#' set.seed(1)
#' x <- scale(USArrests)
#' autoplot(bootstrap_stability(x, k = 4))
#' autoplot(subsample_stability(x, k = 2:6, reps = 30))
#' autoplot(gap_statistic(x, k = 1:6, reps = 30))
#' @exportS3Method ggplot2::autoplot steady_bootstrap
autoplot.steady_bootstrap <- function(object, ...) {
  check_dots_empty(...)
  data <- object$summary
  data <- cbind(data, compute_spread(t(object$jaccard)))
  clusters <- levels(data$cluster)
  bands <- list_jaccard_bands(object$thresholds)
  new_plot(data, x = "jaccard", y = "cluster", colour = "cluster") +
    build_dashed_line(x = bands$boundaries) +
    build_spread_layers("x", min(3.5, 60 / length(clusters))) +
    build_cluster_scale(get_level_colours(clusters), legend = FALSE) +
    ggplot2::scale_x_continuous(
      limits = 0:1, expand = ggplot2::expansion(0.02),
      sec.axis = ggplot2::dup_axis(
        name = NULL, breaks = bands$middles, labels = bands$labels
      )
    ) +
    ggplot2::scale_y_discrete(
      limits = rev(clusters), labels = rev(format_size_labels(clusters, data$size)),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    remove_theme_elements("panel.grid.major.x") +
    build_titles(
      x = "Jaccard similarity", y = "Cluster",
      caption = format_spread_note(object$reps, "resample")
    )
}

# The ranges of the mean Jaccard similarity that have different readings.
list_jaccard_bands <- function(thresholds) {
  trusted <- min(max(min_trusted_jaccard, thresholds[[1]]), thresholds[[2]])
  ends <- unique(c(0, thresholds[[1]], trusted, thresholds[[2]], 1))
  middles <- ends[-1] - diff(ends) / 2
  labels <- c(
    dissolved = "Dissolved", untrustworthy = "Not\ntrusted", doubtful = "Doubtful",
    stable = "Stable"
  )
  list(
    boundaries = setdiff(ends, 0:1), middles = middles,
    labels = unname(labels[classify_jaccard(middles, thresholds)])
  )
}

# The quantiles that build_spread_layers() draws, for each column.
compute_spread <- function(scores) {
  ends <- apply(scores, 2, stats::quantile, c(0.05, 0.25, 0.75, 0.95), na.rm = TRUE)
  stats::setNames(as.data.frame(t(unname(ends))), c("q05", "q25", "q75", "q95"))
}

build_spread_layers <- function(axis, width, ...) {
  build_bar <- function(ends, linewidth) {
    ggplot2::geom_linerange(
      do.call(
        build_mapping, stats::setNames(as.list(ends), paste0(axis, c("min", "max")))
      ),
      ...,
      linewidth = linewidth, alpha = 0.45, na.rm = TRUE
    )
  }
  list(
    build_bar(c("q05", "q95"), 0.6), build_bar(c("q25", "q75"), width),
    ggplot2::geom_point(..., size = max(width, 1.5), na.rm = TRUE)
  )
}

format_spread_note <- function(count, noun) {
  paste0(
    "Points are means of ", format_count(count, noun),
    ". Bars hold the middle 50% and 90%."
  )
}

#' @rdname autoplot.steady_bootstrap
#' @exportS3Method ggplot2::autoplot steady_subsample
autoplot.steady_subsample <- function(object, ...) {
  check_dots_empty(...)
  data <- cbind(object$summary, compute_spread(object$agreement))
  index <- agreement_indices[[object$index]]
  new_plot(data, x = "k", y = "mean") +
    build_spread_layers("y", 3, colour = plain_colour) +
    ggplot2::scale_x_continuous(
      breaks = if (nrow(data) <= 15) data$k else compute_integer_breaks
    ) +
    ggplot2::expand_limits(y = 0:1) +
    build_titles(
      x = "Clusters", y = paste0("Agreement (", index, ")"),
      caption = format_spread_note(nrow(object$agreement), "pair")
    )
}

#' @rdname autoplot.steady_bootstrap
#' @exportS3Method ggplot2::autoplot steady_gap
autoplot.steady_gap <- function(object, ...) {
  check_dots_empty(...)
  table <- object$summary
  data <- data.frame(
    k = table$k, value = table$gap, lower = table$gap - table$SE.sim,
    upper = table$gap + table$SE.sim
  )
  build_curve_chart(data, object$k) + build_titles(
    x = "Clusters", y = "Gap", caption = "Bars are one standard error.",
    subtitle = c(
      paste0('The rule "', object$rule, '" chooses k = ', object$k, "."),
      format_edge_note(table$k, object$k, "The gap is still rising")
    )
  )
}
