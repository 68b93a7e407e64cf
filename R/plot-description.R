#' Plot what the clusters are like
#'
#' * `"profiles"`: a line for each cluster across the features.
#' * `"heatmap"`: a tile for each cluster and feature, such as marker genes, which gives
#'   the mean in the original units and is shaded by its distance from the mean of all
#'   rows.
#' * `"outcomes"`: each cluster's means and shares, with their 95% intervals.
#' * `"survival"`: Kaplan-Meier curves, with a cross where a row was censored.
#'
#' @param object A result of [describe_clusters()].
#' @param what A string: one of the plots above. `NULL` takes `"survival"` if that is the
#'   only kind of outcome, and otherwise `"profiles"`.
#' @param features The names of the features to draw, in order. `NULL` takes the `top`
#'   with the highest eta squared.
#' @inheritParams autoplot.steady_gmm
#' @param top A whole number: draw at most this many features.
#' @param bands `TRUE` or `FALSE`: whether to shade the curves' 95% intervals.
#' @inheritParams rlang::args_dots_empty
#' @inherit autoplot return
#' @examples
#' x <- prepare_features(mtcars[c("mpg", "disp", "hp", "wt")])
#' outcomes <- data.frame(quarter_mile = mtcars$qsec, manual = mtcars$am == 1)
#' described <- describe_clusters(fit_hclust(x, "ward.D2"), x, outcomes, k = 3)
#' autoplot(described)
#' autoplot(described, "heatmap")
#' autoplot(described, "outcomes")
#' @exportS3Method ggplot2::autoplot steady_description
autoplot.steady_description <- function(object, what = NULL, features = NULL, top = 20,
                                        scale = TRUE, bands = FALSE, ...) {
  check_dots_empty(...)
  object <- upgrade_result(object)
  has_only_survival <- !is.null(object$curves) && is.null(object[["outcomes"]])
  what <- check_plot_choice(
    what %||% if (has_only_survival) "survival" else "profiles",
    c("profiles", "heatmap", "outcomes", "survival")
  )
  if (what == "outcomes") {
    return(build_outcomes_chart(object))
  }
  if (what == "survival") {
    return(build_survival_chart(object, check_flag(bands)))
  }
  means <- object$means
  z <- array(object$profiles$z, dim(means), dimnames(means))
  shown <- select_description_columns(object, features, top)
  caption <- if (is.null(features)) {
    format_feature_caption(length(shown), nrow(list_distinct_features(object)))
  }
  means <- means[, shown, drop = FALSE]
  z <- z[, shown, drop = FALSE]
  colnames(means) <- make.unique(get_feature_labels(object, colnames(means)), " ")
  colnames(z) <- colnames(means)
  heading <- get_result_terms(object)$heading
  plot <- if (what == "heatmap") {
    build_marker_chart(means, z, heading)
  } else {
    profiles <- as_profile_data(if (check_flag(scale)) z else means)
    build_profile_chart(profiles, object$sizes$size, scale) +
      rename_cluster_legend(object)
  }
  plot + build_titles(caption = caption)
}

# Titles the legend "Class" for the result of a latent model.
rename_cluster_legend <- function(result) {
  heading <- get_result_terms(result)$heading
  ggplot2::labs(colour = heading, shape = heading, linetype = heading)
}

select_description_columns <- function(description, features, top) {
  names <- colnames(description$means)
  if (!is.null(features)) {
    if (length(features) == 0) abort_argument(features, "names of features", "features")
    find_feature <- function(name) {
      find_index(name, names, length(names), "features", "object", "feature")
    }
    return(unique(vapply(features, find_feature, 0L, USE.NAMES = FALSE)))
  }
  ranked <- list_distinct_features(description)
  ranking <- match(ranked$feature, names)
  shown <- utils::head(ranking, check_count(top))
  if (length(shown) == length(ranking)) {
    return(sort(shown))
  }
  # A selection has no order of its own, so features that peak in one cluster go together.
  shown[order(ranked$highest[seq_along(shown)])]
}

build_marker_chart <- function(means, z, heading) {
  colnames(z) <- get_display_names(colnames(z), ncol(z))
  data <- as_tile_data(t(z), format_rows(t(means)))
  build_tile_chart(
    data, "Standard\ndeviations", compute_symmetric_limits(z, 3), diverging_colours
  ) +
    build_titles(
      x = heading, y = NULL,
      subtitle = "Means, shaded by distance from the mean of all rows."
    )
}

build_outcomes_chart <- function(description) {
  data <- description[["outcomes"]]
  if (is.null(data)) {
    abort(
      "argument", "{.arg object} has no numbers or categories among its {.arg outcomes}."
    )
  }
  # Of two levels, the first is the complement of the second.
  levels <- split(data$level, match(data$outcome, data$outcome))
  is_complement <- lapply(
    levels, function(level) length(unique(level)) == 2 & level == level[[1]]
  )
  data <- data[!unsplit(is_complement, match(data$outcome, data$outcome)), ]
  outcome <- truncate_text(get_variable_labels(description, data$outcome), 20)
  panels <- ifelse(
    is.na(data$level), paste0(outcome, "\nMean"),
    paste0(outcome, "\n% ", truncate_text(data$level, 18))
  )
  key <- paste(data$outcome, data$level)
  data$panel <- factor(key, unique(key), make.unique(panels[!duplicated(key)], " "))
  figures <- c("estimate", "lower", "upper")
  data[figures] <- data[figures] * ifelse(is.na(data$level), 1, 100)
  count <- nlevels(data$panel)
  data <- data[as.integer(data$panel) <= 12, ]
  # The levels of one outcome share an axis, from 0 to its highest bound.
  shares <- data[!is.na(data$level), ]
  highest <- stats::ave(pmax(shares$upper, 0, na.rm = TRUE), shares$outcome, FUN = max)
  axis_limits <- rbind(shares, shares)
  axis_limits$estimate <- c(0 * highest, highest)
  new_plot(data, x = "estimate", y = "cluster", colour = "cluster") +
    ggplot2::geom_linerange(
      build_mapping(xmin = "lower", xmax = "upper"), linewidth = 0.7, na.rm = TRUE
    ) +
    ggplot2::geom_point(size = 2.4, na.rm = TRUE) +
    ggplot2::geom_blank(data = axis_limits) +
    ggplot2::facet_wrap("panel", scales = "free_x", ncol = if (count == 4) 2 else 3) +
    ggplot2::scale_y_discrete(
      limits = rev(levels(data$cluster)), labels = truncate_text
    ) +
    build_cluster_scale(get_level_colours(levels(data$cluster)), legend = FALSE) +
    build_titles(x = NULL, y = get_result_terms(description)$heading, caption = c(
      "Bars are 95% confidence intervals.",
      if (!is.null(description$classification)) "Corrected for misclassification.",
      if (count > 12) paste("The first 12 of", count, "panels are drawn.")
    ))
}
