#' @rdname autoplot.steady_gmm
#' @exportS3Method ggplot2::autoplot steady_fit_table
autoplot.steady_fit_table <- function(object, what = "BIC", ...) {
  check_dots_empty(...)
  what <- check_plot_choice(what, c(information_criteria, "entropy", "loglik", "all"))
  if (what == "all") {
    return(build_all_criteria_chart(object))
  }
  check_has_columns(object, c("model", "G", what))
  data <- data.frame(model = object$model, G = object$G, value = object[[what]])
  is_criterion <- what %in% information_criteria
  build_models_chart(data, if (is_criterion) which.min(data$value)) +
    build_titles(y = if (is_criterion) paste(what, "(lower is better)") else what)
}

information_criteria <- c("BIC", "AIC", "SABIC", "ICL")

build_all_criteria_chart <- function(table) {
  panels <- c(information_criteria, "entropy", "loglik")
  check_has_columns(table, c("model", "G", panels))
  titles <- c(information_criteria, "Entropy", "Log-likelihood")
  data <- data.frame(
    model = table$model, G = table$G, value = unlist(table[panels], use.names = FALSE),
    panel = rep(factor(titles, titles), each = nrow(table))
  )
  data$value[data$panel == "Entropy" & data$G == 1] <- NA
  minima <- unlist(lapply(seq_along(information_criteria), function(index) {
    (index - 1) * nrow(table) + which.min(table[[panels[[index]]]])
  }))
  build_models_chart(data, minima) +
    ggplot2::facet_wrap("panel", scales = "free_y") +
    build_titles(
      y = NULL, caption = "A ring marks the lowest, and best, value of a criterion."
    )
}

build_bic_chart <- function(fit) {
  data <- tabulate_criteria(fit)
  data$value <- data$BIC
  failure_count <- sum(is.na(data$value))
  selected <- if (is.null(fit[["modelName"]])) {
    format_class_count(fit$G)
  } else {
    paste(fit$modelName, "with", format_count(fit$G, "component"))
  }
  build_models_chart(data, fit$candidate) + build_titles(
    y = "BIC (lower is better)",
    subtitle = c(paste0("Selected: ", selected, "."), describe_runner_up(fit)),
    caption = if (failure_count > 0) {
      paste(failure_count, "of", nrow(data), "fits failed.")
    }
  )
}

# Models that differ only in volume share a colour: solid where it is equal, dashed where
# not.
build_models_chart <- function(data, ringed_rows) {
  models <- unique(data$model)
  data$model <- factor(data$model, models)
  colours <- c(
    II = "#999933", EI = "#44AA99", VI = "#117733", EE = "#6699CC", VE = "#332288",
    EV = "#CC6677", VV = "#882255", PA4 = "#DDAA33", PA5 = "#AA4499"
  )[substring(models, 2)]
  varies <- startsWith(models, "V")
  is_lca <- identical(models, "LCA")
  # A ring at an extreme value must fit inside a small panel.
  ring_expansion <- ggplot2::expansion(0.1)
  new_plot(
    data, x = "G", y = "value", colour = "model", shape = "model", linetype = "model"
  ) +
    ggplot2::geom_line(data = select_line_rows, linewidth = 0.45, na.rm = TRUE) +
    ggplot2::geom_point(size = 1.7, na.rm = TRUE) +
    ggplot2::geom_point(
      build_mapping(x = "G", y = "value"), data[ringed_rows %||% integer(), ],
      inherit.aes = FALSE, shape = 1, size = 5.5, stroke = 0.9
    ) +
    ggplot2::scale_colour_manual(
      "Model", values = unname(replace(colours, is.na(colours), ink_colour))
    ) +
    ggplot2::scale_shape_manual("Model", values = ifelse(varies, 17, 16)) +
    ggplot2::scale_linetype_manual("Model", values = ifelse(varies, "22", "solid")) +
    ggplot2::scale_x_continuous(
      breaks = compute_integer_breaks, expand = ring_expansion
    ) +
    ggplot2::labs(x = if (is_lca) "Classes" else "Components") +
    list(if (is_lca) ggplot2::theme(legend.position = "none")) +
    ggplot2::scale_y_continuous(labels = format_number_labels, expand = ring_expansion) +
    ggplot2::theme(
      legend.key.height = grid::unit(0.9, "lines"),
      legend.key.width = grid::unit(1.8, "lines")
    )
}

# Without the lines that have fewer than two points, about which ggplot2 sends a message.
select_line_rows <- function(data) {
  line <- paste(data$model, data[["panel"]])
  data[stats::ave(is.finite(data$value), line, FUN = sum) > 1, ]
}
