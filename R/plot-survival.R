# Kaplan-Meier curves of a description.

build_survival_chart <- function(description, bands) {
  data <- description$curves
  if (is.null(data)) {
    abort("argument", c(
      "{.arg object} has no survival times.",
      i = "Give {.fn describe_clusters} a {.fn survival::Surv} among its {.arg outcomes}."
    ))
  }
  outcomes <- unique(data$outcome)
  tests <- description$tests[match(outcomes, description$tests$outcome), ]
  findings <- vapply(seq_along(outcomes), function(i) format_test(tests[i, ]), "")
  data$panel <- factor(
    data$outcome, outcomes, make.unique(paste0(truncate_text(outcomes), "\n", findings))
  )
  clusters <- levels(data$cluster)
  sizes <- description$survival$n[match(clusters, description$survival$cluster)]
  is_single <- length(outcomes) == 1
  keys <- if (is_single && !anyNA(sizes)) {
    format_size_labels(clusters, sizes)
  } else {
    truncate_text
  }
  new_plot(data, x = "time", y = "survival", colour = "cluster") +
    list(if (bands) build_survival_bands(data)) +
    ggplot2::geom_step(linewidth = 0.7) +
    ggplot2::geom_point(
      data = data[data$censored > 0, ], shape = 3, size = 1, stroke = 0.35,
      show.legend = FALSE
    ) +
    build_cluster_scale(
      get_level_colours(clusters), c("colour", if (bands) "fill"),
      labels = keys
    ) +
    build_risk_table_layers(data) +
    ggplot2::expand_limits(y = 0:1) +
    list(if (!is_single) ggplot2::facet_wrap("panel", scales = "free_x")) +
    build_titles(x = "Time", y = "Without the event", subtitle = if (is_single) findings)
}

# Each interval holds until the next time of its curve.
build_survival_bands <- function(data) {
  last <- !duplicated(data[c("outcome", "cluster")], fromLast = TRUE)
  steps <- data[rep(seq_len(nrow(data)), each = 2), ]
  steps$time <- as.vector(rbind(data$time, ifelse(last, data$time, c(data$time[-1], NA))))
  ggplot2::geom_ribbon(
    build_mapping(ymin = "lower", ymax = "upper", fill = "cluster"),
    steps[!is.na(steps$lower + steps$upper), ],
    colour = NA, alpha = 0.13, show.legend = FALSE
  )
}

# The number of a curve's rows that are still observed at each of `times`.
count_at_risk <- function(curve, times) {
  c(curve$at_risk, 0)[findInterval(times, curve$time, left.open = TRUE) + 1]
}

# The numbers at risk go under the curves, in the same panel, so that they share the time
# axis. Their rows are labelled on the y axis.
build_risk_table_layers <- function(data) {
  clusters <- levels(droplevels(data$cluster))
  if (length(clusters) > 12) {
    return(ggplot2::scale_y_continuous(labels = format_percent_labels))
  }
  row_positions <- -0.1 - 0.065 * seq_along(clusters)
  get_times <- function(limits) {
    Filter(function(time) time >= limits[[1]] && time <= limits[[2]], pretty(limits))
  }
  panels <- split(data, data$panel, drop = TRUE)
  counts <- do.call(rbind, lapply(unname(panels), function(panel) {
    times <- get_times(range(panel$time))
    curves <- unname(split(panel, panel$cluster, drop = TRUE))
    do.call(rbind, lapply(curves, function(curve) {
      data.frame(
        panel = curve$panel[[1]], cluster = curve$cluster[[1]], time = times,
        survival = row_positions[[match(curve$cluster[[1]], clusters)]],
        at_risk = format_integers(count_at_risk(curve, times))
      )
    }))
  }))
  list(
    # Covers the grid lines behind the table.
    ggplot2::annotate(
      "rect", xmin = -Inf, xmax = Inf, ymin = -Inf, ymax = -0.03, fill = "white"
    ),
    ggplot2::geom_text(
      build_mapping(label = "at_risk"), counts, size = 3, show.legend = FALSE
    ),
    ggplot2::scale_x_continuous(breaks = if (length(panels) == 1) {
      unique(counts$time)
    } else {
      function(limits) pretty(limits - c(-1, 1) * diff(limits) / 22)
    }),
    ggplot2::scale_y_continuous(
      breaks = c(0:4 / 4, -0.1, row_positions),
      labels = c(format_percent_labels(0:4 / 4), "At risk", truncate_text(clusters, 16)),
      expand = ggplot2::expansion(add = 0.04)
    )
  )
}
