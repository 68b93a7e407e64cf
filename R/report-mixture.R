# The report and the methods of a fit that has class probabilities.

# Rows are the likeliest classes, and columns their mean probability of each class.
compute_mean_posteriors <- function(fit) {
  probabilities <- get_class_probabilities(fit)
  order <- get_cluster_order(fit, ncol(probabilities))
  labels <- new_factor(as_partition(fit)$id, names(order))
  probabilities <- unname(probabilities[, order, drop = FALSE])
  means <- compute_level_moments(probabilities, labels)$mean
  dimnames(means) <- list(names(order), names(order))
  means
}

# From 0 to 1, where every row's class is certain. NULL for one class.
format_relative_entropy <- function(fit) {
  probabilities <- get_class_probabilities(fit)
  if (ncol(probabilities) > 1) {
    terms <- probabilities * log(pmax(probabilities, 1e-300))
    format_fixed(1 + mean(rowSums(terms), na.rm = TRUE) / log(ncol(probabilities)), 2)
  }
}

# NULL for another package's fit.
get_fit_table <- function(fit) {
  tryCatch(fit_table(fit), steadyclust_error_type = function(error) NULL)
}

format_mixture_sentences <- function(fit) {
  table <- get_fit_table(fit)
  class_count <- get_cluster_count(fit)
  is_lowest <- length(unique(table$G)) > 1 &&
    isTRUE(table$G[which.min(table$BIC)] == class_count)
  entropy <- format_relative_entropy(fit)
  c(
    if (anyNA(fit[["data"]]) && !grepl("full-information", describe_method(fit))) {
      "Missing values were handled by full-information maximum likelihood."
    },
    if (length(unique(table$G)) > 1) {
      paste0("Models with ", format_k_range(unique(table$G)), " classes were compared.")
    },
    if (is_lowest) {
      paste0("The lowest BIC was with ", class_count, " classes.")
    } else {
      paste0("The number of classes, ", class_count, ", was set by the analyst.")
    },
    if (!is.null(entropy)) {
      posteriors <- range(diag(compute_mean_posteriors(fit)), na.rm = TRUE)
      paste0(
        "Entropy was ", entropy, ", and the mean probability of the assigned class was ",
        paste(unique(format_fixed(posteriors, 2)), collapse = " to "), "."
      )
    }
  )
}

build_mixture_blocks <- function(study, add_figure) {
  fit <- study$result
  class_count <- get_cluster_count(fit)
  posteriors <- compute_mean_posteriors(fit)
  c(
    format_verdict(
      paste0(class_count, " latent class", if (class_count > 1) "es", "."),
      c(
        paste0("The model is ", describe_method(fit), "."), format_mixture_sentences(fit),
        capture_caveats(fit)
      )
    ),
    build_size_blocks(study, heading = "Class"),
    build_fit_table_blocks(fit, add_figure),
    if (class_count > 1) {
      c("## Classification", format_markdown_sections(list(new_section(
        "Mean probability of each class (across), by likeliest class (down)",
        new_text_table(
          "Class", rownames(posteriors), format_fixed(posteriors), colnames(posteriors)
        ),
        "A diagonal and an entropy near 1 mean that the classes are well separated."
      ))))
    },
    build_item_blocks(fit, add_figure) %||% build_profile_blocks(
      study, add_figure,
      heatmap = if (class_count > 1) {
        add_figure(
          label_plot_as_classes(ggplot2::autoplot(fit, "profiles")),
          "The estimated profile of each class."
        )
      }
    ),
    build_outcome_blocks(study, add_figure, label_plot_as_classes)
  )
}

# NULL unless the fit has categorical indicators, whose means would be those of codes.
build_item_blocks <- function(fit, add_figure) {
  estimates <- summary(fit)
  estimates <- if (is.list(estimates)) estimates[["estimates"]]
  if (!"probability" %in% estimates$parameter) {
    return(NULL)
  }
  estimates <- estimates[estimates$parameter %in% c("probability", "mean"), ]
  labels <- paste0(
    apply_variable_labels(estimates$feature, get_input(fit)),
    ifelse(is.na(estimates$level), " (mean)", paste0(": ", estimates$level))
  )
  text <- paste0(
    format_fixed(estimates$estimate), " (", format_fixed(estimates$std.error), ")"
  )
  cells <- do.call(cbind, split(text, estimates$cluster))
  table <- new_text_table("Indicator", split(labels, estimates$cluster)[[1]], cells)
  c(
    "## Profiles",
    add_figure(
      ggplot2::autoplot(fit, "profiles"), "The item probabilities of each class."
    ),
    format_markdown_sections(list(
      new_section("Item probabilities by class, with standard errors", table)
    ))
  )
}

label_plot_as_classes <- function(plot) {
  renamed <- Filter(function(label) identical(label, "Cluster"), c(plot$labels))
  plot + do.call(ggplot2::labs, lapply(renamed, function(label) "Class"))
}

build_fit_table_blocks <- function(fit, add_figure) {
  table <- get_fit_table(fit)
  if (is.null(table)) {
    return(NULL)
  }
  is_shown <- rep(TRUE, nrow(table))
  if (nrow(table) > 24 && !is.null(table[["model"]])) {
    ranked <- unique(c(fit[["modelName"]], table$model[order(table$BIC)]))
    is_shown <- table$model %in% utils::head(intersect(ranked, table$model), 2)
  }
  shown <- get_result_table(table[is_shown, ])
  # The first column alone labels each part of a table that is split.
  labels <- if (length(unique(shown$model)) > 1) paste(shown$model, shown$G) else shown$G
  unidentified <- labels[shown[["identified"]] %in% FALSE]
  hidden <- c("model", "G", "min_posterior", "completed_starts", "identified", "failure")
  shown <- data.frame(classes = labels, shown[setdiff(names(shown), hidden)])
  c(
    "## Model fit",
    format_markdown_sections(list(new_section(
      "Fit statistics", format_data_frame(shown),
      paste(c(
        "Lower is better for the information criteria. Smallest is the size of the",
        "smallest class.",
        if (!is.null(shown[["best_starts"]])) {
          "Best starts is the number of starts that replicated the log-likelihood."
        },
        if (!all(is_shown)) "The two best covariance models are listed.",
        if (length(unidentified) > 0) {
          paste0("Not identified: ", format_list(unidentified), " classes.")
        },
        if (anyNA(shown$BIC)) "A row of dashes is a fit that failed."
      ), collapse = " ")
    ))),
    if (length(unique(table$G)) > 1) {
      add_figure(
        ggplot2::autoplot(table), "BIC by the number of classes. The lowest is ringed.",
        height = if (length(unique(table[["model"]])) > 6) 4.4 else 3.2
      )
    }
  )
}
