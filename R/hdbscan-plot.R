#' Plot an HDBSCAN fit
#'
#' The condensed tree shows the groups that exist at each distance, each as wide as the
#' rows that it still holds. Groups split as the distance falls. The clusters that were
#' chosen, and the groups within them, are in colour.
#'
#' @param object A result of [fit_hdbscan()].
#' @inheritParams autoplot.steady_dbscan
#' @param what A string: `"tree"`, or `"clusters"` for the rows, as by [plot_clusters()].
#'   `NULL` draws the rows if `data` is given.
#' @param ... For `"clusters"`, arguments of [plot_clusters()].
#' @inherit autoplot return
#' @examples
#' fit <- fit_hdbscan(quakes[c("long", "lat")], minPts = 25)
#' autoplot(fit)
#' autoplot(fit, "clusters")
#' @exportS3Method ggplot2::autoplot steady_hdbscan
autoplot.steady_hdbscan <- function(object, data = NULL, what = NULL, ...) {
  request <- resolve_plot_request(data, what, c("tree", "clusters"))
  subtitle <- build_density_subtitle(
    object, paste("HDBSCAN with minPts =", format_integers(object$minPts))
  )
  if (request$what == "clusters") {
    return(plot_fit_clusters(object, request$data, ...) + subtitle)
  }
  check_dots_empty(...)
  build_condensed_chart(object) + subtitle
}

build_condensed_chart <- function(fit) {
  groups <- compute_condensed_layout(fit$condensed)
  # A logarithmic axis cannot show a lambda of 0 or infinity.
  finite <- fit$exits$lambda[fit$exits$lambda > 0 & is.finite(fit$exits$lambda)]
  finite <- c(
    finite, groups$lambda_birth[groups$lambda_birth > 0 & is.finite(groups$lambda_birth)]
  )
  limits <- range(finite, if (length(finite) == 0) 1) * c(1 / 1.1, 1.1)
  distance <- function(lambda) 1 / pmin(pmax(lambda, limits[[1]]), limits[[2]])

  exits <- split(fit$exits$lambda, factor(fit$exits$cluster, groups$cluster))
  outlines <- Map(function(exits, size, birth, death) {
    indices <- if (length(exits) > 0) get_evenly_spaced_indices(length(exits), 100)
    lambda <- c(birth, rep(sort(exits)[indices], each = 2), death)
    half_widths <- rep(size - c(0, indices), each = 2) / 2
    cbind(c(-half_widths, rev(half_widths)), c(lambda, rev(lambda)))
  }, exits, groups$size, groups$lambda_birth, groups$lambda_death)
  group <- rep(groups$cluster, vapply(outlines, nrow, 0L))
  outlines <- do.call(rbind, outlines)
  clusters <- unname(apply_cluster_names(fit, groups$label))
  data <- data.frame(
    group = group, cluster = clusters[group], x = groups$middle[group] + outlines[, 1],
    distance = distance(outlines[, 2])
  )
  children <- groups[groups$parent > 0, ]
  links <- data.frame(
    x = children$middle, xend = groups$middle[children$parent],
    y = distance(children$lambda_birth), cluster = clusters[children$parent]
  )
  colours <- get_level_colours(levels(clusters))
  keys <- replace(names(colours), names(colours) == "noise", "not selected")
  new_plot(data, x = "x", y = "distance") +
    ggplot2::geom_polygon(
      build_mapping(group = "group", fill = "cluster", colour = "cluster"),
      linewidth = 0.3
    ) +
    ggplot2::geom_segment(
      build_mapping(x = "x", xend = "xend", y = "y", yend = "y", colour = "cluster"),
      links,
      inherit.aes = FALSE, linewidth = 0.4, show.legend = FALSE
    ) +
    build_cluster_scale(colours, c("fill", "colour"), labels = truncate_text(keys)) +
    ggplot2::scale_x_continuous(breaks = NULL) +
    ggplot2::scale_y_log10() +
    build_titles(
      x = "Width: rows in the group", y = "Mutual reachability distance (log scale)"
    )
}

# Adds the `middle` of each group, and propagates selected labels to descendants.
# Parents come first.
compute_condensed_layout <- function(groups) {
  parent <- groups$parent
  label <- groups$label
  widths <- 1.15 * groups$size
  child_widths <- numeric(length(widths))
  for (i in rev(which(parent > 0))) {
    widths[[i]] <- max(widths[[i]], child_widths[[i]])
    child_widths[[parent[[i]]]] <- child_widths[[parent[[i]]]] + widths[[i]]
  }
  widths <- pmax(widths, child_widths)
  middle <- offsets <- numeric(length(widths))
  for (i in which(parent > 0)) {
    parent_index <- parent[[i]]
    fraction <- widths[[i]] / child_widths[[parent_index]]
    middle[[i]] <- middle[[parent_index]] +
      widths[[parent_index]] * (offsets[[parent_index]] + fraction / 2 - 0.5)
    offsets[[parent_index]] <- offsets[[parent_index]] + fraction
    if (label[[i]] == 0) label[[i]] <- label[[parent_index]]
  }
  groups$middle <- middle
  groups$label <- label
  groups
}
