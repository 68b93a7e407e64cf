#' Plot a latent class model
#'
#' * `"profiles"`: the item-probability plot. If every item is binary, it has a line for
#'   each class through the probabilities of the items' second levels. Otherwise it has a
#'   panel for each class, with the probabilities of each item's levels stacked.
#' * `"means"`: each class's means on the continuous indicators.
#' * `"BIC"`: the BIC of each number of classes, with this fit ringed.
#'
#' @param object A result of [fit_lca()].
#' @param what A string: one of the plots above.
#' @param intervals `NULL`, or a result of `confint(object)`, for error bars on binary
#'   items and on means.
#' @inheritParams rlang::args_dots_empty
#' @inherit autoplot return
#' @examples
#' set.seed(1)
#' class <- rep(1:2, c(300, 200))
#' answers <- as.data.frame(replicate(5, runif(500) < c(0.2, 0.8)[class]))
#' autoplot(fit_lca(answers, G = 2))
#' @exportS3Method ggplot2::autoplot steady_lca
autoplot.steady_lca <- function(object, what = "profiles", intervals = NULL, ...) {
  check_dots_empty(...)
  object <- upgrade_result(object)
  what <- check_plot_choice(
    what, c("profiles", if (ncol(object$means) > 0) "means", "BIC")
  )
  if (what == "BIC") {
    return(build_bic_chart(object))
  }
  data <- get_lca_plot_data(
    object, if (what == "means") "mean" else "probability", intervals
  )
  if (what == "means") {
    return(build_class_line_chart(data, "cluster") +
      ggplot2::facet_wrap(
        "indicator", scales = "free_y", labeller = ggplot2::label_wrap_gen(30)
      ) +
      remove_theme_elements("axis.text.x") + build_titles(x = NULL, y = "Mean"))
  }
  levels <- lapply(object$probabilities, colnames)
  if (all(lengths(levels) == 2)) {
    build_binary_item_chart(data[c(FALSE, TRUE), ])
  } else {
    build_stacked_item_chart(data, levels)
  }
}

# Survey questions are long, and are wrapped on to two or three lines.
max_item_label_width <- 70

wrap_item_labels <- function(text) {
  vapply(strwrap(text, 36, simplify = FALSE), paste, "", collapse = "\n")
}

# Items whose labels are too long for the horizontal axis run down the vertical one.
build_item_axis <- function(items) {
  if (max(nchar(items)) <= 22) {
    return(build_category_axis(items))
  }
  list(
    ggplot2::scale_x_discrete(limits = rev(items), labels = wrap_item_labels),
    ggplot2::coord_flip()
  )
}

# The rows of tidy() for `parameter`. `cluster` is labelled with its proportion.
get_lca_plot_data <- function(fit, parameter, intervals) {
  estimates <- label_lca_rows(list_lca_parameters(fit), fit)
  data <- estimates[estimates$parameter == parameter, ]
  if (!is.null(intervals)) {
    bounds <- if (is.data.frame(intervals)) {
      intervals[intervals[["parameter"]] %in% parameter, ]
    }
    if (!isTRUE(all.equal(bounds[["estimate"]], data$estimate))) {
      abort("argument", c(
        "{.arg intervals} does not have this fit's estimates.",
        i = "Call {.fn confint} on this fit, after any {.fn relabel_clusters}."
      ))
    }
    data[c("lower", "upper")] <- bounds[c("lower", "upper")]
  }
  levels(data$cluster) <- sprintf(
    "%s (%.0f%%)", truncate_text(levels(data$cluster)),
    100 * estimates$estimate[estimates$parameter == "proportion"]
  )
  data$indicator <- as_display_factor(
    apply_variable_labels(data$feature, fit$input), width = max_item_label_width
  )
  data
}

build_class_line_chart <- function(data, x) {
  has_intervals <- !is.null(data[["lower"]])
  dodge <- ggplot2::position_dodge(if (has_intervals) 0.3 else 0.1)
  new_plot(data, x = x, y = "estimate", colour = "cluster", group = "cluster") +
    build_profile_scales(levels(data$cluster), identity) +
    rename_cluster_legend(list(is_latent = TRUE)) +
    list(
      if (x != "cluster" && nlevels(data[[x]]) > 1) {
        ggplot2::geom_line(
          build_mapping(linetype = "cluster"), position = dodge, linewidth = 0.7
        )
      },
      if (has_intervals) {
        ggplot2::geom_errorbar(
          build_mapping(ymin = "lower", ymax = "upper"),
          position = dodge, width = 0.25, show.legend = FALSE
        )
      }
    ) +
    ggplot2::geom_point(build_mapping(shape = "cluster"), position = dodge, size = 2.2)
}

build_binary_item_chart <- function(data) {
  answers <- unique(data$level)
  if (length(answers) > 1) {
    data$indicator <- as_display_factor(
      paste0(data$indicator, ": ", data$level), width = max_item_label_width + 20
    )
  }
  build_class_line_chart(data, "indicator") +
    build_item_axis(levels(data$indicator)) +
    ggplot2::expand_limits(y = 0:1) +
    build_titles(
      x = NULL,
      y = paste(
        "Probability of",
        if (length(answers) > 1) "the answer" else dQuote(answers, FALSE)
      )
    )
}

# Items that share one scale share a legend of its levels. Otherwise it has level numbers.
build_stacked_item_chart <- function(data, levels) {
  has_one_scale <- length(unique(levels)) == 1
  numbers <- rep_len(sequence(lengths(levels)), nrow(data))
  data$answer <- if (has_one_scale) {
    as_display_factor(data$level, levels[[1]])
  } else {
    factor(numbers)
  }
  data$indicator <- factor(data$indicator, rev(levels(data$indicator)))
  new_plot(data, x = "estimate", y = "indicator", fill = "answer") +
    ggplot2::geom_col(position = ggplot2::position_stack(reverse = TRUE), width = 0.8) +
    ggplot2::facet_wrap("cluster", labeller = ggplot2::as_labeller(function(text) {
      ifelse(grepl("^[0-9]+ [(]", text), paste("Class", text), text)
    })) +
    ggplot2::scale_y_discrete(labels = wrap_item_labels) +
    ggplot2::scale_fill_viridis_d(end = 0.95) +
    ggplot2::scale_x_continuous(breaks = c(0, 0.5, 1), labels = c("0", "0.5", "1")) +
    build_titles(
      x = "Probability", y = NULL, fill = if (has_one_scale) "Answer" else "Level",
      caption = if (!has_one_scale) "Levels are numbered in the order of summary()."
    )
}
