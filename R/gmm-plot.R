#' Plot a mixture
#'
#' The first four plots answer to those of `mclust::plot.Mclust()`.
#'
#' * `"BIC"`: every model by its number of components, with the selected fit ringed. Lower
#'   is better, which is mclust's plot upside down. Failed fits are gaps.
#' * `"classification"`: the rows by class, as by [plot_clusters()].
#' * `"uncertainty"`: the same, with larger points for rows whose class is less certain.
#' * `"density"`: the fitted density and its components over a histogram, for each
#'   feature.
#' * `"profiles"`: each component's means across the features, as in a latent-profile
#'   paper.
#'
#' A [fit_table()] is drawn as one criterion by the number of components, or as all.
#'
#' @param object A result of [fit_gmm()] or [fit_table()].
#' @param what A string: one of the plots above. `NULL` takes `"profiles"` if there are
#'   `intervals`, `"BIC"` if several mixtures were tried, and otherwise the classes. For a
#'   table: `"BIC"`, `"AIC"`, `"SABIC"`, `"ICL"`, `"entropy"`, `"loglik"` or `"all"`.
#' @param intervals `NULL`, or a result of `confint(object)`, for error bars on the
#'   profiles.
#' @param scale `TRUE` to draw profiles in standard deviations from each feature's mean,
#'   or `FALSE` for the original units.
#' @param top A whole number: draw at most this many features, those that differ most.
#'   `NULL` is 20 for profiles and 12 for densities.
#' @inheritParams plot_clusters
#' @param ... For `"classification"`, arguments of [plot_clusters()].
#' @inherit autoplot return
#' @examples
#' autoplot(fit_gmm(faithful$waiting), "density")
#'
#' fit <- fit_gmm(iris[1:4], G = 1:4)
#' autoplot(fit)
#' autoplot(fit, "uncertainty")
#' autoplot(fit, "profiles")
#' @exportS3Method ggplot2::autoplot steady_gmm
autoplot.steady_gmm <- function(object, what = NULL, intervals = NULL, scale = TRUE,
                                top = NULL, dims = NULL, ...) {
  object <- upgrade_result(object)
  default_plot <- if (length(object$BIC) > 1) "BIC" else "classification"
  what <- check_plot_choice(
    what %||% if (is.null(intervals)) default_plot else "profiles",
    c("BIC", "classification", "uncertainty", "density", "profiles")
  )
  if (what == "classification") {
    return(plot_fit_clusters(object, NULL, dims = dims, ...))
  }
  check_dots_empty(...)
  switch(what,
    BIC = build_bic_chart(object),
    uncertainty = build_uncertainty_chart(object, dims),
    density = build_density_chart(object, top %||% 12),
    profiles = build_mixture_profile_chart(
      object, intervals, check_flag(scale), top %||% 20
    )
  )
}

build_uncertainty_chart <- function(fit, dims) {
  partition <- as_partition(fit)
  space <- compute_plot_space(fit$data, dims, fit)
  data <- as_scatter_data(space, partition)
  data$uncertainty <- unname(fit$uncertainty)
  summary <- paste(
    format_integers(sum(data$uncertainty > 0.2)), "of", format_count(nrow(data), "row"),
    "have a top probability under 0.8."
  )
  data <- data[!is.na(data$x + data$uncertainty), ]
  data <- data[order(data$uncertainty), ]
  size <- compute_point_size(nrow(data))
  limits <- c(0, max(0.5, data$uncertainty))
  plot <- if (is.null(data[["y"]])) {
    new_plot(data, x = "x", y = "uncertainty", colour = "cluster") +
      ggplot2::geom_point(size = size, shape = 16) +
      ggplot2::expand_limits(y = limits) +
      ggplot2::labs(y = "Uncertainty")
  } else {
    new_plot(data, x = "x", y = "y", colour = "cluster", size = "uncertainty") +
      ggplot2::geom_point(shape = 16, alpha = 0.7) +
      ggplot2::scale_size(
        "Uncertainty", range = c(size / 2, max(3 * size, 2.5)), limits = limits,
        guide = ggplot2::guide_legend(order = 2)
      ) +
      build_space_coordinates(space) +
      ggplot2::labs(y = space$axes[[2]])
  }
  plot +
    build_cluster_scale(
      get_partition_colours(partition), key = list(alpha = 1, size = 2.5)
    ) +
    build_titles(
      x = space$axes[[1]], subtitle = summary, caption = format_space_notes(space)
    )
}

# Components by features, named and in the order of their labels, as `mean` and `sd`.
get_component_moments <- function(fit) {
  moments <- summary(fit)
  names <- list(
    names(get_cluster_order(fit, fit$G)), get_display_names(fit$input$features, fit$d)
  )
  as_component_matrix <- function(values) {
    matrix(values, fit$G, byrow = TRUE, dimnames = names)
  }
  list(
    mean = as_component_matrix(moments$mean), weight = moments$pro,
    size = moments$classes$size,
    sd = as_component_matrix(sqrt(moments$variance[get_diagonal_indices(fit$d, fit$G)]))
  )
}

# `values` has a column for each of the fit's features.
convert_to_z_scores <- function(values, fit) {
  spreads <- compute_column_spreads(fit$data)
  standardise_columns(
    values, compute_column_centres(fit$data), ifelse(spreads > 0, spreads, 1)
  )
}

build_density_chart <- function(fit, top) {
  moments <- get_component_moments(fit)
  selected <- select_top_features(convert_to_z_scores(moments$mean, fit), top)
  features <- as_display_factor(
    colnames(moments$mean)[selected], width = 60 / min(3, length(selected))
  )
  clusters <- factor(rownames(moments$mean), rownames(moments$mean))
  bars <- curves <- totals <- vector("list", length(selected))
  for (i in seq_along(selected)) {
    values <- stats::na.omit(as.vector(fit$data[, selected[[i]]]))
    bins <- graphics::hist(values, compute_histogram_breaks(values), plot = FALSE)
    bars[[i]] <- data.frame(
      feature = features[[i]], xmin = utils::head(bins$breaks, -1),
      xmax = bins$breaks[-1],
      ymin = 0, ymax = bins$density
    )
    means <- moments$mean[, selected[[i]]]
    sds <- moments$sd[, selected[[i]]]
    # Points around each mean, so that a narrow component is not stepped over.
    x <- c(
      seq(min(bins$breaks), max(bins$breaks), length.out = 200),
      means + outer(sds, -16:16 / 4)
    )
    x <- sort(x[x >= min(bins$breaks) & x <= max(bins$breaks)])
    heights <- moments$weight * stats::dnorm(rep(x, each = fit$G), means, sds)
    curves[[i]] <- data.frame(
      feature = features[[i]], cluster = clusters, x = rep(x, each = fit$G),
      density = unname(heights)
    )
    totals[[i]] <- data.frame(
      feature = features[[i]], x = x, density = colSums(matrix(heights, fit$G))
    )
  }
  is_single <- length(selected) == 1
  new_plot(do.call(rbind, totals), x = "x", y = "density") +
    ggplot2::geom_rect(
      build_mapping(xmin = "xmin", xmax = "xmax", ymin = "ymin", ymax = "ymax"),
      do.call(rbind, bars),
      inherit.aes = FALSE, fill = "grey85", colour = if (is_single) "white" else NA,
      linewidth = 0.2
    ) +
    ggplot2::geom_line(
      build_mapping(colour = "cluster"), do.call(rbind, curves),
      linewidth = if (is_single) 1.1 else 0.6
    ) +
    ggplot2::geom_line(colour = ink_colour, linewidth = 0.5) +
    build_cluster_scale(get_level_colours(clusters), name = "Component") +
    list(if (!is_single) ggplot2::facet_wrap("feature", scales = "free")) +
    build_titles(
      x = if (is_single && !is.null(fit$input$features)) levels(features), y = "Density",
      caption = c(
        "The black line is the whole mixture.",
        if (is_scaled(get_input(fit))) "Features are scaled as for the fit.",
        format_feature_caption(length(selected), fit$d)
      )
    )
}

build_mixture_profile_chart <- function(fit, intervals, scale, top) {
  moments <- get_component_moments(fit)
  selected <- select_top_features(convert_to_z_scores(moments$mean, fit), top)
  convert_values <- function(values) {
    if (scale) values <- convert_to_z_scores(values, fit)
    if (!scale) values <- restore_units(values, get_input(fit)$blueprint)
    values[, selected, drop = FALSE]
  }
  data <- as_profile_data(convert_values(moments$mean))
  if (!is.null(intervals)) {
    bounds <- get_interval_bounds(intervals, moments$mean)
    data[c("lower", "upper")] <- lapply(
      bounds, function(bound) as.vector(convert_values(bound))
    )
  }
  build_profile_chart(data, moments$size, scale) + build_titles(caption = c(
    if (!is.null(intervals)) "Bars are bootstrap confidence intervals.",
    format_feature_caption(length(selected), fit$d)
  ))
}

# The `lower` and `upper` bounds as matrices like `means`.
get_interval_bounds <- function(intervals, means) {
  columns <- c("cluster", "feature", "estimate", "lower", "upper")
  if (!is.data.frame(intervals) || !all(columns %in% names(intervals))) {
    abort_argument(intervals, "a result of confint()", "intervals")
  }
  rows <- intervals[!is.na(intervals$feature), ]
  features <- as.character(rows$feature)
  indices <- cbind(
    match(as.character(rows$cluster), rownames(means)),
    match(
      features,
      if (all(features %in% colnames(means))) colnames(means) else unique(features)
    )
  )
  is_matching <- !anyNA(indices) && all(indices[, 2] <= ncol(means)) &&
    isTRUE(all.equal(means[indices], rows$estimate))
  if (!is_matching) {
    abort("argument", c(
      "{.arg intervals} does not have this fit's clusters and means.",
      i = "Call {.fn confint} on this fit, after any {.fn relabel_clusters}."
    ))
  }
  lapply(rows[c("lower", "upper")], function(bound) replace(means * NA, indices, bound))
}
